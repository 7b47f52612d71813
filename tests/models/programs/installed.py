"""Fresh installs of the real programs, set up to talk to a stand-in with a made-up key."""

import json
import os
import shlex
import socket
from pathlib import Path

# A folder whose `bin` holds node and the three programs. `.ci/run` makes one.
VARIABLE = "TEST_AGENTS"
KEY = "made-up-key"


def folder():
    return Path(os.environ[VARIABLE]) / "bin" if os.environ.get(VARIABLE) else None


def variables(root, url):
    """An empty home, a login for each program, and a `PATH` that finds only these installs."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Only loopback may exist."
    provider = f'{{name="s",base_url="{url}",wire_api="responses",requires_openai_auth=true,'
    provider += "request_max_retries=0,stream_max_retries=0}"
    redirect = shlex.join(["-c", 'model_provider="s"', "-c", f"model_providers.s={provider}"])
    starts = {
        "claude": f"export ANTHROPIC_BASE_URL={url} CLAUDE_CODE_MAX_RETRIES=0 "
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
        "codex": f'[ "$1" = exec ] && set -- "$@" {redirect}',
        "gemini": f"export GOOGLE_GEMINI_BASE_URL={url}",
    }
    for name, start in starts.items():
        script = f'#!/bin/sh\n{start}\nexec {shlex.quote(str(folder() / name))} "$@"\n'
        put(root / "bin" / name, script).chmod(0o755)
    (root / "bin/node").symlink_to(folder() / "node")
    (root / "empty").mkdir()
    (root / "tmp").mkdir()
    token = {"accessToken": KEY, "expiresAt": 2**42, "scopes": ["user:inference"]}
    put(root / "claude/.credentials.json", {"claudeAiOauth": token})
    put(root / "codex/auth.json", {"OPENAI_API_KEY": KEY})
    put(root / "gemini/.gemini/.env", f"GEMINI_API_KEY={KEY}\n")
    sign_in = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    put(root / "gemini/.gemini/settings.json", sign_in)
    return {
        "PATH": f"{root}/bin:/usr/bin:/bin",
        "HOME": str(root / "empty"),
        "TMPDIR": str(root / "tmp"),
        "CLAUDE_CONFIG_DIR": str(root / "claude"),
        "CODEX_HOME": str(root / "codex"),
        "GEMINI_CLI_HOME": str(root / "gemini"),
    }


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path
