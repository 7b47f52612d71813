import csv
import io

from tests.pages.readers import sign_in
from tests.proposals.teams import refused


def test_it_says_who_changed_what_and_its_csv_runs_no_formula(server, team):
    admin, formula = team.admin, team.org.add('=HYPERLINK("x"), Zoë')
    sign_in(formula)
    admin.ok("PATCH", f"/api/agents/{formula.id}", role="viewer")
    key = admin.ok("POST", f"/api/agents/{formula.id}/key")["key"]
    team.configure(
        policy={"max_error": 0.1}, notify=[{"kind": "webhook", "url": "http://127.0.0.1:9/zqx"}]
    )
    server.root.ok("PATCH", f"/api/orgs/{team.org.id}", monthly_budget=5)
    admin.ok("POST", "/api/config/strategies", display_name="Ours", prompt_content="zqx")
    admin.ok("DELETE", f"/api/proposals/{team.propose(title='zqx')['id']}")

    log = admin.ok("GET", "/api/audit-log")[:7][::-1]
    assert [(one["action"], one["by"]) for one in log] == [
        ("agent.signed_in", formula.id),
        *((action, admin.id) for action in ("agent.changed", "key.renewed", "project.changed")),
        ("org.changed", server.root.id),
        *((action, admin.id) for action in ("strategy.created", "proposal.deleted")),
    ]
    assert log[1]["detail"] == 'role: "member" to "viewer"'
    assert "max_error: null to 0.1" in log[3]["detail"]

    text = admin.get("/admin/audit-log.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert rows[6]["by_name"] == f"'{formula.name}" and "zqx" not in text and key not in text
    for path in ("/api/audit-log", "/api/audit-log.csv"):
        refused(team.author.get(path), 403, "Only an admin")
