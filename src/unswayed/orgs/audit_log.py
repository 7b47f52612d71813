"""Who changed access, limits or the catalog, and when. It holds no word of a deliberation."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator, Mapping

import sqlalchemy as sa

from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import AuditEntry
from unswayed.orgs.tables import audit_log
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx

_COLUMNS = ("at", "by_name", "action", "subject", "detail", "by", "id")


def record(tx: Tx, caller: Caller, action: str, subject: str, detail: str = "") -> None:
    by = {"by": caller.agent.id, "by_name": caller.agent.name}
    entry = AuditEntry(id=new_id(), at=tx.now, action=action, subject=subject, detail=detail, **by)
    tx.execute(audit_log.insert(), entry.model_dump())


def changes(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """Such as `role: "member" to "admin"`."""

    def shown(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    return "; ".join(
        f"{name}: {shown(before.get(name))} to {shown(value)}"
        for name, value in after.items()
        if value != before.get(name)
    )


def listing(caller: Caller, paging: Paging) -> Page[AuditEntry]:
    """Newest first."""
    caller.must_be_admin("read the audit log")
    with caller.tenant.read() as tx:
        rows = tx.execute(paging.of(sa.select(audit_log), audit_log.c.id)).mappings()
        return paging.page([AuditEntry(**row) for row in rows])


def as_csv(caller: Caller) -> Iterator[str]:
    """The whole log, a page at a time. It refuses before the first."""
    first = listing(caller, Paging(1000))

    def pages(page: Page[AuditEntry]) -> Iterator[str]:
        # With the byte order mark, Excel reads it as UTF-8.
        yield "\ufeff" + _lines([list(_COLUMNS)])
        while True:
            entries = (one.model_dump(mode="json") for one in page.items)
            yield _lines([[_as_text(one[column]) for column in _COLUMNS] for one in entries])
            if not page.next:
                return
            page = listing(caller, Paging(1000, page.next))

    return pages(first)


def _lines(rows: list[list[str]]) -> str:
    csv.writer(written := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return written.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins as a formula does."""
    is_formula = unicodedata.normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
