

from tests.councils import scripts
from tests.councils.scripts import DISSENT, SYNTHESIS, playing


def test_the_result_goes_to_stdout_and_progress_to_stderr(cli, model):
    model.script = playing(ranking=lambda request: scripts.ranking(request, DISSENT))
    result = cli("council", "Which queue?", "--strategy", "risk_averse")
    assert result.exit_code == 0
    for part in (SYNTHESIS, "Risk-Averse", f"Sceptic: {DISSENT}", "100%", "9 calls"):
        assert part in result.stdout
    assert "answered" not in result.stdout
