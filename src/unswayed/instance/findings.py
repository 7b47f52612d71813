from typing import Literal

from pydantic import BaseModel


class Finding(BaseModel):
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str | None = None


def ok(check: str, detail: str) -> Finding:
    return Finding(check=check, status="ok", detail=detail)


def warning(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check=check, status="warning", detail=detail, remedy=remedy)


def failed(check: str, detail: str, remedy: str) -> Finding:
    return Finding(check=check, status="failed", detail=detail, remedy=remedy)
