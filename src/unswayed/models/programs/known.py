"""The programs that can play a seat, and which of them are installed."""

import shutil
from dataclasses import dataclass

# As a model's name, it leaves the choice to the program.
OWN_CHOICE = "default"


@dataclass(frozen=True)
class Program:
    # What stands before the colon in a model's name.
    prefix: str
    title: str
    command: str
    # Who gets the text, and the provider that offers the same models for a key.
    maker: str
    provider: str
    # In tokens: its models' smallest window, less room for the files that it reads.
    window: int
    package: str
    # The version whose confinement was tested. An older one may ignore a setting and not say so.
    oldest: str
    sign_in: str
    suggested_name: str = OWN_CHOICE

    @property
    def default_model(self) -> str:
        return f"{self.prefix}:{self.suggested_name}"

    @property
    def install(self) -> str:
        return f"`npm install --global {self.package}@latest`"


PROGRAMS = {
    program.prefix: program
    for program in (
        Program(
            prefix="claude-code",
            title="Claude Code",
            command="claude",
            maker="Anthropic",
            provider="anthropic",
            window=160_000,
            package="@anthropic-ai/claude-code",
            oldest="2.1.358",
            sign_in="claude auth login",
        ),
        Program(
            prefix="codex",
            title="Codex",
            command="codex",
            maker="OpenAI",
            provider="openai",
            window=200_000,
            package="@openai/codex",
            oldest="0.177.3",
            sign_in="codex login",
        ),
        Program(
            prefix="gemini-cli",
            title="Gemini CLI",
            command="gemini",
            maker="Google",
            provider="google",
            window=480_000,
            package="@google/gemini-cli",
            oldest="0.72.0",
            sign_in="gemini",
            # Its own choice goes by the user's message, which is one line, and so is a light model.
            suggested_name="pro",
        ),
    )
}


def of(model: str) -> Program | None:
    """The program that plays this model, if one does."""
    return PROGRAMS.get(model.partition(":")[0])


def installed() -> list[Program]:
    """Those on `PATH`. None is run, so one may still be signed out or too old."""
    return [program for program in PROGRAMS.values() if shutil.which(program.command)]
