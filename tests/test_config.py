import pytest

from unswayed import settings
from unswayed.errors import Invalid


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('model = ["x:a"]', "model: There is no such setting. Did you mean models?"),
        ('Fast-Model = "x:a"', "Fast-Model: There is no such setting. Did you mean fast_model?"),
        ('[profile."x:a"]', "profile: There is no such setting. Did you mean profiles?"),
        (
            '[profiles."x:a"]\nwindw = 900',
            "x:a.windw: There is no such setting. Did you mean window?",
        ),
        ('[profiles."x:a"]\nmodels = []', "above the first [heading]"),
        ('openai_api_key = "sk-secret"', "Keys go in variables"),
        ("colour = 1", "Use one of: models, fast_model"),
        ('models = "x:a"', "models: Write a list"),
        ('models = ["x:a", "gpt-4o"]', "models, entry 2: Name the model with its provider"),
        ('models = ["x:a, y:b"]', "quotes of its own"),
        (f"models = {['x:a'] * 9}", "at most 8 models; got 9"),
        pytest.param("models = " + "[" * 5000, "nests too deeply", id="deep"),
    ],
)
def test_a_typo_names_the_file_the_key_and_the_remedy(config, content, cause):
    config.write_text(content)

    with pytest.raises(Invalid) as refusal:
        settings.load()

    assert str(config) in refusal.value.detail and cause in refusal.value.detail
    assert "sk-secret" not in refusal.value.detail


@pytest.mark.parametrize("models", ["", "x:a"])
def test_a_named_file_that_is_missing_is_an_error(config, monkeypatch, models):
    config.unlink()
    monkeypatch.setenv("UNSWAYED_MODEL", models)

    with pytest.raises(Invalid, match=r"UNSWAYED_CONFIG names .* does not exist"):
        settings.load()


def test_too_long_a_list_in_the_variable_names_it(monkeypatch):
    monkeypatch.setenv("UNSWAYED_MODEL", "x:a," * 9)

    with pytest.raises(Invalid, match=r"^UNSWAYED_MODEL is not valid: .* at most 8"):
        settings.load()
