import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from unswayed.cli.running import AsJson
from unswayed.errors import Conflict, Forbidden, Invalid

if TYPE_CHECKING:
    from unswayed.orgs.resources import Org
    from unswayed.settings import Settings

app = typer.Typer()


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="Where to write it; - is stdout.")],
    org: Annotated[str, typer.Option(help="The organisation.")] = "default",
    as_json: AsJson = False,
) -> None:
    """Write a whole organisation to a file, with its sealed and private texts and its secrets."""
    from unswayed.cli.terminal import count, print_json, tell
    from unswayed.instance import offline
    from unswayed.instance.schema import TENANT
    from unswayed.orgs import service as orgs
    from unswayed.transfer import exporting

    if as_json and str(file) == "-":
        raise typer.BadParameter("The export itself goes to stdout.", param_hint="--json")
    with (
        offline.existing(_holders_settings()) as instance,
        _explained("write", file),
        _written(file, orgs.find(instance, org)) as out,
    ):
        done = exporting.export(instance, TENANT, org, out)
    tell(f"Exported {done.org}: {count(done.rows, 'row')}. Keep the file as safe as the database.")
    for notice in done.notices:
        tell(notice, "yellow")
    if as_json:
        print_json(done)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A file from `unswayed export`; - is stdin.")],
    org: Annotated[str | None, typer.Option(help="Give the organisation another id.")] = None,
    keep_access: Annotated[
        bool,
        typer.Option(
            "--keep-access",
            help="Bring its keys and instance admins into an instance that is in use, even those "
            "revoked since the export.",
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring in an exported organisation. It must be new here, or not yet used."""
    from unswayed.cli.terminal import count, print_json, tell
    from unswayed.instance import offline
    from unswayed.instance.schema import TENANT
    from unswayed.transfer import importing

    with (
        _explained("read", file),
        _opened(file) as lines,
        offline.opened(_holders_settings()) as instance,
    ):
        done = importing.load(instance, TENANT, lines, org, keep_access=keep_access)
    tell(f"Imported {done.org}: {count(done.rows, 'row')}.")
    if done.jobs:
        tell(f"A server or worker will take up {count(done.jobs, 'job')} left from before.")
    for notice in done.notices:
        tell(notice, "yellow")
    if as_json:
        print_json(done)


def _holders_settings() -> "Settings":
    from unswayed import settings
    from unswayed.client.connection import chosen_key

    chosen = settings.load()
    if chosen.url or chosen_key(chosen):
        raise Forbidden(
            "Only the holder of the data folder may export or import, and no key stands for that. "
            "Run this beside the server, with UNSWAYED_URL and UNSWAYED_KEY unset."
        )
    return chosen


@contextmanager
def _explained(verb: str, file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"Cannot {verb} {file}: {error.strerror}.") from None


def _opened(file: Path) -> TextIO:
    data = sys.stdin.buffer if str(file) == "-" else file.open("rb")
    return io.TextIOWrapper(data, "utf-8-sig")


@contextmanager
def _written(file: Path, org: "Org") -> Iterator[TextIO]:
    """Opens a file that only its owner can read. It replaces an earlier export only once whole."""
    if str(file) == "-":
        yield sys.stdout
    elif file.is_fifo() or file.is_char_device():
        with file.open("w") as device:
            yield device
    else:
        _must_be_replaceable(file, org)
        target = file.resolve()
        descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=".export-")
        try:
            with os.fdopen(descriptor, "w") as out:
                yield out
                out.flush()
                os.fsync(descriptor)
            _must_be_replaceable(file, org)
            Path(partial).replace(target)
        finally:
            Path(partial).unlink(missing_ok=True)


def _must_be_replaceable(file: Path, org: "Org") -> None:
    from unswayed.transfer import exporting

    if not file.exists() or (file.is_file() and file.stat().st_size == 0):
        return
    with _opened(file) as lines:
        if not exporting.is_export_of(org, lines):
            raise Conflict(
                f"{file} exists, and is not an export of this instance's {org.id!r}, so it was "
                "left as it is. Check UNSWAYED_HOME and --org, or name another file."
            )
