"""An organisation in which every page has something to show."""

from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.proposals import scripts as proposals


def any_part(request):
    if "vote" in request.fields or "<proposal" in request.system:
        return proposals.panel()(request)
    if debates.step(request):
        return debates.lively(request)
    return councils.playing(ranking=lambda r: councils.ranking(r, councils.DISSENT))(request)


def fill(team, model, text="Billing"):
    """The paths of its pages. `text` goes wherever a person can write."""
    model.script, admin = any_part, team.admin
    reviewer = team.org.add(f"Reviewer {text}")
    team.configure(name=text, notify=[{"kind": "webhook", "url": "http://127.0.0.1:9/", "on": []}])
    written = {"title": text, "description": f"# Plan\n\n{text}\n\n| a |\n|--:|\n| 1 |"}
    concerns = [f"{text} has no owner.", "Section 2 has no rollback plan."]

    argued = team.propose(3, **written)["id"]
    team.vote("approve", "reject", "abstain", concerns=concerns)
    team.move(team.author, "rounds", description=f"{text}, behind a flag.", note=text)
    team.vote(
        "approve", "reject", "approve", changed_because=f"The flag on {text} limits the harm."
    )
    team.move(team.author, "escalate", note=text)

    held = team.propose(0, seats=True, **written)["id"]
    sealed = team.propose(required=[admin.id, reviewer.id, team.voters[0].id], **written)["id"]
    team.vote("approve", reasoning=text)

    cast = [{"name": text, "brief": text}, *debates.PERSONAS[1:3]]
    terms = {"max_messages": 5, "max_rooms": 1, "turns": "round_robin", "seed": 1}
    debate = admin.ok("POST", "/api/debates", topic=text, personas=cast, **terms)["id"]
    council = admin.ok("POST", "/api/councils", question=text, personas=cast)["id"]
    for id in (held, debate, council):
        assert admin.settled(id)["status"] == "finished"

    entry = {"id": "ours", "display_name": text, "description": text}
    admin.ok("POST", "/api/config/strategies", prompt_content=text, **entry)
    admin.ok("POST", "/api/config/packs", personas=["tester", *cast], strategy="ours", **entry)
    return [
        *("/", "/proposals", "/escalations", "/projects", "/projects/default"),
        "/projects/default/proposals",
        *(f"/proposals/{id}" for id in (argued, held, sealed, f"{sealed}/submit")),
        *("/debates", f"/debates/{debate}", "/councils", f"/councils/{council}"),
        *("/admin", "/admin/strategies", "/admin/strategies/ours", "/admin/personas/tester"),
        *("/admin/packs/ours", "/admin/members"),
    ]
