import pytest

from unswayed.errors import Invalid
from unswayed.repos import settings_file

FILES = {
    "seat.yaml": b"personas: [{name: A, brief: B, model: 'openai:x'}, tester]",
    "chair.yaml": b"personas: [sceptic, tester]\nchair: openai:x",
    "tools.yaml": b"personas: [sceptic, tester]\ntools: [web]",
    "empty.md": b"",
}


def load(text):
    read = (FILES | {".unswayed.toml": text.encode()}).get
    settings = settings_file.load(read)
    return settings, settings_file.rules(settings, read), settings_file.seats(settings, read)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('models = ["openai:x"]', "sets 'models'. A repository cannot name a model"),
        ('base_url = "http://example.com"', "cannot name a model, an address"),
        ('[tools.web]\ncommand = "x"', "cannot name a model, an address, a program or a tool"),
        ('pack = "seat.yaml"', "seat.yaml, the pack that .unswayed.toml brings, names a model"),
        ('pack = "chair.yaml"', "names a model"),
        ('pack = "tools.yaml"', "tools.yaml, line 2: tools: There is no such field"),
        ('pack = "https://example.com/pack.yaml"', "not a file in the repository"),
        ('rules = ["../notes.md"]', "not a file in the repository"),
        ('rules = ["/notes.md"]', "not a file in the repository"),
        ('rules = ["absent.md"]', "'absent.md'.*no such file"),
        ('rules = ["empty.md"]', "empty.md is empty"),
        ('ignores = ["a"]', "ignores: There is no such setting. Did you mean ignore"),
        ("ignore = [1]", "ignore, entry 1: Input should be a valid string"),
        ('ignore = ["a\\nb"]', "ignore, entry 1: .*one line"),
        ("pack = review", "not valid TOML.*line 1"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(Invalid, match=cause):
        load(text)


def test_a_file_from_windows_and_a_single_path_are_understood():
    settings, _, seats = load('\ufeffpack = "review"\r\nignore = "vendor/"\r\n')
    assert settings.ignore == ["vendor/"] and seats == {"pack": "review"}
