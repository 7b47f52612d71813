"""What the author of a council or debate may do with it."""

from unswayed.mcp.calling import Call, client_of


async def move(call: Call, id: str, project: str | None = None) -> str:
    """Share your council or debate, with its files, in a project. With none, make it private."""
    run = await client_of(call).move(id, project)
    return f"The {run.kind} is {'shared' if run.project_id else 'private'}."


async def delete(call: Call, id: str) -> str:
    """Delete your council or debate for good."""
    client = client_of(call)
    is_debate = (await client.get_run(id)).kind == "debate"
    await (client.delete_debate if is_debate else client.delete_council)(id)
    return "It is deleted."
