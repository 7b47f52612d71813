"""The pages' weight, and how their time grows with a proposal's voters and a debate's messages."""

import re
import time
from statistics import median
from tempfile import TemporaryDirectory

from tests.pages import scenes
from tests.proposals.teams import Team
from tests.servers import Member, Server, environment
from tests.standins.openai import OpenAIStandIn

REPEATS = 21


def weight(reader: Member) -> None:
    urls = re.findall(r'"(/assets/\w+\.(?:css|js))"', reader.get("/").text)
    size = sum(reader.get(url).num_bytes_downloaded for url in urls)
    print(f"Scripts and styles: {size / 1000:.0f} KB compressed, in {len(urls)} files")


def growth(reader: Member, pages: dict[str, str]) -> None:
    taken: dict[str, list[float]] = {name: [] for name in pages}
    # In turns, so that a busy moment slows both alike.
    for _ in range(REPEATS):
        for name, path in pages.items():
            started = time.perf_counter()
            reader.get(path).raise_for_status()
            taken[name].append(time.perf_counter() - started)
    small, large = (median(times) for times in taken.values())
    times = ", ".join(f"{name} {median(times) * 1000:.0f} ms" for name, times in taken.items())
    print(f"{times}: {large / small:.1f} times")


def main() -> None:
    with (
        TemporaryDirectory() as home,
        OpenAIStandIn(None) as model,
        Server(environment(home, model)) as server,
    ):
        team = Team(server.org())
        weight(team.admin)
        growth(team.admin, {f"{n} voters": scenes.crowded_proposal(team, n) for n in (5, 50)})
        debates = [scenes.long_debate(team, model, size) for size in (30, 300)]
        sizes = [len(team.admin.ok("GET", f"/api{path}")["messages"]) for path in debates]
        growth(team.admin, {f"{n} messages": path for n, path in zip(sizes, debates, strict=True)})


if __name__ == "__main__":
    main()
