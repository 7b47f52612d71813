"""The parts of a reading that somebody stored, and that no later release may lose or change.

The rest is derived, and is free to improve: briefings, groups of concerns, summaries, notices,
scores, the reader's `actions`, and who has what in their inbox.
"""

import re


def fields(names, **inner):
    """A shape. It maps each field to the shape of its value, or to None for all of the value."""
    return dict.fromkeys(names.split()) | inner


AGENT = fields("id name kind role active instance_admin persona model created_at")
POLICY = fields(
    "max_rounds crux instant_seconds overlap complex_words complex_seconds",
    # Not `caved`: these folders hold its old default, which nobody chose.
    flags=fields(
        "instant_consensus no_concerns identical_reasoning complex_unanimity echoed_reasoning"
    ),
)
FILE = fields("id name characters")
USAGE = fields("calls input_tokens output_tokens cost")
CARD = fields(
    "id room_id question personas disagreement_type diagnosis resolved resolution source_messages "
    "transcript"
)
ENTRY = "id display_name description source created_at updated_at"

SHAPES = {
    "me|agents": AGENT,
    "projects": fields(
        "id name created_at", policy=POLICY, notify=fields("id kind on mention signed")
    ),
    "projects/.+/deliveries": fields("id target_id notice created_at"),
    "config/strategies/.+": fields(f"{ENTRY} prompt_content"),
    "config/personas/.+": fields(f"{ENTRY} prompt_content model"),
    "config/packs/.+": fields(f"{ENTRY} personas strategy chair"),
    "proposals|debates|councils": fields("id"),
    "runs/.+": fields("id kind max_cost"),
    "proposals/.+": fields(
        "id project_id title description created_by created_at resolved_at deadline ref complex "
        "required status resolution opposing_case escalation decision history",
        policy=POLICY,
        files=FILE,
        voters=fields("id name kind model"),
        rounds=fields(
            "round_number description note started_at ended_at revealed submitted opinions",
            cards=CARD,
        ),
        flags=fields("id round reason evidence flagged_at reviewed reviewed_by note false_alarm"),
        usage=USAGE,
    ),
    "debates/.+": fields(
        "id topic status created_by created_at turns seed threshold max_messages max_rooms",
        personas=fields("id name model opening stance"),
        messages=fields("id kind persona_id agent_id content reply_to card_id timestamp"),
        candidates=fields("messages personas topic confidence room_id"),
        rooms=fields("id topic question personas source_messages card_id started_at transcript"),
        cards=CARD,
        usage=USAGE,
    ),
    "councils/.+": fields(
        "id question status created_by created_at strategy chair follows synthesis "
        "earlier_syntheses",
        files=FILE,
        members=fields("id name model"),
        answers=fields("member model content"),
        rankings=fields("member order reasons labels"),
        minority_report=fields("member dissent"),
        usage=USAGE,
    ),
}


def shape_of(path):
    """The shape of what was stored under `/api/PATH`, or None if all of it is derived."""
    return next((shape for pattern, shape in SHAPES.items() if re.fullmatch(pattern, path)), None)


def part(reading, shape):
    if isinstance(reading, list):
        return [part(one, shape) for one in reading]
    if shape is None or reading is None:
        return reading
    return {name: part(reading[name], inner) for name, inner in shape.items()}


def as_far_as(now, then):
    """`now`, without the fields that `then` lacks: a later release may add some."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now
