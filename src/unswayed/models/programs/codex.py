"""Codex's options and output. It reads files with a shell, so its own sandbox must hold."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer

from unswayed.errors import Unavailable
from unswayed.models.calls import Reply
from unswayed.models.programs.job import (
    START,
    Command,
    Job,
    Output,
    Runner,
    inherited,
    json_objects,
)

# Not `--sandbox read-only`, which reads the whole disk and overrides the profile below.
_CONFINED = "exec --json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules"
_FEATURES_OFF = (
    "plugins apps hooks multi_agent shell_snapshot view_image image_generation browser_use "
    "computer_use goals unbounded_connection_retries"
)
_SETTINGS: dict[str, object] = {
    "approval_policy": "never",
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "project_root_markers": [],
    "skills.include_instructions": False,
    "shell_environment_policy.inherit": "core",
    "skills.bundled.enabled": False,
    "agents.enabled": False,
    "allow_login_shell": False,
    "analytics.enabled": False,
    "check_for_update_on_startup": False,
}
_READS_HERE_AND_NOT_THERE = 'ls . && for path; do ! ls "$path" || exit 1; done'


def set_up(job: Job) -> dict[str, str]:
    """It keeps its own home, since it renews its login there and a copy would go stale."""
    return inherited("CODEX_HOME", "CODEX_API_KEY")


async def command(job: Job, run: Runner) -> Command:
    profile = await _tried_profile(job, run) if job.has_files else _profile([])
    features = [*_FEATURES_OFF.split(), *([] if job.has_files else ["shell_tool"])]
    state = str(job.scratch / "state")
    settings = _SETTINGS | _login_settings() | {"sqlite_home": state, "log_dir": state}
    settings["model_instructions_file"] = job.save("prompt.md", job.prompt)
    arguments = [*_CONFINED.split(), *job.model_option, *profile]
    for name, value in (settings | {f"features.{name}": False for name in features}).items():
        arguments += ["-c", f"{name}={_toml(value)}"]
    if job.schema:
        strict = OpenAIJsonSchemaTransformer(job.schema, strict=True).walk()
        arguments += ["--output-schema", job.save("schema.json", json.dumps(strict))]
    return Command([*arguments, "-"], START)


def read(output: Output) -> Reply:
    text, error = "", None
    usage: dict[str, int] = {}
    for event in json_objects(output.stdout):
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                text = said
            case {"type": "turn.completed"}:
                usage, error = event.get("usage") or {}, None
            case {"type": "error", "message": cause} | {"error": {"message": cause}}:
                error = str(cause)
    return Reply(
        text=text,
        error=error,
        input_tokens=usage.get("input_tokens", 0),
        cached_tokens=usage.get("cached_input_tokens", 0),
        output_tokens=usage.get("output_tokens", 0),
        cost=None,
    )


def _profile(also_readable: list[str]) -> list[str]:
    readable = [":minimal", ":workspace_roots", *also_readable]
    entries = ",".join(f'{_toml(path)}="read"' for path in readable)
    return ["-c", 'default_permissions="seat"', "-c", f"permissions.seat.filesystem={{{entries}}}"]


async def _tried_profile(job: Job, run: Runner) -> list[str]:
    """A profile under which a command was seen to read its folder, and not what lies beside it."""
    home = str(Path(job.save("empty/config.toml", "")).parent)
    script = ["sh", "-c", _READS_HERE_AND_NOT_THERE, "sh", home, str(job.data_folder)]

    async def attempt(profile: list[str]) -> Output:
        arguments = ["sandbox", *profile, "--permission-profile", "seat", "--", *script]
        return await run(Command(arguments, variables={"CODEX_HOME": home}))

    tried = await attempt(profile := _profile([]))
    # On Linux it runs its own binary inside the sandbox. Only it knows where, behind any shim.
    if missing := re.match(r"(?:WARNING.*\n)*bwrap: execvp (/.+): No such file", tried.stderr):
        own = Path(missing[1]), Path(missing[1]).parent.parent / "codex-path"  # Its ripgrep.
        tried = await attempt(profile := _profile([str(path) for path in own if path.exists()]))
    if tried.code:
        raise Unavailable(
            "Codex cannot be confined here: its sandbox did not start, or could see the data "
            "folder. Allow user namespaces, keep the data folder and TMPDIR out of system folders "
            "such as /usr and /etc, or seat another model."
        )
    return profile


def _login_settings() -> dict[str, Any]:
    """Where the login is kept, which is the one thing taken from the user's own settings."""
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    try:
        own = tomllib.loads((home / "config.toml").read_text("utf-8"))
    except (OSError, ValueError):
        return {}
    return {name: own[name] for name in ["cli_auth_credentials_store"] if name in own}


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
