"""A model of each provider, behind its stand-in."""

from contextlib import asynccontextmanager
from typing import Literal

from pydantic import BaseModel, Field

from tests.standins.anthropic import AnthropicStandIn
from tests.standins.google import GoogleStandIn
from tests.standins.ollama import OllamaStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.openrouter import OpenRouterStandIn
from unswayed.models.calls import Prompt
from unswayed.models.gateway import Models
from unswayed.settings import Settings

KEY = "test-key-0123456789"
PROMPT = Prompt.of("The proposal: keep backups.", "Give your opinion.", max_tokens=200)
PROVIDERS = {
    "openai": (OpenAIStandIn, "gpt-4o", "OPENAI_BASE_URL"),
    "anthropic": (AnthropicStandIn, "claude-sonnet-4-6", "ANTHROPIC_BASE_URL"),
    "google": (GoogleStandIn, "gemini-3.5-flash-lite", "GOOGLE_GEMINI_BASE_URL"),
    "openrouter": (OpenRouterStandIn, "openai/gpt-4o", "OPENROUTER_BASE_URL"),
    "ollama": (OllamaStandIn, "llama3.2:3b", "OLLAMA_BASE_URL"),
}


class Concern(BaseModel):
    text: str = Field(min_length=3, max_length=300)
    weight: Literal["minor", "major"] | None = None


class Opinion(BaseModel):
    rationale: str
    concerns: list[Concern] = Field(min_length=2, max_length=5)
    vote: Literal["approve", "reject", "abstain"]
    confidence: float = Field(default=0.5, ge=0, le=1)


SCHEMA = Opinion.model_json_schema()
OPINION = {
    "rationale": "Backups are cheap.",
    "concerns": [{"text": "Restores are untested."}, {"text": "No owner is named."}],
    "vote": "approve",
}


class Seat:
    def __init__(self, server, models, model):
        self.server, self.models, self.model = server, models, model
        self.heard = []

    async def ask(self, prompt=PROMPT, schema=None, **options):
        return await self.models.call(self.model, prompt, schema, **options)

    async def stream(self, prompt=PROMPT):
        async def hear(delta):
            self.heard.append(delta)

        self.heard.clear()
        return await self.ask(prompt, on_text=hear)


@asynccontextmanager
async def seated(monkeypatch, provider="openai", name=None, **settings):
    stand_in, usual, variable = PROVIDERS[provider]
    with stand_in(lambda request: OPINION if request.schema else "Keep them.") as server:
        monkeypatch.setenv(variable, server.url)
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
        models = Models(Settings(**settings))
        try:
            yield Seat(server, models, f"{provider}:{name or usual}")
        finally:
            await models.aclose()
