"""What the stand-ins share: a real server on loopback, and a script that plays the model."""

import asyncio
import inspect
import json
import threading
from dataclasses import dataclass, field, replace

from aiohttp import web


@dataclass
class Request:
    model: str
    system: str
    user: str
    schema: dict | None
    stream: bool
    body: dict
    headers: dict = field(default_factory=dict)
    as_tool: bool = False
    # The schema of each tool's arguments, by its name. The tool for the answer is not among them.
    tools: dict = field(default_factory=dict)
    # The tool calls so far, each a `Call` with its `result`.
    calls: list = field(default_factory=list)

    @property
    def results(self):
        return [call.result for call in self.calls]

    @property
    def text(self):
        return f"{self.system}\n\n{self.user}"

    @property
    def fields(self):
        return set((self.schema or {}).get("properties", ()))

    @property
    def tokens(self):
        return len("".join([self.text, *self.results])) // 4 + 1


@dataclass
class Call:
    """A tool call. Arguments that are a str go to an OpenAI client as they are."""

    name: str
    arguments: dict | str = field(default_factory=dict)
    id: str | None = None
    result: str | None = None


def with_tools(request, offered, calls):
    """Completes a request with the tools that it offers, of which `answer` holds the schema."""
    request.as_tool, request.calls = "answer" in offered, calls
    request.schema = offered.pop("answer", request.schema)
    request.tools = offered
    return request


def tool_calls(answer, request):
    """With ids. Where the schema came as a tool, a text is sent as a call of that tool."""
    calls = list(answer.calls)
    if request.as_tool and not calls and not answer.as_content:
        calls = [Call("answer", answer.text)]
    return [
        replace(call, id=call.id or f"call_{number}")
        for number, call in enumerate(calls, len(request.calls) + 1)
    ]


def content(answer, request):
    return answer.text if answer.calls or not tool_calls(answer, request) else None


def decoded(arguments):
    return json.loads(arguments) if isinstance(arguments, str) else arguments


@dataclass
class Refusal:
    status: int
    message: str = "Refused."
    headers: dict | None = None
    # More fields for the error object, such as `code`.
    details: dict = field(default_factory=dict)


@dataclass
class Answer:
    """For a script that needs more than text. A stream with no `finish` just stops."""

    text: str | None
    finish: str | None = "stop"
    thinking: str | None = None
    refusal: str | None = None
    input_tokens: int | None = None
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    calls: tuple = ()
    # Sends the text as it is, though a tool for the answer was offered.
    as_content: bool = False

    @property
    def tokens(self):
        return len(self.text or "") // 4 + 1

    @property
    def pieces(self):
        text = self.text or ""
        return [text[start : start + 16] for start in range(0, len(text), 16)]


@dataclass
class Raw:
    """A 200 whose body is these chunks of bytes, each sent by itself. They may never end."""

    chunks: object
    content_type: str = "text/event-stream"
    pause: float = 0.001


def event(data, name=None):
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data)}\n\n".encode()


def nodes(schema):
    """A JSON schema, and every schema inside it."""
    if not isinstance(schema, dict):
        return
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for node in (*inner, *schema.get("anyOf", ()), schema.get("items")):
        yield from nodes(node)


class StandIn:
    """A subclass speaks one provider's protocol: `read`, `objection`, `refuse`, `whole`, `events`.

    The script gets a `Request`, and returns a str, a dict (sent as JSON text), an `Answer`, a
    `Call` or a list of them, a `Refusal` or a `Raw`. It runs on the server's own loop, so one
    that waits must be async.
    """

    base = ""
    route = ""

    def __init__(self, script, delay=0):
        self.script = script
        self.delay = delay
        self.requests = []
        self.in_flight = 0
        self.most_in_flight = 0

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def objection(self, request):
        """The `Refusal` that the real service would give this request, if any."""

    def routes(self):
        """Those beside the one that the script answers."""
        return []

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post(self.base + self.route, self._handle)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}{self.base}"

    async def _handle(self, http):
        request = self.read(await http.json(), http)
        request.headers = {name.lower(): value for name, value in http.headers.items()}
        self.requests.append(request)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            played = self.objection(request) or self.script(request)
            if inspect.isawaitable(played):
                played = await played
            if self.delay:
                await asyncio.sleep(self.delay)
        finally:
            self.in_flight -= 1
        return await self._send(played, request, http)

    async def _send(self, played, request, http):
        if isinstance(played, Refusal):
            body = self.refuse(played)
            return web.json_response(body, status=played.status, headers=played.headers)
        if isinstance(played, Call):
            played = [played]
        if isinstance(played, list) and played and isinstance(played[0], Call):
            played = Answer(None, calls=played)
        if not isinstance(played, Answer | Raw):
            played = Answer(played if isinstance(played, str) else json.dumps(played))
        if isinstance(played, Answer):
            if not request.stream:
                return web.json_response(self.whole(played, request))
            played = Raw(self.events(played, request), pause=0)
        response = web.StreamResponse(headers={"Content-Type": played.content_type})
        await response.prepare(http)
        for chunk in played.chunks:
            await response.write(chunk)
            if played.pause:
                await asyncio.sleep(played.pause)
        return response
