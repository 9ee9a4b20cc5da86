"""Edits within a line. Each rule gives the cost and the text of what might stand in a place."""

import ast
import re
from collections.abc import Iterator
from functools import partial

from labkit.exercises.repair import swaps, values
from labkit.exercises.repair.edit import Change, Edit, applied, expression
from labkit.exercises.repair.survey import Site, Survey

RULES = {
    swaps.operators: "Is each operator on this line the right one, and the right way round?",
    swaps.tests: "Does the test on this line pick out exactly the cases that you mean?",
    swaps.brackets: "Is this line worked out in the order that you mean? Look at its brackets.",
    swaps.numbers: "Look at the numbers and sizes on this line: is each the one that you need?",
    swaps.functions: "Does this line call the right function?",
    swaps.arguments: "Look at the arguments of the calls on this line.",
    swaps.order: "Are the things on this line in the right order?",
    values.indices: "Does this line pick out the right entries? Mind positions against values.",
    values.other_values: "Is each value on this line the one that the task means?",
    values.names: "Does this line use the right variable in every place?",
    values.extra_steps: "Does this line do a step too many?",
    values.missing_steps: "Is a step missing from this line?",
}


def expression_edits(survey: Survey) -> Iterator[Edit]:
    unread = {name for name in survey.variables if not survey.reads[name]}
    for site in survey.sites:
        seen, read = {site.text, _container(site)}, site.is_read
        only_here = {n for n in survey.variables if survey.reads[n] == site.names.count(n) > 0}
        for rule, question in RULES.items() if read else [(values.names, RULES[values.names])]:
            for cost, text in rule(site, survey):
                if text not in seen:
                    seen.add(text)
                    cost += _waste(text, only_here, unread) if read else 0
                    make, advice = partial(_put, site, text), partial(_advice, site, text)
                    yield Edit(cost, site.node.lineno, question, advice, make)


def _container(site: Site) -> str | None:
    """The list that this value goes into. Put inside itself, it would make NumPy hang."""
    match site.parent:
        case ast.Call(ast.Attribute(ast.Name(name))) | ast.Assign([ast.Subscript(ast.Name(name))]):
            return name
    return None


def _put(site: Site, text: str) -> list[Change]:
    node = expression(text, site.node.lineno)
    if not site.is_read:
        node.ctx = ast.Store()  # type: ignore[attr-defined]
    return [(site.slot, node)]


def _advice(site: Site, text: str) -> str:
    tidied = ast.unparse(expression(text, 1))
    if isinstance(site.parent, ast.expr) and len(site.text) < 12:  # too short to find by itself
        with applied(_put(site, text)):
            tidied = ast.unparse(site.parent)
        return f"try `{tidied}` in place of `{ast.unparse(site.parent)}`"
    return f"try `{tidied}` in place of `{site.text}`"


def _waste(text: str, read_only_here: set[str], unread: set[str]) -> float:
    """People seldom make a variable that they do not use, so an edit should leave none."""
    words = set(re.findall(r"\w+", text)) if read_only_here or unread else set()
    return 1.5 * bool(read_only_here - words) - 3 * bool(unread & words)
