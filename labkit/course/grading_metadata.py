"""nbgrader's cell metadata, worked out from what the cells say."""

from nbformat import NotebookNode

from labkit.worked import answer_number, exercise_name

POINTS_PER_EXERCISE, POINTS_PER_ANSWER = 2, 1


def add_grading_metadata(notebook: NotebookNode) -> None:
    """Mark each exercise, the check that follows it, and each written answer."""
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None]):
        if cell.cell_type == "markdown" and (number := answer_number(cell.source)):
            _mark(cell, f"answer-{number.replace('.', '-')}", POINTS_PER_ANSWER, solution=True)
        elif cell.cell_type == "code" and (name := exercise_name(cell.source)):
            if following is None or following.source != f"check({name})":
                raise ValueError(f"The cell after the exercise {name} must be: check({name})")
            _mark(cell, name, None, solution=True)
            _mark(following, f"check-{name}", POINTS_PER_EXERCISE, solution=False)


def _mark(cell: NotebookNode, grade_id: str, points: int | None, *, solution: bool) -> None:
    metadata = {
        "schema_version": 3,
        "grade_id": grade_id,
        "solution": solution,
        "grade": points is not None,
        "locked": not solution,
        "task": False,
    }
    if points is not None:  # an author's own choice of points stays
        metadata["points"] = cell.metadata.get("nbgrader", {}).get("points", points)
    cell.metadata["nbgrader"] = metadata
