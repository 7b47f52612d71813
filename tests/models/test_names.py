import pytest

from unswayed.errors import Invalid
from unswayed.models import names
from unswayed.settings import Settings


@pytest.mark.parametrize(
    ("model", "environment", "remedy"),
    [
        ("gpt-4o", {}, "provider:name"),
        ("openai:", {}, "provider:name"),
        ("ollama:a\nb", {}, "provider:name"),
        ("opnai:gpt-4o", {}, "Use one of local, openai"),
        ("openai:gpt-4o", {"OPENAI_API_KEY": " "}, "OPENAI_API_KEY, or OPENAI_BASE_URL"),
        ("openai:gpt-4o", {"OPENAI_API_KEY": "“sk”"}, "Set OPENAI_API_KEY again"),
        ("openai:x", {"OPENAI_BASE_URL": "localhost:8000"}, "OPENAI_BASE_URL to a URL"),
        ("ollama:x", {"OLLAMA_BASE_URL": "http://localhost:port"}, "OLLAMA_BASE_URL to a URL"),
        ("ollama:x", {"OLLAMA_BASE_URL": "http://a:b@localhost"}, "Take the login out"),
        ("anthropic:x", {}, "ANTHROPIC_API_KEY"),
        ("google:x", {}, "GOOGLE_API_KEY"),
        ("openrouter:gpt-4o", {"OPENROUTER_API_KEY": "k"}, "MAKER/gpt-4o"),
        ("local:missing.gguf", {}, "no GGUF file at missing.gguf"),
        ("local:smol", {}, "Hugging Face"),
        ("lab:x", {"UNSWAYED_ENDPOINTS": '{"lab": {"url": "lab"}}'}, "url of lab in UNSWAYED_"),
    ],
)
def test_a_model_that_cannot_work_is_refused_with_the_remedy(
    monkeypatch, model, environment, remedy
):
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    with pytest.raises(Invalid, match=remedy):
        names.check(model, Settings())


def test_a_gguf_file_passes_while_it_is_there(tmp_path):
    file = tmp_path / "my model.gguf"
    file.touch()
    names.check(f"local:{file}", Settings())
    file.unlink()
    with pytest.raises(Invalid):
        names.check(f"local:{file}", Settings())


def test_googles_other_variable_serves_too(monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "k\r\n")
    assert names.address("google", Settings()).key == "k"


@pytest.mark.parametrize("url", ["", "http://localhost:11434", "http://localhost:11434/v1/"])
def test_ollamas_url_needs_no_path(monkeypatch, url):
    monkeypatch.setenv("OLLAMA_BASE_URL", url)
    assert names.address("ollama", Settings()).url == "http://localhost:11434/v1"
