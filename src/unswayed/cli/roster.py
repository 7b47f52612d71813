from typing import TYPE_CHECKING, Annotated, Literal

import typer

from unswayed.cli.running import AsJson

if TYPE_CHECKING:
    from unswayed.orgs.resources import AgentWithKey

app = typer.Typer()
orgs = typer.Typer(help="Add an organisation.", no_args_is_help=True)
agents = typer.Typer(help="Add people and outside agents, and let them in.", no_args_is_help=True)
app.add_typer(orgs, name="org")
app.add_typer(agents, name="agent")

Org = Annotated[str | None, typer.Option(help="Another organisation than your own.")]
Kind = Literal["person", "external", "model"]
Role = Literal["admin", "member", "viewer"]


@orgs.command("add")
def add_org(
    org: Annotated[str, typer.Argument(help="Small letters, digits, - and _.")],
    allow: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Allow only these. Repeatable.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="PROVIDER:NAME", help="Seat this on its default panel. Repeatable."),
    ] = None,
    budget: Annotated[
        float | None, typer.Option(min=0, metavar="DOLLARS", help="For each month.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add an organisation, with a database of its own."""
    from unswayed.cli import connecting, terminal

    with connecting.connect() as client:
        added = client.add_org(
            org, allowed_models=allow or None, default_models=model or None, monthly_budget=budget
        )
    if as_json:
        terminal.print_json(added)
        return
    print(f"Added {added.id}. Give it an admin:")
    print(f"  unswayed agent add NAME --org {added.id} --kind person --role admin")


@agents.command("add")
def add_agent(
    name: str,
    kind: Annotated[Kind, typer.Option()],
    org: Org = None,
    role: Role = "member",
    instance_admin: Annotated[
        bool, typer.Option("--instance-admin", help="Also manages organisations and defaults.")
    ] = False,
    email: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A person's, for mail and single sign-on.")
    ] = None,
    persona: Annotated[str | None, typer.Option(help="For a model seat.")] = None,
    model: Annotated[str | None, typer.Option(help="For a model seat.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add an agent, and print its key, this once."""
    from unswayed.cli import connecting

    with connecting.connect() as client:
        added = connecting.starting(
            lambda: client.add_agent(
                name,
                kind,
                role=role,
                instance_admin=instance_admin,
                email=email,
                persona=persona,
                model=model,
                org=org,
            )
        )
    _print_key(added, as_json)


@agents.command()
def invite(name: str, org: Org = None, as_json: AsJson = False) -> None:
    """Print a person's sign-in link, which works once."""
    from unswayed.cli import connecting, terminal

    with connecting.connect() as client:
        invitation = client.invite(name, org=org)
    if as_json:
        terminal.print_json(invitation)
    else:
        print(invitation.url)


@agents.command()
def key(name: str, org: Org = None, as_json: AsJson = False) -> None:
    """Print a new key for an agent. The old one stops working."""
    from unswayed.cli import connecting

    with connecting.connect() as client:
        renewed = client.renew_key(name, org=org)
    _print_key(renewed, as_json)


def _print_key(agent: "AgentWithKey", as_json: bool) -> None:
    from unswayed.cli import terminal

    if as_json:
        terminal.print_json(agent)
        return
    print(f"id: {agent.id}\nname: {terminal.visible(agent.name)}")
    if agent.key:
        print(f"key: {agent.key}")
        terminal.tell("Keep the key now: it is not shown again.")
