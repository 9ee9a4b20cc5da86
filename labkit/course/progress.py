"""`labkit progress`: a line per lab on how a learner's exercises stand."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from labkit.worked import Lab, labs

# The checker stops ordinary endless loops itself. This is for those that it cannot.
SECONDS_PER_LAB = 120


def report(folder: Path) -> Iterator[str]:
    if not any((folder / lab.path.name).exists() for lab in labs()):
        raise FileNotFoundError(f"{folder} holds none of the labs. `labkit start` writes them.")
    width = max(len(lab.path.stem) for lab in labs())
    for lab in labs():
        yield f"{lab.path.stem:{width}}  {_summary(lab, folder / lab.path.name)}"


def _summary(lab: Lab, path: Path) -> str:
    if not path.exists():
        return "missing: `labkit start` writes it again"
    if not lab.solutions:
        return "has no exercises"
    try:
        statuses = _statuses(path)
    except subprocess.TimeoutExpired:
        return f"could not be checked: it was still running after {SECONDS_PER_LAB} seconds"
    except subprocess.CalledProcessError as error:
        cause = error.stderr.strip().splitlines() or ["its code stopped Python"]
        return f"could not be checked: {cause[-1]}"
    passed, wrong, waiting = (
        [name for name in statuses if statuses[name] == status]
        for status in ("passed", "wrong", "not attempted")
    )
    parts = [f"{len(passed)} of {len(statuses)} passed"]
    if wrong:
        parts.append(f"wrong: {', '.join(wrong)}")
    if waiting:
        parts.append(f"not attempted: {', '.join(waiting) if passed or wrong else 'all'}")
    return "; ".join(parts)


def _statuses(path: Path) -> dict[str, str]:
    """Check a notebook in another process and folder, so that it can harm neither of ours."""
    with TemporaryDirectory() as scratch:
        verdicts = Path(scratch, "verdicts.json")
        command = [sys.executable, "-B", "-m", "labkit.course.saved_work", path.resolve(), verdicts]
        subprocess.run(
            list(map(str, command)),
            cwd=scratch,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS_PER_LAB,
            check=True,
        )
        if not verdicts.exists():
            raise subprocess.CalledProcessError(0, "check", stderr="")
        return json.loads(verdicts.read_text())
