from typing import get_args

from fastapi import APIRouter, Response

from unswayed.orgs import agents
from unswayed.orgs.resources import MailKind, OwnChange
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import Visit

router = APIRouter(prefix="/account")


@router.get("")
def account(visit: Visit) -> Response:
    return visit.page("account.html")


@router.post("")
def choose_mail(visit: Visit, sent: Form) -> Response:
    muted = [kind for kind in get_args(MailKind) if kind not in sent.texts("wanted")]
    agents.change_own(visit.me, body(OwnChange, muted=muted))
    return sent.done("/account", "Saved.")
