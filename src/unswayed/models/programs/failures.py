"""From a program's own words on a failure to what the user should do."""

import re

from unswayed.models.programs.known import OWN_CHOICE, Program

_TOO_OLD = "is too old. Update it with {install}."
# The first that fits is taken.
_CAUSES = {
    r"unknown (option|argument)|unexpected argument|newer version|update to the latest": _TOO_OLD,
    r"quota|(usage|rate|session|weekly).limit|hit your .{0,20}limit|credit balance|\b429\b": (
        "is out of quota. Retry when your plan's limit resets, or seat another model."
    ),
    r"\b401\b|log(ged)?.?in|sign(ed)?.in|auth(entic|oriz| method)|api.key|token.{0,20}expired": (
        "is not signed in. Run `{sign_in}` and sign in, then retry."
    ),
    r"model.{0,80}(not (found|exist|supported|available))|\b404\b|selected model": (
        "does not offer this model. Check its name, or use {default}."
    ),
}
_OTHER = "failed. Check that `{command}` works in a terminal, then retry."


def explained(program: Program, said: str) -> str:
    fitting = (cause for signs, cause in _CAUSES.items() if re.search(signs, said, re.IGNORECASE))
    cause = next(fitting, _OTHER).format(
        install=program.install,
        sign_in=program.sign_in,
        default=f"{program.prefix}:{OWN_CHOICE}",
        command=program.command,
    )
    return f"{program.title} {cause}"


def too_old(program: Program, printed: str) -> str | None:
    """From what `--version` printed. One that names no version is left to refuse our options."""
    found = re.search(r"\b\d{1,9}\.\d{1,9}\.\d{1,9}\b", printed)
    if not found or _numbers(found[0]) >= _numbers(program.oldest):
        return None
    return (
        f"{program.title} {found[0]} is too old to be confined: it takes {program.oldest} or "
        f"later. Update it with {program.install}."
    )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
