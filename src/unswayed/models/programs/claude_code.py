"""Claude Code's options and output."""

import json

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

# `--restricted` keeps its tools in the folder and ignores settings. `--bare` would drop the login.
_CONFINED = (
    "--print --output-format json --no-session-persistence --permission-mode dontAsk "
    "--safe-mode --restricted --strict-mcp-config --disable-slash-commands"
)


def set_up(job: Job) -> dict[str, str]:
    return inherited("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN")


async def command(job: Job, run: Runner) -> Command:
    prompt = ["--system-prompt-file", job.save("prompt.md", job.prompt)]
    tools = ["--tools", "Read,Grep,Glob" if job.has_files else ""]
    schema = ["--json-schema", json.dumps(job.schema)] if job.schema else []
    return Command([*_CONFINED.split(), *job.model_option, *prompt, *schema, *tools], START)


def read(output: Output) -> Reply:
    result = [{}, *json_objects(output.stdout)][-1]
    usage, said = result.get("usage") or {}, result.get("result") or ""
    cached = usage.get("cache_read_input_tokens") or 0
    fresh = (usage.get("input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0)
    structured = result.get("structured_output")
    cause = said or " ".join(result.get("errors") or [str(result.get("subtype"))])
    return Reply(
        text=said if structured is None else json.dumps(structured),
        error=cause if result.get("is_error") else None,
        input_tokens=fresh + cached,
        cached_tokens=cached,
        output_tokens=usage.get("output_tokens") or 0,
        cost=result.get("total_cost_usd"),
    )
