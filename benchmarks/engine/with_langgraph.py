"""A map-reduce graph with `Send`, `ChatOpenAI` and the SQLite checkpointer, at their defaults."""

import operator
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from benchmarks.engine import council
from benchmarks.engine.timing import Contender


class State(TypedDict):
    question: str
    answers: Annotated[dict[str, str], operator.or_]
    rankings: Annotated[list[object], operator.add]
    synthesis: str


@asynccontextmanager
async def contender(url: str, folder: str) -> AsyncIterator[Contender]:
    model = ChatOpenAI(model=council.MODEL, base_url=url, api_key="none")
    ranker = model.with_structured_output(council.Ranking)

    async def answer(task: dict) -> dict:
        brief = council.BRIEFS[task["member"]]
        reply = await model.ainvoke([("system", brief), ("user", task["question"])])
        return {"answers": {task["member"]: reply.content}}

    async def rank(task: dict) -> dict:
        prompt = council.to_rank(task["member"], task["answers"])
        ranking = await ranker.ainvoke(
            [("system", council.BRIEFS[task["member"]]), ("user", prompt)]
        )
        return {"rankings": [ranking.model_dump()]}

    async def synthesise(state: State) -> dict:
        prompt = council.to_synthesise(state["answers"], state["rankings"])
        reply = await model.ainvoke([("system", "You chair."), ("user", prompt)])
        return {"synthesis": reply.content}

    async def collect(state: State) -> dict:
        return {}

    def to_each(node: str) -> object:
        async def send(state: State) -> list[Send]:
            return [Send(node, {**state, "member": member}) for member in council.BRIEFS]

        return send

    graph = StateGraph(State)
    for node in (answer, collect, rank, synthesise):
        graph.add_node(node)
    graph.add_conditional_edges(START, to_each("answer"), ["answer"])
    graph.add_edge("answer", "collect")
    graph.add_conditional_edges("collect", to_each("rank"), ["rank"])
    graph.add_edge("rank", "synthesise")
    graph.add_edge("synthesise", END)

    async with AsyncSqliteSaver.from_conn_string(f"{folder}/checkpoints.db") as saver:
        compiled = graph.compile(checkpointer=saver)

        async def hold() -> None:
            thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
            assert (await compiled.ainvoke({"question": council.QUESTION}, thread))["synthesis"]

        yield Contender(hold)
