import typer

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Serve the MCP tools over stdio, for UNSWAYED_URL or for the data folder."""
    from unswayed.mcp.server import over_stdio

    over_stdio()
