"""Which models sit for an organisation when a request names none."""

from unswayed.orgs.resources import Org
from unswayed.settings import Settings

# How many of its allowed models sit, if no default is among them.
_STAND_INS = 3


def applied(settings: Settings, org: Org, *, is_command: bool) -> Settings:
    """The settings with the organisation's panel, or else the server's, within what it may use.

    For a command on the data folder `UNSWAYED_MODEL` wins: it was typed for that command, perhaps
    to keep a text on this machine. If no model is allowed, the server's stay, to be refused.
    """
    if is_command and settings.chosen_models:
        return settings
    panel = _of(org, settings)
    return panel if is_command or settings.serve_programs else panel.without_programs()


def _of(org: Org, settings: Settings) -> Settings:
    if own := _allowed(org, org.default_models or []):
        return settings.with_panel(own)
    models = _allowed(org, settings.models) or (org.allowed_models or [])[:_STAND_INS]
    if org.allowed_models is None or not models:
        return settings
    return settings.with_panel(models, *_allowed(org, [settings.judge]))


def _allowed(org: Org, models: list[str]) -> list[str]:
    return [one for one in models if org.allowed_models is None or one in org.allowed_models]
