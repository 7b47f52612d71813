"""Times one contender, in a process of its own, and prints the figures as JSON."""

import asyncio
import json
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

WARM_UPS = 2


@dataclass
class Contender:
    hold: Callable[[], Awaitable[None]]
    # The process whose time and memory count.
    pid: int = field(default_factory=os.getpid)

    async def at_once(self, councils: int) -> dict[str, float]:
        began, cpu = time.perf_counter(), self._cpu()
        await asyncio.gather(*(self.hold() for _ in range(councils)))
        seconds = time.perf_counter() - began
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        return {"seconds": seconds, "cpu": self._cpu() - cpu, "megabytes": int(peak[1]) / 1024}

    def _cpu(self) -> float:
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


async def main(name: str, url: str, singles: int, *bursts: int) -> None:
    module = import_module(f"benchmarks.engine.with_{name}")
    with tempfile.TemporaryDirectory() as folder:
        async with module.contender(url, folder) as contender:
            alone = [await contender.at_once(1) for _ in range(WARM_UPS + singles)][WARM_UPS:]
            one = statistics.median(figures["seconds"] for figures in alone)
            together = [await contender.at_once(size) for size in bursts]
    print(json.dumps({"one": one, "bursts": together}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:3], *map(int, sys.argv[3:])))
