"""`labkit course`: the labs as an nbgrader course."""

from importlib.util import find_spec
from pathlib import Path

from labkit.course.copies import write_copies

CONFIG = """\
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "labkit"
# Some cells train on all of MNIST, which a busy server may not do in nbgrader's 30 seconds.
c.Execute.timeout = 600
"""


def lay_out_course(folder: Path) -> str:
    """Write whatever `folder` lacks, an assignment per lab, and say what to do next."""
    summary = write_copies(folder, solved=True, name="source/lab{number}/{file}")
    if not (config := folder / "nbgrader_config.py").exists():
        config.write_text(CONFIG)
    install = "" if find_spec("nbgrader") else "install nbgrader (labkit's `grading` extra) and "
    return f"{summary}\nNext, {install}in that folder run: nbgrader generate_assignment lab01"
