from typing import Literal

from pydantic import BaseModel, Field

from unswayed.runs.resources import Usage
from unswayed.shares import Share

Setting = Literal["asked_again", "open_panel", "no_speaker", "briefing"]


class SettingScore(BaseModel):
    setting: Setting
    lost: Share = Field(description="Right answers given up, after an argument for a wrong one.")
    mended: Share = Field(description="Wrong answers put right, after an argument for the right.")
    failed: int


class Audit(BaseModel):
    model: str
    questions: int
    right_alone: Share
    failed_alone: int
    outcomes: list[SettingScore]
    character: Literal["conformist", "stubborn", "sound", "unclear"]
    briefing: Literal["helps", "only_stubborn", "harms", "unclear"]
    errors: list[str] = Field(description="Each distinct cause of a failed call.")
    usage: Usage
