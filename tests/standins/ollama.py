"""Ollama's own API, as version 0.24 was seen to behave, and its OpenAI-compatible one."""

import json
from dataclasses import replace

from aiohttp import web

from tests.standins import loopback
from tests.standins.loopback import Call, Refusal, Request, StandIn
from tests.standins.openai import OpenAIStandIn

DEFAULT_WINDOW = 4096


class OllamaStandIn(StandIn):
    route = "/api/chat"
    own_window = 131_072
    capabilities = ("completion", "tools")
    parameters = ""
    # The window of each time that it loaded a model, with the model's name.
    loads = ()

    def routes(self):
        return [web.post("/api/show", self._show), web.get("/api/ps", self._running)]

    def read(self, body, http):
        def said(role):
            return [turn["content"] for turn in body["messages"] if turn["role"] == role]

        offered = {
            t["function"]["name"]: t["function"]["parameters"] for t in body.get("tools", ())
        }
        functions = [c["function"] for turn in body["messages"] for c in turn.get("tool_calls", ())]
        calls = [
            Call(function["name"], function["arguments"], None, result)
            for function, result in zip(functions, said("tool"), strict=True)
        ]
        system, user = "\n\n".join(said("system")), "\n\n".join(said("user"))
        stream = body.get("stream", True)
        request = Request(body["model"], system, user, body.get("format"), stream, body)
        return loopback.with_tools(request, offered, calls)

    def objection(self, request):
        if self.loads[-1:] != (load := ((request.model, self._window(request)),)):
            self.loads += load
        if request.body.get("tools") and "tools" not in self.capabilities:
            return Refusal(
                400, f"registry.ollama.ai/library/{request.model} does not support tools"
            )
        if request.tokens > self._window(request) and request.body.get("truncate") is False:
            return Refusal(400, "the input length exceeds the context length")
        return None

    def refuse(self, refusal):
        return {"error": refusal.message}

    def whole(self, answer, request):
        answer = _within(answer, request.body["options"].get("num_predict"))
        message = {"role": "assistant", "content": loopback.content(answer, request) or ""}
        if answer.thinking:
            message["thinking"] = answer.thinking
        if calls := loopback.tool_calls(answer, request):
            message["tool_calls"] = [
                {"function": {"name": call.name, "arguments": loopback.decoded(call.arguments)}}
                for call in calls
            ]
        return {
            "model": request.model,
            "message": message,
            "done": True,
            "done_reason": answer.finish,
            "prompt_eval_count": min(answer.input_tokens or request.tokens, self._window(request)),
            "eval_count": answer.tokens,
        }

    def events(self, answer, request):
        whole = self.whole(answer, request)
        message = whole["message"]
        deltas = [{"thinking": message.get("thinking", "")}]
        deltas += [{"content": piece} for piece in answer.pieces if message["content"]]
        deltas += [{"tool_calls": [call]} for call in message.get("tool_calls", ())]
        chunks = [{"message": {"role": "assistant"} | delta, "done": False} for delta in deltas]
        chunks += [whole | {"message": {"content": ""}}] if answer.finish else []
        return [f"{json.dumps(chunk, ensure_ascii=False)}\n".encode() for chunk in chunks]

    def _window(self, request):
        return min(request.body["options"].get("num_ctx", DEFAULT_WINDOW), self.own_window)

    async def _show(self, _):
        sizes = {"general.architecture": "llama", "llama.context_length": self.own_window}
        shown = {"capabilities": self.capabilities, "parameters": self.parameters}
        return web.json_response(shown | {"model_info": sizes})

    async def _running(self, _):
        running = [{"name": name, "context_length": size} for name, size in self.loads[-1:]]
        return web.json_response({"models": running})


class CompatibleOllamaStandIn(OpenAIStandIn):
    """From 0.30.11 it cuts a long prompt to about half its window. It reads only `max_tokens`."""

    def objection(self, request):
        """It takes any JSON schema, strict or not."""

    def usage(self, answer, request):
        read = answer.input_tokens or request.tokens
        read = read if read <= DEFAULT_WINDOW else DEFAULT_WINDOW // 2 + 3
        return super().usage(replace(answer, input_tokens=read), request)

    def whole(self, answer, request):
        return super().whole(_within(answer, request.body.get("max_tokens")), request)


def _within(answer, limit):
    if limit and answer.tokens > limit:
        return replace(answer, text=answer.text[: limit * 4], finish="length")
    return answer
