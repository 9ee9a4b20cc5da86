"""`labkit course`: the labs as an nbgrader course."""

from importlib.util import find_spec
from pathlib import Path

from labkit.course.copies import write_copies
from labkit.course.files import write_whole
from labkit.worked import Lab

CONFIG_FILE = "nbgrader_config.py"
CONFIG = """\
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "labkit"
# Some cells train on all of MNIST, which a busy server may not do in nbgrader's 30 seconds.
c.Execute.timeout = 600

"""
CONFIG_HOOK = """\
# labkit rebuilds each submission on the released text, and marks it as `labkit grade` does.
from labkit.course.nbgrader_steps import add_steps  # noqa: E402

add_steps(c)
"""


def place_of(lab: Lab) -> Path:
    return Path("source", f"lab{lab.number}", lab.path.name)


def is_course(folder: Path) -> bool:
    return (folder / CONFIG_FILE).is_file() and (folder / "source").is_dir()


def is_hooked(course: Path) -> bool:
    return b"labkit.course.nbgrader_steps" in (course / CONFIG_FILE).read_bytes()


def lay_out_course(folder: Path, *, assignments: bool = True) -> str:
    """Write whatever `folder` lacks, one of nbgrader's assignments per lab, and say how much."""
    summary = write_copies(folder, solved=True, assignments=assignments, place=place_of)
    write_whole(folder / CONFIG_FILE, CONFIG + CONFIG_HOOK, replace=False)
    return summary


def next_step() -> str:
    install = "" if find_spec("nbgrader") else "install nbgrader (labkit's `grading` extra) and "
    return f"Next, {install}in that folder run: nbgrader generate_assignment lab01"
