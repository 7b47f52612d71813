"""What to give an MCP client, which starts us with a `PATH` and variables of its own."""

import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence

from unswayed.models import names
from unswayed.models.programs import known
from unswayed.settings import Settings


def of(settings: Settings) -> str:
    script = shutil.which("unswayed", path=sysconfig.get_path("scripts"))
    command, *args = [script, "mcp"] if script else [sys.executable, "-m", "unswayed", "mcp"]
    # The file always, since the default place depends on variables that the client may lack.
    env = {"UNSWAYED_CONFIG": str(settings.config)} if settings.config.is_file() else {}
    if "home" in settings.model_fields_set or os.environ.get("XDG_DATA_HOME"):
        env["UNSWAYED_HOME"] = str(settings.home)
    server = {"command": command, "args": args} | ({"env": env} if env else {})
    return json.dumps({"mcpServers": {"unswayed": server}}, indent=2)


def variables_needed(models: Sequence[str], settings: Settings) -> list[str]:
    """The names of those that are set here, and that these models need. Their values stay here."""
    needed = []
    for model in models:
        provider = names.split(model)[0]
        if known.of(model):
            needed.append("PATH")
        elif provider in settings.endpoints:
            needed.append("UNSWAYED_ENDPOINTS")
        elif not names.is_embedded(model):
            address = names.address(provider, settings)
            needed += [address.key_variable, address.url_variable]
    return [name for name in dict.fromkeys(needed) if os.environ.get(name)]
