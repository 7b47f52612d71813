from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Annotated

import typer

from unswayed.cli.running import AsJson

if TYPE_CHECKING:
    from unswayed.instance.findings import Finding

app = typer.Typer()

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@app.command()
def doctor(
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PROVIDER:NAME", help="Try this, not the configured ones. Repeatable."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show the settings, and check the data folder, the system files and each model.

    With UNSWAYED_URL, check that server and the key. Exits 1 if a check fails.
    """
    import asyncio

    from unswayed.cli.terminal import print_json

    async def gather() -> list["Finding"]:
        found = []
        async for finding in _findings(model or []):
            found.append(finding)
            if not as_json:
                print_finding(finding)
        return found

    findings = asyncio.run(gather())
    if as_json:
        print_json(findings)
    raise typer.Exit(int(any(finding.status == "failed" for finding in findings)))


def print_finding(finding: "Finding") -> None:
    from unswayed.cli.terminal import out, plain

    status = plain(f"{finding.status:8}", _COLOURS[finding.status])
    out.print(plain("") + status + plain(f"{finding.check}: {finding.detail}"), soft_wrap=True)
    if finding.remedy:
        out.print(plain(f"{'':8}{finding.remedy}", "bold"), soft_wrap=True)


async def _findings(models: list[str]) -> AsyncIterator["Finding"]:
    from unswayed import settings
    from unswayed.client.connection import chosen_key
    from unswayed.errors import Invalid, Unauthorized
    from unswayed.instance.findings import failed

    try:
        chosen = settings.load()
        chosen_key(chosen)
    except (Invalid, Unauthorized) as error:
        yield failed("settings", error.detail, "Mend that setting, or remove it.")
        return
    if chosen.url:
        from unswayed.instance import settings_in_force

        for finding in settings_in_force.of_a_client(chosen):
            yield finding
        yield await _server()
    if models or not chosen.url:
        from unswayed.instance import health

        async for finding in health.examine(chosen, models):
            yield finding


async def _server() -> "Finding":
    from unswayed.client import AsyncClient
    from unswayed.errors import Unauthorized, UnswayedError
    from unswayed.instance.findings import failed, ok

    try:
        async with AsyncClient() as client:
            await client.inbox(limit=1)
    except Unauthorized as error:
        return failed("key", error.detail, "Set UNSWAYED_KEY to a key from that server's admin.")
    except UnswayedError as error:
        return failed("server", error.detail, "Mend UNSWAYED_URL, or unset it to work here.")
    rest = "For its database and its models, run doctor there without UNSWAYED_URL."
    return ok("server", f"It answers, and takes the key. {rest}")
