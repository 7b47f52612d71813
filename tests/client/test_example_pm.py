import os
import subprocess
import sys
from pathlib import Path

from tests.proposals.scripts import opinion
from tests.servers import eventually

PM = Path(__file__).parents[2] / "examples" / "pm.py"


def test_example_pm_votes_on_what_it_missed_and_on_each_new_round(org):
    pm, lead = org.add("Checklist", "external"), org.admin
    body = {"title": "Cache prices", "description": "For an hour.", "required": [pm.id, lead.id]}
    path = f"/api/proposals/{lead.ok('POST', '/api/projects/default/proposals', **body)['id']}"

    def vote_of_the_pm(round):
        eventually(lambda: lead.ok("GET", path)["waiting_for"] == [lead.id])
        voted = lead.ok("POST", f"{path}/opinions", **opinion(round, round=round))
        opinions = voted["rounds"][-1]["opinions"]
        return next(one["vote"] for one in opinions if one["agent_id"] == pm.id)

    env = os.environ | {"UNSWAYED_URL": org.server.url, "UNSWAYED_KEY": pm.key}
    with subprocess.Popen([sys.executable, PM], env=env) as process:
        try:
            assert vote_of_the_pm(1) == "reject"
            lead.ok("POST", f"{path}/rounds", description="With a rollback, a test and an owner.")
            assert vote_of_the_pm(2) == "approve"
        finally:
            process.kill()
