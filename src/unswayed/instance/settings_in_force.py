"""The settings in force, and where each came from. No key and no address's secret part shows."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import SecretStr

from unswayed.errors import UnswayedError
from unswayed.instance.findings import Finding, ok
from unswayed.models import listing
from unswayed.models.names import Address
from unswayed.orgs import default_panel
from unswayed.orgs import service as orgs
from unswayed.orgs.resources import Org
from unswayed.settings import Settings

_SHOWN_APART = ("config", "chosen_models", "fast_model")


def of_an_instance(settings: Settings, organisations: Sequence[Org]) -> Iterator[Finding]:
    file, given, in_file = settings.file, settings.model_fields_set, f"from {settings.config}"
    absent = "" if settings.config.exists() else ", which does not exist"
    source = "from UNSWAYED_CONFIG" if "config" in given else "by default"
    yield _setting("file", f"{settings.config}{absent}", source)

    source = in_file if file.models else "by default; `unswayed setup` finds others"
    source = "from UNSWAYED_MODEL" if settings.chosen_models else source
    yield _setting("models", settings.models, source)
    for org in organisations:
        if org.default_models or org.allowed_models is not None:
            panel = default_panel.applied(settings, org, is_command=False).models
            source = "its own panel" if org.default_models else "within its allowed models"
            yield _setting(f"models of the organisation {org.id}", panel, source)

    source = in_file if file.fast_model else "the first of the models"
    source = "from UNSWAYED_FAST_MODEL" if settings.fast_model else source
    yield _setting("fast_model", settings.judge, source)

    for model, profile in file.profiles.items():
        yield _setting(f"profile of {model}", profile.model_dump_json(exclude_none=True), in_file)
    for name, server in file.tools.items():
        yield _setting(f"tools of {name}", server.offer, in_file)
    yield from _variables(
        settings, [one for one in Settings.model_fields if one not in _SHOWN_APART]
    )
    for provider, address in listing.configured(settings).items():
        variables = (address.url_variable, address.key_variable)
        if used := [variable for variable in variables if os.environ.get(variable)]:
            yield _setting(provider, address.url, f"with {' and '.join(used)}")


def of_a_client(settings: Settings) -> Iterator[Finding]:
    """The rest is for the server to set."""
    return _variables(settings, ["url", "key"])


def what_overrides(panel: Sequence[str], settings: Settings) -> str | None:
    """Why a command would seat other models, if the user's file held these."""
    if settings.url:
        return "UNSWAYED_URL is set, so commands use that server's panel."
    if settings.chosen_models not in ([], list(panel)):
        return "UNSWAYED_MODEL is set, and wins over the file. Unset it."
    org = None if settings.chosen_models else _default_org(settings)
    if org and org.default_models not in (None, [], list(panel)):
        return f"The organisation {org.id} has a panel of its own. Clear it under Configuration."
    allowed = org.allowed_models if org else None
    if allowed is not None and (barred := [model for model in panel if model not in allowed]):
        return f"The organisation {orgs.DEFAULT} may not use {', '.join(barred)}."
    return None


def _default_org(settings: Settings) -> Org | None:
    from unswayed.instance import offline

    with suppress(UnswayedError), offline.existing(settings) as instance:
        return orgs.find(instance, orgs.DEFAULT)
    return None


def _variables(settings: Settings, names: Sequence[str]) -> Iterator[Finding]:
    for name in names:
        if name in settings.model_fields_set:
            yield _setting(name, getattr(settings, name), f"from UNSWAYED_{name.upper()}")


def _setting(name: str, value: object, source: str) -> Finding:
    return ok(f"setting {name}", f"{_shown(value)} ({source})")


def _shown(value: object) -> str:
    if isinstance(value, SecretStr):
        return "set"
    if isinstance(value, str) and "://" in value:
        scheme, _, server = Address(value).shown.partition("://")
        return f"{scheme}://{server.rpartition('@')[2]}"
    return ", ".join(map(str, value)) if isinstance(value, list | dict) else str(value)
