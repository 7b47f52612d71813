from tests.proposals.teams import refused
from tests.servers import eventually


def test_an_author_reminds_those_who_have_yet_to_vote_once_an_hour(team, hook):
    team.configure(notify=[{"kind": "webhook", "url": hook.url}])
    team.propose()
    team.vote("approve")
    refused(team.move(team.voters[0], "reminders"), 403, "Only its author or an admin")
    assert team.move(team.author, "reminders").is_success
    refused(team.move(team.author, "reminders"), 409, "in the last hour")
    [sent] = eventually(
        lambda: [one.json for one in hook.requests if one.json["type"] == "reminder"]
    )
    assert sent["data"]["waiting_for"] == [team.voters[1].id]
