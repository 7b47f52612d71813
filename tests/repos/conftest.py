import pytest

from tests.repos.repo import Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"app.py": "x = 1\n", "lib/lock.py": "held = True\n"}, "Begin")
    return repo
