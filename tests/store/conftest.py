import pytest

from tests import postgres
from unswayed.instance import schema
from unswayed.store import databases
from unswayed.store.tenant import Tenant


class Jobs:
    def __init__(self):
        self.enqueued, self.started = [], []

    def enqueue(self, org, job):
        self.enqueued.append(job.subject)

    def committed(self, org, job):
        self.started.append(job.subject)


@pytest.fixture
def jobs():
    return Jobs()


@pytest.fixture
def open_tenant(home, jobs):
    """Each call is like another process, unless it says otherwise."""
    opened = []

    def open_tenant(org="default", *, url=None, same_process=False):
        if not (same_process and opened):
            opened.append(databases.connect(home, url or postgres.url_for(home)))
        database = opened[-1].of_org(org)
        schema.migrate(database, schema.TENANT)
        return Tenant(org, database, jobs)

    yield open_tenant
    for stores in opened:
        stores.close()


@pytest.fixture
def tenant(open_tenant):
    return open_tenant()
