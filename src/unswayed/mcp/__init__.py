from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from unswayed.instance.instance import Instance


@asynccontextmanager
async def serving(app: FastAPI, instance: Instance) -> AsyncIterator[None]:
    yield
