"""Rules that put another value in a place, or add a step to one, or take a step away."""

import ast
import re
from difflib import get_close_matches

from labkit.exercises.repair.edit import Options, bracketed
from labkit.exercises.repair.survey import ARRAYS, NUMBERS, Site, Survey

FORMULAS: dict[str, float] = {
    "np.sqrt(_)": 3.5, "_ ** 2": 3.5, "-_": 4, "1 - _": 4.5, "abs(_)": 5, "np.log(_)": 4.5,
    "np.exp(_)": 6, "1 / _": 5.5, "2 * _": 5.5, "_ / 2": 5.5,
}  # fmt: skip
FORMS = {
    "_.copy()": 3, "np.array(_)": 3.5, "np.array(_, dtype=float)": 4, "np.sum(_)": 5,
    "np.mean(_)": 6, "sorted(_)": 5, "np.unique(_)": 5.5, "len(_)": 5.5, "_[0]": 6,
    "_[::-1]": 6, "_[:-1]": 6, "_[1:]": 6, "np.array(_, dtype=int)": 6,
}  # fmt: skip
FORMS_OF: dict[str, dict[str, float]] = {
    "vector": {"_[:, None]": 6, "range(len(_))": 5.5},
    "table": {
        "_.T": 4, "_.ravel()": 6, "_.sum(axis=0)": 6, "_.sum(axis=1)": 6, "_[:, :-1]": 6,
        "[list(row) for row in _]": 4.5,
    },
    "int": {"_ + 1": 3.5, "_ - 1": 3.5, "range(_)": 7},
    "float": {"int(_)": 6},
    "bool": {"not _": 4.5},
}  # fmt: skip


def indices(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Subscript(ast.Subscript(table, row), column):
            yield 4, f"{bracketed(table)}[{ast.unparse(column)}][{ast.unparse(row)}]"
    match site.node:
        case ast.Subscript(array, index):
            yield 5, f"{bracketed(array)}[:, {ast.unparse(index)}]"
            yield 5.5, f"{bracketed(array)}[:{ast.unparse(index)}]"
        case ast.Slice():
            yield from ((4, text) for text in (":", site.text.strip(":")) if text)
            yield 4.5, ":".join(site.text.split(":")[::-1])
    if site.kind in ARRAYS and isinstance(site.node, ast.Name | ast.Subscript):
        for name in survey.named("int"):
            yield from ((6, f"{site.text}[{name}]"), (7, f"{site.text}[:{name}]"))
        yield from ((6.5, f"{site.text}[{name}]") for name in survey.named("vector"))
    if site.kind in ("int", "vector") and not isinstance(site.node, ast.Constant):
        lookups = [*survey.named("vector"), *(f"np.unique({n})" for n in survey.parameters)]
        yield from ((6 + (site.kind != "int"), f"{name}[{site.text}]") for name in lookups)


def other_values(site: Site, survey: Survey) -> Options:
    """A value worked out in the wrong way altogether, where the right one is short."""
    match site.node:
        case ast.BinOp(position, _, ast.Constant(1)):  # a position taken for a label
            yield from ((5, f"{name}[{bracketed(position)}]") for name in survey.named("vector"))
        case ast.Tuple():
            yield from ((5.5, name) for name in survey.named("other"))
        case ast.Call() | ast.Subscript() if site.kind in NUMBERS:
            for array in survey.named(*ARRAYS):
                near = array in site.names
                yield from ((7 - 2 * near, f"{tool}({array})") for tool in survey.tools)
                entry = "{}[{}]" if survey.variables[array] == "vector" else "np.sum({}[{}])"
                yield from ((8 - 2.5 * near, entry.format(array, i)) for i in survey.named("int"))


def names(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Name) and site.text not in survey.variables:
        if site.kind == "unknown" and site.is_read:  # it is not defined
            known = [*survey.variables, *survey.tools, "np"]
            yield from ((1, name) for name in get_close_matches(site.text, known))
            yield from ((3.5, text) for text in [*known, *survey.sizes, f"np.{site.text}"])
        elif not site.is_called and site.kind != "other":  # it is the notebook's
            yield from ((2, name) for name in survey.variables)
    elif isinstance(site.node, ast.Name):
        own = survey.variables[site.text]
        for name, kind in survey.variables.items():
            akin = {kind, own} in ({*ARRAYS}, {*NUMBERS})
            if kind == own or akin or site.statement is not site.parent:
                yield (4 if kind == own else 6 if akin else 8) + (not site.is_read), name
    elif site.kind in ARRAYS + NUMBERS:
        constant = isinstance(site.node, ast.Constant)
        for name in survey.named(*NUMBERS) if constant else survey.named(site.kind):
            yield 5 if constant and name in survey.parameters else 6, name
    if site.statement is site.parent and site.is_read:  # the same slip, twice in a line
        used = sorted(survey.variables.keys() & site.names)
        for old in used:
            for new in survey.named(survey.variables[old]):
                pattern = rf"(?<!\.)\b({old}|{new})\b"
                if site.names.count(old) > 1:
                    yield 5, re.sub(pattern, new, site.text)
                if new in used:
                    other = {old: new, new: old}
                    yield 5, re.sub(pattern, lambda word, o=other: o[word[0]], site.text)  # type: ignore[misc]
    if site.is_read and not isinstance(site.node, ast.Constant):
        yield from ((7, text) for text, kind in survey.phrases.items() if kind == site.kind)


def extra_steps(site: Site, _: Survey) -> Options:
    match site.node:
        case ast.BinOp(left, _, right):
            yield 2.5 if ast.unparse(right) == "1" else 4, ast.unparse(left)
            yield 4.5, ast.unparse(right)
        case ast.BoolOp(_, values):
            yield from ((4.5, ast.unparse(value)) for value in values)
        case ast.UnaryOp(_, inner) | ast.Attribute(inner, "T"):
            yield 3.5, ast.unparse(inner)
        case ast.Call(_, [inner, *_]) | ast.Call(ast.Attribute(inner)) | ast.Subscript(inner):
            yield 4, ast.unparse(inner)


def missing_steps(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Constant) or isinstance(site.parent, ast.Expr):
        return
    # Neither an array that is being indexed nor a position is a quantity to do sums on.
    counts = isinstance(site.parent, ast.Subscript | ast.Slice) or "range(" in site.text
    if isinstance(site.parent, ast.Call) and ast.unparse(site.parent.func) in (
        "len",
        "range",
        "zip",
        "enumerate",
    ):
        counts = True
    counts |= isinstance(site.parent, ast.Attribute) and site.parent.attr in ("shape", "append")
    # A step is mostly missing from a whole value, and seldom from deep inside one.
    appended = isinstance(site.statement, ast.Expr) and site.statement.value is site.parent
    depth = 0 if appended or isinstance(site.parent, ast.stmt | ast.Tuple) else 1
    # What is returned can be mended as it leaves, but the slip is where it was made.
    depth += isinstance(site.statement, ast.Return) and site.kind in ARRAYS
    forms = dict(FORMS_OF.get(site.kind, {}))
    if site.kind in ARRAYS:
        forms |= FORMS
    if site.kind in ARRAYS and counts:
        forms = {form: cost + 2 for form, cost in forms.items() if "float" in form or ".T" in form}
    if site.kind in ARRAYS + NUMBERS and not counts and not isinstance(site.parent, ast.For):
        extra = depth + 2 * (site.kind == "int")
        formulas = dict(FORMULAS)
        formulas |= {f"_ / {size}": 4 for size in survey.sizes}
        formulas |= {f"_ * {size}": 7 for size in survey.sizes}
        values = survey.named(*NUMBERS, *([] if site.kind in NUMBERS else ["vector"]))
        for name in values:
            is_counter = survey.variables[name] == "int" and name not in survey.parameters
            formulas |= {f"_ {sign} {name}": 6.5 + is_counter for sign in "*+-"}
            formulas[f"_ / {name}"] = 5.5
        for text, kind in survey.phrases.items():
            if kind in NUMBERS or site.kind in ARRAYS:
                formulas |= {f"_ {sign} ({text})": 7 + (sign != "*") for sign in "*/+-"}
        yield from ((3.5 + extra, f"{tool}({site.text})") for tool in survey.tools)
        forms = {form: cost + extra for form, cost in formulas.items()} | forms
    for form, cost in forms.items():
        yield cost, form.replace("_", f"({site.text})", 1)
    match site.node:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) if site.kind == "table":
            yield 2, f"[list({ast.unparse(row)}) for _ in range({ast.unparse(count)})]"
    if isinstance(site.parent, ast.Return) and not isinstance(site.node, ast.Tuple):
        yield from ((5, f"{site.text}, {name}") for name in ["None", *survey.variables])
