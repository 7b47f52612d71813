from typing import TYPE_CHECKING, Annotated, Literal

import typer

from unswayed.cli.running import AsJson, MaxCost, Pack, SharedWith

if TYPE_CHECKING:
    from unswayed.client import Client

app = typer.Typer()

Turns = Literal["attention", "round_robin"]


@app.command()
def debate(
    topic: Annotated[str, typer.Argument(help="What to talk about.")],
    pack: Pack = None,
    model: Annotated[
        list[str] | None, typer.Option(help="As provider:name. Each seats one persona.")
    ] = None,
    messages: Annotated[
        int | None, typer.Option(min=1, help="At most. Default: 30, or 9 on a small model.")
    ] = None,
    rooms: Annotated[
        int | None, typer.Option(min=0, help="At most. Default: 6, or 2 on a small model.")
    ] = None,
    turns: Annotated[Turns, typer.Option(help="How the floor is offered.")] = "attention",
    seed: Annotated[int | None, typer.Option(help="Fixes the order of turns.")] = None,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The confidence that a room needs. Default: 0.7."),
    ] = None,
    project: SharedWith = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Let personas debate, and get a crux card for each real disagreement."""
    from unswayed.catalog.pack_files import seats
    from unswayed.cli.connecting import connect, starting

    cast = seats(pack)
    with connect() as client:
        started = starting(
            lambda: client.start_debate(
                topic,
                models=model,
                max_messages=messages,
                max_rooms=rooms,
                turns=turns,
                seed=seed,
                threshold=threshold,
                max_cost=max_cost,
                project=project,
                **cast,
            )
        )
        _see_through(client, started.id, 0, as_json)


@app.command()
def challenge(
    card: Annotated[str, typer.Argument(help="The card's id, which stands under it.")],
    text: Annotated[str, typer.Argument(help="What the card gets wrong, or misses.")],
    as_json: AsJson = False,
) -> None:
    """Challenge a crux card: its personas go into a new room with your argument."""
    from unswayed.cli.connecting import connect, starting

    with connect() as client:
        made = starting(lambda: client.challenge(card, text))
        _see_through(client, made.debate_id, made.after_event, as_json)


def _see_through(client: "Client", id: str, after: int, as_json: bool) -> None:
    from unswayed.cli import debate_progress, outcomes, terminal
    from unswayed.cli.connecting import resumable

    with resumable(client, id):
        ended = debate_progress.watch(client, id, after)
    has_watched = terminal.out.is_terminal and terminal.err.is_terminal
    outcomes.finish(ended, as_json, brief=has_watched)
