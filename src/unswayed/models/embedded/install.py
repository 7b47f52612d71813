"""Put a model from the hub in the cache: a published GGUF file, or else a converted one."""

import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import filelock
import httpx2
from huggingface_hub import constants
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from unswayed.errors import Invalid, Unavailable
from unswayed.models.embedded import conversion, hub

# Begins a step with a title and a size in bytes, and gives the function that advances it.
Step = Callable[[str, int | None], Callable[[int], None]]
Find = Callable[[str, str], hub.File | None]


def install(name: str, target: Path, *, progress: bool, check: Callable[[], None]) -> None:
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bars = Progress(
        *columns, console=Console(stderr=True, quiet=not progress), disable=not progress
    )

    def step(title: str, size: int | None) -> Callable[[int], None]:
        task = bars.add_task(title, total=size)

        def advance(done: int) -> None:
            check()
            bars.advance(task, done)

        return advance

    folder = target.with_suffix(".parts")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _lock(target, bars.console, check), bars:
            if not target.is_file():
                folder.mkdir(exist_ok=True)
                find = hub.find_cached if hub.is_cached(name) else hub.find
                made = _published(name, find, folder, step) or _converted(name, find, folder, step)
                made.replace(target)
                shutil.rmtree(folder)
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        raise Unavailable(
            f"Could not download {name} from {constants.ENDPOINT}: {cause}. "
            "Check the network and try again: the download goes on from where it stopped."
        ) from error
    except HFValidationError:
        raise _not_found(name) from None
    except OSError as error:
        raise Unavailable(
            f"Could not save {name} in {target.parent}: {error.strerror or error}. "
            "Check that the folder can be written and the disk has room, then try again."
        ) from error


def _lock(
    target: Path, console: Console, check: Callable[[], None]
) -> AbstractContextManager[object]:
    lock = filelock.FileLock(target.with_suffix(".lock"))
    told = False
    while True:
        try:
            return lock.acquire(timeout=0.5)
        except filelock.Timeout:
            check()
            if not told:
                console.print("Waiting for another command that is downloading this model.")
                told = True


def _published(name: str, find: Find, folder: Path, step: Step) -> Path | None:
    file = find(*gguf) if (gguf := hub.gguf_of(name)) else None
    if not file:
        if name.count("/") > 1:
            raise _not_found(name)
        return None
    [path] = _download([file], folder, step, spare=file.size if file.cached() else 0)
    return path if path.parent == folder else Path(shutil.copyfile(path, folder / "copy"))


def _converted(name: str, find: Find, folder: Path, step: Step) -> Path:
    def needed(part: str) -> hub.File:
        if file := find(name, part):
            return file
        raise _not_found(name, part)

    described = {"config": hub.read_json(needed("config.json"), folder)}
    conversion.check(name, described["config"])
    for stem in ("tokenizer", "tokenizer_config"):
        described[stem] = hub.read_json(needed(f"{stem}.json"), folder)
    conversion.splitter(name, described["tokenizer"])
    if template := find(name, "chat_template.jinja"):
        text = hub.download(template, folder, lambda _: None).read_text("utf-8")
        described["tokenizer_config"]["chat_template"] = text
    index = find(name, "model.safetensors.index.json")
    parts = hub.read_json(index, folder)["weight_map"].values() if index else ["model.safetensors"]
    files = [needed(part) for part in sorted(set(parts))]
    size = sum(file.size for file in files)
    shards = _download(files, folder, step, spare=size // 3)
    conversion.convert(name, described, shards, folder / "converted", step("Converting", size))
    return folder / "converted"


def _download(files: list[hub.File], folder: Path, step: Step, *, spare: int) -> list[Path]:
    size, missing = sum(file.size for file in files), sum(file.missing(folder) for file in files)
    hub.need_room(folder, missing + spare)
    advance = step("Downloading", size)
    advance(size - missing)
    return [hub.download(file, folder, advance) for file in files]


def _not_found(name: str, part: str | None = None) -> Invalid:
    return Invalid(
        f"{constants.ENDPOINT} has no model {name}{f' with a {part}' if part else ''}. Check the "
        "name, and set HF_TOKEN if the model is private or gated. A GGUF file is named as "
        "local:OWNER/REPOSITORY/FILE.gguf or local:PATH."
    )
