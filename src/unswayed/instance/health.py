"""What `doctor` checks where the data folder is."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import closing

import sqlalchemy as sa

from unswayed.catalog import entries
from unswayed.catalog import service as catalog
from unswayed.catalog.kinds import PACKS, PERSONAS
from unswayed.errors import Unavailable, UnswayedError
from unswayed.instance import model_health, settings_in_force, tool_health
from unswayed.instance.findings import Finding, failed, ok, warning
from unswayed.instance.inline import Inline
from unswayed.instance.instance import Instance
from unswayed.instance.queues import Queues
from unswayed.models.gateway import Models
from unswayed.orgs.resources import Org
from unswayed.orgs.tables import orgs
from unswayed.settings import Settings
from unswayed.store import outages
from unswayed.store.tenant import Tx
from unswayed.text import embeddings

_LITTLE_SPACE = 500 * 2**20


async def examine(settings: Settings, models: Sequence[str] = ()) -> AsyncIterator[Finding]:
    """With no `models`: those in the settings, and those that panels, personas and packs name."""
    yield _data_folder(settings)
    named = [*settings.models, settings.judge, *_named_models(None, settings)]
    organisations: list[Org] = []
    yield await _database(settings, organisations, named)
    for setting in settings_in_force.of_an_instance(settings, organisations):
        yield setting
    problems = catalog.problems(settings)
    for problem in problems:
        yield failed("system files", problem, "Mend the file or remove it. No restart is needed.")
    if not problems:
        yield ok("system files", "Every strategy, persona and pack parses.")
    if not embeddings.is_available():
        cause = "onnxruntime is not installed, so rewordings stay unchecked and ungrouped."
        yield warning("text model", cause, "Install Unswayed on Python 3.11 to 3.14.")
    async for finding in tool_health.examine(settings):
        yield finding
    gateway = Models(settings)
    try:
        for model in dict.fromkeys(models or named):
            async for finding in model_health.examine(gateway, settings, model):
                yield finding
    finally:
        await gateway.aclose()


def _data_folder(settings: Settings) -> Finding:
    home, check = settings.home, "data folder"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (home, None):
            outages.need_room(folder)
    except Unavailable as error:
        return failed(check, error.detail, "Or name another in UNSWAYED_HOME or TMPDIR.")
    except OSError as error:
        remedy = "Make it a folder that this user can write, or set UNSWAYED_HOME to another."
        return failed(check, f"{home} cannot be written: {error.strerror}.", remedy)
    free = shutil.disk_usage(home).free
    if free < _LITTLE_SPACE:
        return warning(check, f"{home} has only {free >> 20} MB free.", "Free some disk space.")
    if os.name == "posix" and home.stat().st_mode & 0o005:
        cause = f"Other users can enter {home}, which holds sealed opinions."
        return warning(check, cause, f"Run: chmod 700 {home}")
    return ok(check, f"{home} can be written, and has {free / 2**30:.1f} GB free.")


async def _database(settings: Settings, organisations: list[Org], named: list[str]) -> Finding:
    """Fills `organisations`, and adds the models that they name to `named`."""
    remedy = "Check the data folder. If a file is damaged, restore it from a backup."
    if settings.database_url:
        remedy = "Check UNSWAYED_DATABASE_URL, and that PostgreSQL runs and lets this user in."
    try:
        inline = Inline(settings, asyncio.get_running_loop())
        try:
            organisations += _open_all(inline.instance, named)
            with closing(Queues(settings)) as queues:
                queues.open()
        finally:
            await inline.aclose()
    except UnswayedError as error:
        return failed("database", error.detail, remedy)
    engine = "PostgreSQL" if settings.database_url else "SQLite"
    return ok("database", f"{engine} reads and writes. Organisations: {len(organisations)}.")


def _open_all(instance: Instance, named: list[str]) -> list[Org]:
    with instance.database.snapshot() as connection:
        rows = connection.execute(sa.select(orgs).order_by(orgs.c.id)).mappings()
        found = [Org(**row) for row in rows]
    for org in found:
        with instance.tenant(org.id).write() as tx:
            named += [*(org.default_models or ()), *_named_models(tx, instance.settings)]
    return found


def _named_models(tx: Tx | None, settings: Settings) -> Iterator[str]:
    personas = [persona.content for persona in entries.every(tx, settings, PERSONAS)]
    packs = [pack.content for pack in entries.every(tx, settings, PACKS)]
    seats = [seat for pack in packs for seat in pack.personas if not isinstance(seat, str)]
    yield from filter(None, (persona.model for persona in personas))
    yield from filter(None, (*(seat.model for seat in seats), *(pack.chair for pack in packs)))
