import sqlalchemy as sa
from fastapi.testclient import TestClient

from tests.pages import scenes
from unswayed import pages
from unswayed.api.app import create_app
from unswayed.instance.instance import Instance
from unswayed.settings import Settings


def test_a_pages_queries_do_not_grow_with_its_rows(server, team, model):
    app = create_app(Instance(Settings(home=server.env["UNSWAYED_HOME"]), dispatcher=None))
    pages.install(app)
    reader, queries = TestClient(app, headers=team.admin.headers), []

    def heard(*_):
        queries.append(1)

    def counts(paths):
        found = []
        for path in paths:
            queries.clear()
            assert reader.get(path).status_code == 200
            found.append(len(queries))
        return found

    paths = scenes.fill(team, model)
    few = [scenes.crowded_proposal(team, 2), scenes.long_debate(team, model, 4)]
    counts(paths)  # A shipped entry's first version is saved when it is first opened.
    sa.event.listen(sa.Engine, "before_cursor_execute", heard)
    try:
        before = counts(paths + few)
        scenes.fill(team, model, "More", "more")
        many = [scenes.crowded_proposal(team, 9), scenes.long_debate(team, model, 12)]
        assert counts(paths + many) == before
        assert min(before) > 0
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", heard)
