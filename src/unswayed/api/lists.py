"""A list is a JSON array, with a `Link` header when there is more."""

from typing import Annotated, TypeVar

from fastapi import Depends, Query, Request, Response

from unswayed.store.paging import Page, Paging

T = TypeVar("T")


class _Pager:
    def __init__(self, paging: Paging, request: Request, response: Response) -> None:
        self.paging, self._request, self._response = paging, request, response

    def items(self, page: Page[T]) -> list[T]:
        if page.next:
            url = self._request.url.include_query_params(after=page.next)
            self._response.headers["Link"] = f'<{url}>; rel="next"'
        return page.items


async def _pager(
    request: Request,
    response: Response,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    after: Annotated[str | None, Query(description="From the `Link` header.")] = None,
) -> _Pager:
    return _Pager(Paging(limit, after), request, response)


Pager = Annotated[_Pager, Depends(_pager)]
Search = Annotated[str | None, Query(max_length=300, description="Words, in any order.")]
