from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from unswayed.cli.running import AsJson, MaxCost, Pack, SharedWith

app = typer.Typer()

Turns = Literal["attention", "round_robin"]


@app.command()
def debate(
    topic: Annotated[str, typer.Argument(help="What to talk about.")],
    pack: Pack = None,
    cast: Annotated[
        int | None, typer.Option(metavar="N", help="Write so many personas for the topic.")
    ] = None,
    file: Annotated[
        list[Path] | None, typer.Option(readable=False, help="A document for all personas.")
    ] = None,
    own_file: Annotated[
        list[str] | None, typer.Option(metavar="PERSONA=FILE", help="One for that persona alone.")
    ] = None,
    repo: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A git repository, whose last commit they can read."),
    ] = None,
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
    """Let personas debate, and get a crux card for each real disagreement, and a conclusion."""
    from unswayed.catalog.pack_files import seats
    from unswayed.cli import connecting, outcomes
    from unswayed.cli.terminal import tell

    held, panel = [pair.partition("=")[::2] for pair in own_file or []], seats(pack)
    if not all(name and path for name, path in held):
        raise typer.BadParameter("Write PERSONA=FILE.", param_hint="--own-file")
    with connecting.connect() as client:
        files, own = [client.upload(path).id for path in file or []], defaultdict(list)
        for name, path in held:
            own[name].append(client.upload(path).id)
        if cast:
            tell("Writing the cast…", "dim")
        started = connecting.starting(
            lambda: client.start_debate(
                topic,
                cast=cast,
                models=model,
                files=files,
                own_files=own,
                repo=repo,
                max_messages=messages,
                max_rooms=rooms,
                turns=turns,
                seed=seed,
                threshold=threshold,
                max_cost=max_cost,
                project=project,
                **panel,
            )
        )
        outcomes.see_through(client, "debate", started.id, as_json)


@app.command()
def challenge(
    card: Annotated[str, typer.Argument(help="The card's id, which stands under it.")],
    text: Annotated[str, typer.Argument(help="What the card gets wrong, or misses.")],
    as_json: AsJson = False,
) -> None:
    """Challenge a crux card: its personas go into a new room with your argument."""
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        made = connecting.starting(lambda: client.challenge(card, text))
        outcomes.see_through(client, "debate", made.debate_id, as_json, made.after_event)
