"""Where the bundled data and the worked notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
CHECKS = NOTEBOOKS / "checks"


def course_title() -> str:
    """What the site, the lecture view and the graders' pages call the course."""
    return (NOTEBOOKS / "title.txt").read_text(encoding="utf-8-sig").strip()
