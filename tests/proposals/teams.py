"""An organisation with an author and three voters, on a real server."""

from tests.proposals.scripts import opinion

NO_FLAGS = {"instant_consensus": "off", "complex_unanimity": "off"}


class Team:
    def __init__(self, org):
        self.org, self.admin = org, org.admin
        self.author = org.add("Author")
        self.voters = [org.add(f"PM {letter}", "external") for letter in "ABC"]

    def configure(self, **project):
        return self.admin.ok("PATCH", "/api/projects/default", **project)

    def propose(self, voters=2, by=None, **fields):
        body = {"title": "Event-source billing", "description": "Move billing to events."}
        body["required"] = [voter.id for voter in self.voters[:voters]]
        made = (by or self.author).ok("POST", "/api/projects/default/proposals", **body | fields)
        self.id, self.path = made["id"], f"/api/proposals/{made['id']}"
        return made

    def send(self, number, vote="approve", **fields):
        body = opinion(number, vote, **fields)
        return self.voters[number].post(f"{self.path}/opinions", json=body)

    def vote(self, *votes, **fields):
        for number, vote in enumerate(votes):
            response = self.send(number, vote, **fields)
            assert response.status_code == 201, response.text
        return self.read()

    def read(self, by=None):
        return (by or self.admin).ok("GET", self.path)

    def move(self, by, move, **body):
        return by.post(f"{self.path}/{move}", json=body)


def refused(response, status, cause=""):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert cause in response.json()["detail"]


def events(member, until, subject=None, after=None):
    """The stream's events, up to the first that `until` accepts."""
    seen = []
    params = {"subject": subject} if subject else {}
    headers = {} if after is None else {"Last-Event-ID": str(after)}
    with member.sse("/api/events", params=params, headers=headers) as stream:
        for sent in stream:
            seen.append(sent.json())
            assert (sent.event, sent.id) == (seen[-1]["name"], str(seen[-1]["id"]))
            if until(seen[-1]):
                return seen
    return seen


def named(name):
    return lambda event: event["name"] == name
