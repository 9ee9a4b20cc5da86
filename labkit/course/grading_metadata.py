"""The cell metadata that checking and nbgrader need, worked out from what the cells say."""

from nbformat import NotebookNode

from labkit.worked import answer_number, checked_name, checksum, exercise_name, is_part, rubric_in

POINTS_PER_EXERCISE, POINTS_PER_ANSWER = 2, 1


def add_grading_metadata(notebook: NotebookNode) -> None:
    """Mark each solution, the check that follows it, and each written answer."""
    cells = notebook.cells
    for before, cell, after in zip([None, *cells], cells, [*cells[1:], None]):
        if cell.cell_type == "markdown" and (number := answer_number(cell.source)):
            # An assignment's conclusion is worth a point for each point of its rubric.
            points = len(rubric_in(before.source if before else "")) or POINTS_PER_ANSWER
            _mark(cell, f"answer-{number.replace('.', '-')}", points, solution=True)
        elif cell.cell_type == "code" and (is_part(cell.source) or exercise_name(cell.source)):
            name = checked_name(after.source) if after else None
            if not after or not name or exercise_name(cell.source) not in (name, None):
                wanted = exercise_name(cell.source) or '"name"'
                raise ValueError(f"The cell after this one must be check({wanted}):\n{cell.source}")
            cell.metadata["labkit"] = {"checksum": checksum(cell.source)}
            _mark(cell, name, None, solution=True)
            _mark(after, f"check-{name}", POINTS_PER_EXERCISE, solution=False)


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
