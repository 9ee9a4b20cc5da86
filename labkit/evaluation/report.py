"""A comparison as lines of text, for the terminal."""

from collections.abc import Iterator
from decimal import Decimal

import pandas as pd

from labkit.evaluation.catalogue import BASELINE, NETWORK, has_tensorflow
from labkit.evaluation.problem import Problem
from labkit.evaluation.scoring import summarise, tested_rows
from labkit.wording import counted

_MOST_CLASSES_SHOWN = 30


def left_out_notes(left_out: dict[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(left_out.values()):
        names = [name for name in left_out if left_out[name] == reason]
        if names == [NETWORK] and not has_tensorflow():
            yield f"Did not train {NETWORK}: it needs TensorFlow, which is not installed."
        else:
            yield f"Did not train {', '.join(names)}: {reason}. To insist, pass model={names[0]!r}."


def score_lines(problem: Problem, scores: pd.DataFrame) -> Iterator[str]:
    repeats, tested = scores["seed"].nunique(), len(scores["rows"].iloc[0])
    splits = counted(repeats, "random split") + (" by class" if problem.has_classes else "")
    key = " Test scores, as mean ± standard deviation:" if repeats > 1 else ""
    yield f"{splits}, with {len(problem.y) - tested:,} rows to train and {tested:,} to test.{key}"
    yield ""
    yield from _score_table(summarise(scores))
    yield ""
    guess = "commonest class" if problem.has_classes else "mean"
    yield f"The baseline always answers with the training rows' {guess}."
    if problem.has_classes:
        yield "Balanced accuracy is the mean of the classes' own accuracies."
    for name in scores.loc[~scores["converged"], "model"].unique():
        yield f"{name} had not converged when it stopped, so it might do better."
    models = [name for name in scores["model"].unique() if name != BASELINE]
    if problem.has_classes and len(models) == 1:
        yield ""
        yield from _confusion(tested_rows(problem, scores, models[0]), repeats)


def _score_table(summary: pd.DataFrame) -> Iterator[str]:
    measures = list(summary.columns.unique(0))
    rows = [["model", *measures]]
    for name, row in summary.iterrows():
        cells = [" ± ".join(map(_format(m, summary).format, row[m].dropna())) for m in measures]
        rows.append([str(name), *cells])
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        yield "   ".join(map(str.ljust, row, widths)).rstrip()


def _format(measure: str, summary: pd.DataFrame) -> str:
    if measure != "MSE":
        return "{:.1%}" if measure.endswith("accuracy") else "{:z.3f}"
    # Five figures of the baseline's error, and as many decimals for every model.
    power = Decimal(summary.loc[BASELINE, (measure, "mean")]).adjusted()
    return f"{{:,.{max(0, 4 - power)}f}}" if abs(power) < 12 else "{:.3e}"


def _confusion(tested: pd.DataFrame, repeats: int) -> Iterator[str]:
    classes = sorted(tested["truth"].unique())
    over = f", summed over the {repeats} splits" * (repeats > 1)
    if len(classes) > _MOST_CLASSES_SHOWN:
        yield f"The commonest confusions{over}:"
        wrong = tested[tested["truth"] != tested["predicted"]].value_counts().head(10)
        for (truth, predicted), count in wrong.items():
            yield f"{count:>6}  {truth} taken for {predicted}"
        return
    matrix = pd.crosstab(tested["truth"], tested["predicted"]).reindex(
        columns=classes, fill_value=0
    )
    if sum(len(str(name)) + 2 for name in classes) > 90:  # names are too wide to head the columns
        matrix.index = [f"{number:>2} {name}" for number, name in enumerate(classes, 1)]
        matrix.columns = range(1, len(classes) + 1)
    yield f"Confusion matrix{over} (rows: true class; columns: predicted class):"
    yield from matrix.rename_axis(index=None, columns=None).to_string().splitlines()
