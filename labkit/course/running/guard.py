"""Keeping a notebook's everyday code from changing any file but copies in a scratch folder.

This stops accidents. Against a student who means harm, there is the sandbox.
"""

import os
import shutil
import sys
import traceback
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from labkit.exercises.repair import isolation

MOST_FILES, MOST_BYTES = 500, 50 * 2**20  # what is copied; the rest is linked, and only read
# Python's audit events that change a file, and which of their arguments name it.
CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree"], (0,)),
    **dict.fromkeys(["os.truncate", "os.chmod", "os.chown", "os.utime", "sqlite3.connect"], (0,)),
    **dict.fromkeys(["os.rename", "os.link"], (0, 1)),
    "os.symlink": (1,),
}
PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"}
PROGRAMS |= {"os.forkpty", "os.startfile", "os.kill", "os.killpg", "webbrowser.open"}


class Refused(PermissionError):
    """Something that would have worked in the learner's own session."""


def copy_surroundings(folder: Path | None, scratch: Path) -> Path:
    """A stand-in for the notebook's folder, in which `data.csv` and `../data.csv` are found."""
    here = scratch / "work" / (folder.name if folder and folder.name else "labs")
    here.mkdir(parents=True)
    if folder is None:
        return here
    for neighbour in _entries(folder.parent):
        _link(neighbour, here.parent / neighbour.name)
    waiting, room = _entries(folder), MOST_BYTES
    for count, path in enumerate(waiting):
        copy = here / path.relative_to(folder)
        with suppress(OSError):
            size = path.stat().st_size
            if count > MOST_FILES or size > room or path.suffix == ".ipynb" or path.name[0] == ".":
                _link(path, copy)
            elif path.is_dir():
                copy.mkdir()
                waiting += _entries(path)
            elif path.is_file():
                shutil.copyfile(path, copy)
                room -= size
    return here


def _entries(folder: Path) -> list[Path]:
    try:
        return list(islice(folder.iterdir(), 10 * MOST_FILES))
    except OSError:
        return []


def _link(target: Path, link: Path) -> None:
    with suppress(OSError):  # Windows lets few users make links
        link.symlink_to(target)


def confine_to(scratch: Path) -> None:
    """From now on, this process starts no program, and changes nothing outside `scratch`."""
    scratch = scratch.resolve()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in PROGRAMS and not _is_repair_search():
            raise Refused("no other program is started while a notebook is judged")
        places = (
            (0,) if event == "open" and arguments[2] & isolation.WRITING else CHANGES.get(event, ())
        )
        for path in (arguments[place] for place in places):
            if isinstance(path, int) or path == os.devnull:
                continue
            real = Path(os.fsdecode(path)).resolve()
            if not real.is_relative_to(scratch) and not (event == "os.mkdir" and real.exists()):
                raise Refused(f"{os.fsdecode(path)} is not changed while a notebook is judged")

    sys.addaudithook(audit)


def _is_repair_search() -> bool:
    """The checker tries its edits in a process of its own."""
    frames = traceback.walk_stack(None)
    return any(frame.f_globals is vars(isolation) for frame, _ in frames)
