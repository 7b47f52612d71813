"""Gemini CLI's options and output.

No option makes it ignore its user's settings or forget a chat, so each call gives it a new home
folder, with only the login from the real one.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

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

# Not its plan mode, which can write.
_CONFINED = (
    "--output-format json --approval-mode default --skip-trust "
    "--allowed-mcp-server-names none --extensions none"
)
_READING_TOOLS = ["read_file", "list_directory", "glob", "grep_search"]
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")
_SETTINGS = {
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
    "context": {"memoryBoundaryMarkers": [], "fileFiltering": {"respectGitIgnore": False}},
}
# It would fill these in, and so change the text under review.
_PLACEHOLDER = re.compile(r"\$(?=\{(?:AgentSkills|SubAgents|AvailableTools|\w+_ToolName)\})")


def set_up(job: Job) -> dict[str, str]:
    tools = {"tools": {"core": _READING_TOOLS if job.has_files else []}}
    own = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    job.save(".gemini/settings.json", json.dumps(_SETTINGS | tools | _login_settings(own)))
    # It takes the first env file above its folder. Without one here, that could be anybody's.
    job.save(".gemini/.env", "")
    for name in _LOGIN_FILES:
        with suppress(OSError):
            (job.scratch / ".gemini" / name).write_bytes((own / name).read_bytes())
    return inherited("GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION") | {
        "GEMINI_CLI_HOME": str(job.scratch),
        "GEMINI_SYSTEM_MD": job.save("prompt.md", _PLACEHOLDER.sub("$\N{WORD JOINER}", job.prompt)),
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "NO_BROWSER": "true",
    }


async def command(job: Job, run: Runner) -> Command:
    task = START
    if job.schema:
        schema = json.dumps(job.schema).replace("@", r"\u0040")
        task += f" Reply with only one JSON object, which follows this schema:\n{schema}"
    return Command([*_CONFINED.split(), *job.model_option], task)


def read(output: Output) -> Reply:
    printed = [*json_objects(output.stderr), *json_objects(output.stdout)]
    result = [{}, *(one for one in printed if one.keys() & {"response", "error"})][-1]
    used = [model["tokens"] for model in result.get("stats", {}).get("models", {}).values()]

    def total(*kinds: str) -> int:
        return sum(tokens.get(kind, 0) for tokens in used for kind in kinds)

    return Reply(
        text=result.get("response") or "",
        error=str(result["error"].get("message")) if result.get("error") else None,
        input_tokens=total("prompt"),
        cached_tokens=total("cached"),
        output_tokens=total("candidates", "thoughts"),
        cost=None,
    )


def _login_settings(own: Path) -> dict[str, Any]:
    """How the user signs in. Its settings may hold comments, so they are not read as JSON."""
    with suppress(OSError, ValueError):
        settings = (own / "settings.json").read_text("utf-8")
        if found := re.search(r'"selectedType"\s*:\s*"([\w-]+)"', settings):
            return {"security": {"auth": {"selectedType": found[1]}}}
    return {}
