import pytest

from tests.models.seats import OPINION, SCHEMA, seated
from unswayed import settings
from unswayed.errors import Invalid
from unswayed.models import profiles


@pytest.mark.parametrize(
    ("model", "size"),
    [
        ("local:HuggingFaceTB/SmolLM3-3B", "small"),
        ("local:HuggingFaceTB/SmolLM2-135M-Instruct", "small"),
        ("local:./Llama-3.3-70B-Instruct-Q4_K_M.gguf", "capable"),
        ("local:/mnt/2b/Qwen2.5-7B-Instruct-1M.gguf", "capable"),
        ("local:someone/unsized", "small"),
        ("ollama:llama3.2:1b", "small"),
        ("ollama:llama3.2", "small"),
        ("ollama:gemma3n:e4b", "small"),
        ("ollama:gemma3:27b", "capable"),
        ("ollama:qwen3:30b-a3b", "capable"),
        ("ollama:mixtral:8x7b", "capable"),
        ("openrouter:meta-llama/llama-3.2-3b-instruct", "small"),
        ("openai:gpt-4o-mini", "capable"),
        ("lab:glm-4-1m", "capable"),
    ],
)
def test_a_models_size_follows_from_its_parameters_and_not_its_provider(model, size):
    assert profiles.of(model, settings.load()).size == size


def test_a_file_whose_name_gives_no_size_is_judged_by_its_bytes(tmp_path):
    with (tmp_path / "model.gguf").open("wb") as file:
        file.truncate(5 * 10**9)
    assert profiles.of(f"local:{tmp_path}/model.gguf", settings.load()).size == "capable"


def test_the_variables_win_over_the_users_file(config, monkeypatch):
    config.write_text('models = ["ollama:a", "ollama:b"]\r\nfast_model = "ollama:c"', "utf-8-sig")
    assert (settings.load().models, settings.load().judge) == (["ollama:a", "ollama:b"], "ollama:c")

    monkeypatch.setenv("UNSWAYED_MODEL", "ollama:x, ollama:y")
    monkeypatch.setenv("UNSWAYED_FAST_MODEL", "ollama:z")
    assert (settings.load().models, settings.load().judge) == (["ollama:x", "ollama:y"], "ollama:z")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"models = [ollama:a]", "line 1"),
        (b'key = "sk-secret"', "key: There is no such setting"),
        (b'[profiles."ollama:a"]\nsize = "big"', "profiles.ollama:a.size"),
        (b"[profiles.gpt-4o]\nwindow = 8000", "profiles.gpt-4o: Name the model with its provider"),
        ("models = []".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_fault_in_the_users_file_is_named(config, content, cause):
    config.write_bytes(content)
    with pytest.raises(Invalid, match=cause) as refusal:
        settings.load()
    assert str(config) in refusal.value.detail and "secret" not in refusal.value.detail


@pytest.mark.anyio
async def test_what_the_user_says_of_a_model_shapes_its_calls(config, monkeypatch):
    config.write_text('[profiles."openai:m"]\nstructured_output = false')
    async with seated(monkeypatch, name="m") as seat:
        assert OPINION["rationale"] in (await seat.ask(schema=SCHEMA)).text

    assert [request.as_tool for request in seat.server.requests] == [True]
