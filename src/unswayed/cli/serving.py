from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the pages, the API, MCP and a worker."""
    from unswayed import server

    server.serve(host, port)


@app.command()
def worker() -> None:
    """Run one more worker for the same database."""
    from unswayed import server

    server.work()


@app.command()
def mcp() -> None:
    """Serve the MCP tools over stdio, for UNSWAYED_URL or for the data folder."""
    from unswayed.mcp.server import over_stdio

    over_stdio()
