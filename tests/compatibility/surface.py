"""Adds today's public names to surface.txt: `python -m tests.compatibility.surface`."""

import inspect
import tempfile
from pathlib import Path

import typer.main
from pydantic import BaseModel

import unswayed
from tests.compatibility.sample import opened
from unswayed import errors
from unswayed.api.app import create_app
from unswayed.cli import app
from unswayed.settings import Settings

PROMISED = Path(__file__).with_name("surface.txt")


def names():
    variables = (f"variable UNSWAYED_{name.upper()}" for name in Settings.model_fields)
    commands = _command("unswayed", typer.main.get_command(app))
    return {*_http(), *commands, *_python(), *variables}


def _http():
    with tempfile.TemporaryDirectory() as home, opened({"UNSWAYED_HOME": home}) as instance:
        described = create_app(instance).openapi()
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield (name := f"route {method.upper()} {path}")
            taken = route.get("parameters", [])
            yield from (f"{name} {one['in']} {one['name']}" for one in taken if one["in"] != "path")
    for name, schema in described["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema.get("properties", ()))


def _command(path, command):
    yield f"command {path}"
    for parameter in command.params:
        flags = [*parameter.opts, *parameter.secondary_opts]
        yield from (f"command {path} {flag}" for flag in flags if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", inner)


def _python():
    for name in unswayed.__all__:
        yield from _named(f"python {name}", getattr(unswayed, name))
    for name, error in vars(errors).items():
        if inspect.isclass(error) and issubclass(error, Exception):
            yield f"python errors.{name}"


def _named(path, thing):
    yield path
    if inspect.isfunction(thing):
        taken = inspect.signature(thing).parameters.values()
        by_name = [p.name for p in taken if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        yield from (f"{path}({name})" for name in by_name if name != "self")
    elif inspect.isclass(thing):
        inherited = {*dir(BaseModel), *dir(Exception)}
        for name in {*dir(thing), *getattr(thing, "model_fields", ())} - inherited:
            if not name.startswith("_"):
                yield from _named(f"{path}.{name}", getattr(thing, name, None))


if __name__ == "__main__":
    kept = PROMISED.read_text().splitlines()
    PROMISED.write_text("".join(f"{name}\n" for name in sorted({*kept, *names()})))
    print(PROMISED)
