from datetime import timedelta

import sqlalchemy as sa

from tests.compatibility.sample import opened
from tests.councils import scripts
from tests.proposals.teams import refused
from unswayed.runs import snapshots
from unswayed.snapshots import archive, tables

CODE = archive.pack([("app.py", b"x = 1\n")])
PATH = f"/api/snapshots/{CODE.id}"


def upload(member):
    return member.post("/api/snapshots", content=CODE.data)


def council(member, **fields):
    made = member.ok("POST", "/api/councils", question="Is x right?", **fields)
    assert made["snapshot"] == CODE.id and member.settled(made["id"])["status"] == "finished"
    return made["id"]


def test_its_id_gives_no_right_to_a_snapshot(org, model):
    model.script = scripts.council
    ana, ben = org.add("Ana"), org.add("Ben")
    asked = {"question": "What is x?", "snapshot": CODE.id}
    unknown = ben.get(PATH).json(), ben.post("/api/councils", json=asked).json()
    first = upload(ana)
    id = council(ana, snapshot=CODE.id)

    assert (ben.get(PATH).json(), ben.post("/api/councils", json=asked).json()) == unknown
    refused(org.admin.get(PATH), 404)
    refused(upload(org.add("Vic", role="viewer")), 403)
    assert upload(org.add("Cy")).content == first.content

    ana.ok("POST", f"/api/runs/{id}/move", project="default")
    assert ben.ok("GET", PATH) == {"id": CODE.id, "files": 1}
    refused(org.server.org().admin.get(PATH), 404)


def test_it_is_stored_once_and_goes_with_its_last_user(org, model):
    model.script = scripts.council
    ana, ben = org.add("Ana"), org.add("Ben")
    upload(ana), upload(ben)
    first = council(ana, snapshot=CODE.id)
    users = [
        (ana, first),
        (ana, council(ana, follows=first)),
        (ben, council(ben, snapshot=CODE.id)),
    ]

    with opened(org.server.env) as instance:
        tenant = instance.tenant(org.id)

        def stored():
            with tenant.read() as tx:
                return len(tx.execute(sa.select(tables.parts)).all())

        for member, id in users:
            assert stored() == 1
            member.ok("DELETE", f"/api/runs/{id}")
        assert stored() == 0

        upload(ana)
        for days, left in ((6, 1), (8, 0)):
            with tenant.write() as tx:
                tx.execute(tables.uploads.update().values(at=tx.now - timedelta(days=days)))
                snapshots.delete_unused(tx)
            assert stored() == left
