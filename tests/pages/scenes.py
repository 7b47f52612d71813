"""An organisation in which every page has something to show."""

from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.pages import reviews
from tests.proposals import scripts as proposals
from tests.servers import eventually


def any_part(request):
    if "vote" in request.fields or "<proposal" in request.system:
        return proposals.panel()(request)
    if debates.step(request):
        return debates.lively(request)
    return councils.playing(ranking=lambda r: councils.ranking(r, councils.DISSENT))(request)


def fill(team, model, text="Billing", entry_id="ours"):
    """The paths of its pages. `text` goes wherever a person can write."""
    admin, reviewed = team.admin, review(team, model, text)
    model.script = any_part
    reviewer = team.org.add(f"Reviewer {text}")
    team.configure(name=text, notify=[{"kind": "webhook", "url": "http://127.0.0.1:9/", "on": []}])
    written = {"title": text, "description": f"# Plan\n\n{text}\n\n| a |\n|--:|\n| 1 |"}
    concerns = [f"{text} has no owner.", "Section 2 has no rollback plan."]

    argued = team.propose(3, **written)["id"]
    team.vote("approve", "reject", "abstain", concerns=concerns)
    team.move(team.author, "rounds", description=f"{text}, behind a flag.", note=text)
    team.vote(
        "approve",
        "reject",
        "approve",
        changed_because=f"The flag on {text} limits the harm.",
        round=2,
    )
    team.move(team.author, "escalate", note=text)

    held = team.propose(0, seats=True, **written)["id"]
    sealed = team.propose(required=[admin.id, reviewer.id, team.voters[0].id], **written)["id"]
    team.vote("approve", reasoning=text)
    patch = team.propose(required=[admin.id, reviewer.id], description=diff_with(text))["id"]

    cast = [{"name": text, "brief": text}, *debates.PERSONAS[1:3]]
    terms = {"max_messages": 5, "max_rooms": 1, "turns": "round_robin", "seed": 1}
    debate = admin.ok("POST", "/api/debates", topic=text, personas=cast, **terms)["id"]
    council = admin.ok("POST", "/api/councils", question=text, personas=cast)["id"]
    for id in (held, debate, council):
        assert admin.settled(id)["status"] == "finished"

    entry = {"id": entry_id, "display_name": text, "description": text}
    admin.ok("POST", "/api/config/strategies", prompt_content=text, **entry)
    admin.ok("POST", "/api/config/packs", personas=["tester", *cast], strategy=entry_id, **entry)
    return [
        *("/", "/proposals", "/escalations", "/projects", "/projects/default"),
        "/projects/default/proposals",
        *(f"/proposals/{id}" for id in (argued, held, sealed, f"{sealed}/submit")),
        *(reviewed, f"/proposals/{patch}/submit"),
        *("/debates", f"/debates/{debate}", "/councils", f"/councils/{council}"),
        *("/admin", "/admin/strategies", f"/admin/strategies/{entry_id}", "/admin/personas/tester"),
        *(f"/admin/packs/{entry_id}", "/admin/members", "/admin/costs"),
    ]


def diff_with(text):
    return f"{text}\n{reviews.DIFF}--- a/{text}\n+++ b/{text}\n@@ -1 +1 @@ {text}\n-x\n+{text}\n"


def review(team, model, text):
    """With `text` in each part of a finding, in the diff and outside it, and in an answer."""
    inside = reviews.concern("minor", text, 1, text, f"Inside: {text}", text)
    outside = reviews.concern("minor", f"{text}.py", 1, text, f"{text} is elsewhere.", text)
    raised = reviews.RAISED | {"b": [*reviews.RAISED["b"], inside, outside]}
    path = reviews.finished(team, model, raised, description=diff_with(text))
    [audit] = [one for one in team.read()["findings"] if one["removed"]]
    team.admin.ok("POST", f"/api/findings/{audit['id']}/answer", state="fixed", note=text)
    return path


def crowded_proposal(team, size):
    """Three rounds, in each of which a few voters change sides."""
    voters = [team.org.add(f"PM {number + 1} of {size}", "external") for number in range(size)]
    team.propose(required=[voter.id for voter in voters])
    for round in range(3):
        if round:
            team.move(team.author, "rounds")
        for number, voter in enumerate(voters):
            vote = "approve" if 0 < number <= size * (round + 2) // 5 + 1 else "reject"
            said = proposals.opinion(
                number, vote, changed_because="A staged launch limits the harm."
            )
            said["concerns"] = [f"{text} See note {number}." for text in said["concerns"]]
            voter.ok("POST", f"{team.path}/opinions", round=round + 1, **said)
    return f"/proposals/{team.id}"


def long_debate(team, model, messages):
    model.script = debates.playing(comment={"move": "comment"})
    terms = {"max_messages": messages, "max_rooms": messages // 30, "turns": "round_robin"}
    body = {"topic": debates.TOPIC, "personas": debates.PERSONAS, "seed": 1, **terms}
    id = team.admin.ok("POST", "/api/debates", **body)["id"]
    eventually(lambda: team.admin.ok("GET", f"/api/runs/{id}")["status"] == "finished", 600)
    return f"/debates/{id}"
