"""The door for people: pages on the same services as the API."""

from fastapi import FastAPI

from unswayed.pages import (
    account,
    assets,
    catalog,
    councils,
    debates,
    home,
    live,
    members,
    orgs,
    picker,
    projects,
    proposals,
    refusals,
    results,
    seating,
    sign_on,
    signin,
    track_record,
)


def install(app: FastAPI) -> None:
    refusals.install(app)
    frame = (assets, signin, sign_on, account, live, home, picker, seating)
    work = (proposals, projects, track_record, debates, councils, results)
    for part in (*frame, *work, catalog, members, orgs):
        app.include_router(part.router, include_in_schema=False)
