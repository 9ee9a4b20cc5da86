"""Edits to whole lines: moving, deleting, rewriting and adding them."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from labkit.exercises.inspecting import names_read
from labkit.exercises.repair.edit import Change, Edit, statement
from labkit.exercises.repair.survey import ARRAYS, NUMBERS, Survey
from labkit.exercises.repair.swaps import CONFUSED, SIGNS

LOOP = ast.For | ast.While
MISPLACED = "Is this line in the right place? Think about when it should run, and how often."
UPDATE = "Does this line keep what it should, and replace what it should?"
FLOW = "Does the function go on from this line in the way that you mean?"
MISSING = "Is something left undone after this line?"


@dataclass(eq=False)
class Block:
    """The statements under a `def`, a loop, an `if` or an `else`."""

    owner: Any
    field: str
    outer: "Block | None"

    @property
    def body(self) -> list[Any]:
        return getattr(self.owner, self.field)

    @property
    def path(self) -> list[ast.stmt]:
        return [*self.outer.path, self.owner] if self.outer else []

    def set(self, body: list[Any]) -> Change:
        filler = [statement("pass", self.owner.lineno)] if self.field == "body" else []
        return (self.owner, self.field), body or filler

    def splice(self, place: int, taken: int, *new: Any) -> Change:
        return self.set([*self.body[:place], *new, *self.body[place + taken :]])

    def line_before(self, place: int) -> int:
        return self.body[place - 1].end_lineno if place else self.owner.lineno


def statement_edits(survey: Survey) -> Iterator[Edit]:
    blocks = list(_blocks(Block(survey.tree, "body", None)))
    for block in blocks:
        yield from _additions(block, survey)
        for place, node in enumerate(block.body):
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                yield from _moves(block, place, blocks)
                yield from _branches(block, place)
                for cost, question, text in _rewrites(node, survey):
                    yield _text_edit(cost, node.lineno, question, block, place, 1, text)


def _blocks(block: Block) -> Iterator[Block]:
    yield block
    for node in block.body:
        for field in ("body", "orelse"):
            if getattr(node, field, None):
                yield from _blocks(Block(node, field, block))


def _edit(cost: float, line: int, question: str, advice: str, *changes: Change) -> Edit:
    return Edit(cost, line, question, lambda: advice, lambda: changes)


def _text_edit(
    cost: float, line: int, question: str, block: Block, place: int, taken: int, text: str
) -> Edit:
    before, after = block.body[:place], block.body[place + taken :]
    advice = f"try `{text}`" if taken else f"add `{text}` {_where(block, place)}"
    return Edit(
        cost,
        line,
        question,
        lambda: advice,
        lambda: [block.set([*before, statement(text, line), *after])],
    )


def _where(block: Block, place: int) -> str:
    inside = f"inside the block that line {block.owner.lineno} opens"
    if block.field == "orelse":
        inside = f"in the `else` of line {block.owner.lineno}"
    if not block.outer:
        inside = "outside every loop and `if`"
    return f"after line {block.line_before(place)}, {inside}" if place else f"first, {inside}"


def _moves(block: Block, place: int, blocks: list[Block]) -> Iterator[Edit]:
    node, rest = block.body[place], block.splice(place, 1)
    is_start = isinstance(node, ast.Assign) and not names_read(node) - {"np", "len", "float"}
    uses = names_read(node)
    for target in blocks:
        if node in target.path:
            continue
        others = [each for each in target.body if each is not node]
        steps = len(set(block.path) ^ set(target.path))
        for new in range(len(others) + 1):
            if target is block and new == place:
                continue
            before, after = others[:new], others[new:]
            # Only its indentation changes.
            outward = target is block.outer and before[-1:] == [block.owner]
            inward = block.body[place - 1 : place] == target.path[-1:] and not after
            at_a_loop = (not before and isinstance(target.owner, LOOP)) or (
                after and isinstance(after[0], LOOP)
            )
            if (outward and node is block.body[-1]) or (inward and steps == 1):
                cost = 1.5 if outward else 2.5
            elif target is block:
                cost = 4 if abs(new - place) == 1 else 6
            elif at_a_loop and isinstance(node, ast.Assign):
                cost = 1 + steps + (0 if is_start else 1)
            else:
                cost = 4.5 + steps + (not uses)
            if cost <= 7:
                where = _where(target, new + (target is block and new > place))
                advice = f"move it so that it stands {where}"
                change = target.set([*before, node, *after])
                yield _edit(cost, node.lineno, MISPLACED, advice, rest, change)
    tail, outer = block.body[place:], block.outer
    if outer and place and len(tail) > 1:
        spot = outer.body.index(block.owner) + 1
        changes = block.set(block.body[:place]), outer.splice(spot, 0, *tail)
        yield _edit(
            4, node.lineno, MISPLACED, "indent it, and the rest of its block, less", *changes
        )
    if place and getattr(block.body[place - 1], "body", None):
        above = Block(block.body[place - 1], "body", block)
        for count in range(2, len(tail) + 1):
            changes = block.splice(place, count), above.set([*above.body, *tail[:count]])
            advice = f"indent it more, down to line {tail[count - 1].end_lineno}"
            yield _edit(4.5, node.lineno, MISPLACED, advice, *changes)


def _branches(block: Block, place: int) -> Iterator[Edit]:
    node, line = block.body[place], block.body[place].lineno
    cost = 6 if hasattr(node, "body") else 3.5
    yield _edit(cost, line, "Is this line needed?", "delete it", block.splice(place, 1))
    if isinstance(node, ast.If):
        advice = "drop this test, and keep what is under it"
        yield _edit(5, line, FLOW, advice, block.splice(place, 1, *node.body))
        if not node.orelse:
            loop = ast.copy_location(ast.While(node.test, node.body, []), node)
            yield _edit(4.5, line, FLOW, "try `while` for `if`", block.splice(place, 1, loop))
            yield from _other_cases(node)
        if len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
            alone = copy(node)
            alone.orelse = []
            change = block.splice(place, 1, alone, *node.orelse)
            yield _edit(3.5, node.orelse[0].lineno, FLOW, "try `if` for `elif`", change)
    last = block.body[place - 1] if place else None
    while isinstance(last, ast.If) and len(last.orelse) == 1:
        last = last.orelse[0]
    if isinstance(last, ast.If) and not last.orelse:
        advice = "try `elif` for `if`" if isinstance(node, ast.If) else "put it under an `else:`"
        question = "Should this line run even when the test before it was true?"
        yield _edit(3, line, question, advice, block.splice(place, 1), ((last, "orelse"), [node]))


def _other_cases(node: ast.If) -> Iterator[Edit]:
    """An `else` that does what the `if` does, with the other value."""
    last = ast.unparse(node.body[-1])
    for old, new in [("1", "0"), ("0", "1"), ("True", "False"), ("False", "True")]:
        if (text := re.sub(rf"\b{old}\b(?=\)?$)", new, last)) != last and "\n" not in last:
            question = "What should happen when the test on this line is false?"
            change = (node, "orelse"), [statement(text, node.lineno)]
            yield _edit(4, node.lineno, question, f"add `else: {text}`", change)


def _rewrites(node: ast.stmt, survey: Survey) -> Iterator[tuple[float, str, str]]:
    if node.lineno not in survey.reached:
        return
    code = ast.unparse
    match node:
        case ast.Assign([target], value):
            plain = code(value).removeprefix("+")
            # A total that starts at 0 and is then set anew was surely meant to grow.
            restarts = re.search(rf"\b{re.escape(code(target))} = 0\b", survey.text) and names_read(
                value
            )
            cost = 0.5 if restarts and code(target) not in names_read(value) else 3.5
            yield cost, UPDATE, f"{code(target)} += {plain}"
            yield cost + 3, UPDATE, f"{code(target)} -= {plain}"
            if isinstance(value, ast.Name | ast.Subscript):
                yield 2.4, UPDATE, f"{code(value)} = {code(target)}"
            if isinstance(value, ast.Call):
                yield 4, UPDATE, code(value)
            for array in survey.named(*ARRAYS):
                yield 6, UPDATE, f"{array}.append({code(value)})"
        case ast.AugAssign(target, op, value) if type(op) in SIGNS:
            sign = SIGNS[type(op)]
            yield 3, UPDATE, f"{code(target)} = {code(value)}"
            yield 3, UPDATE, f"{code(target)} = {code(target)} {sign} ({code(value)})"
            for rank, other in enumerate(CONFUSED[sign].split(",")):
                yield (
                    3 + rank,
                    "Are the signs and operators on this line right?",
                    f"{code(target)} {other}= {code(value)}",
                )
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
            yield 3, FLOW, f"return {code(value)}"
        case ast.Expr(value):
            yield 3, FLOW, f"return {code(value)}"
            for name in survey.variables:
                cost = 3 if name in names_read(value) else 5
                yield cost, "What becomes of the result of this line?", f"{name} = {code(value)}"
            if isinstance(value, ast.Compare):
                yield 1, UPDATE, code(value).replace("==", "=", 1)
        case ast.Return(ast.Call(ast.Name(name)) as value) if name.endswith("Error"):
            yield 1, FLOW, f"raise {code(value)}"
        case ast.Break() | ast.Continue():
            yield 2.5, FLOW, "continue" if isinstance(node, ast.Break) else "break"
    if isinstance(node, ast.Assign | ast.AugAssign):
        for site in survey.sites:
            if site.statement is node and isinstance(site.parent, ast.BinOp):
                divides = isinstance(site.parent.op, ast.Div) and site.parent.right is site.node
                if divides:
                    yield (
                        4.5,
                        "Should this line run for every input?",
                        f"if {site.text} != 0: {code(node)}",
                    )
            elif site.statement is node and site.kind in ARRAYS and isinstance(site.node, ast.Name):
                yield (
                    6.5,
                    "Should this line run for every input?",
                    f"if len({site.text}): {code(node)}",
                )


def _additions(block: Block, survey: Survey) -> Iterator[Edit]:
    for cost, place, text in _missing_lines(block, survey):
        yield _text_edit(cost, block.line_before(place), MISSING, block, place, 0, text)


def _missing_lines(block: Block, survey: Survey) -> Iterator[tuple[float, int, str]]:
    owner, end, kinds = block.owner, len(block.body), survey.variables
    if not block.outer:
        if not isinstance(block.body[-1], ast.Return):
            results = [*kinds, *(", ".join(pair) for pair in permutations(kinds, 2))]
            yield from ((2 + 3 * ("," in text), end, f"return {text}") for text in results)
        start = int(ast.get_docstring(owner) is not None)
        for name in set(survey.parameters) & set(survey.named(*ARRAYS)):
            yield 6, start, f"{name} = np.array({name}, dtype=float)"
    if owner.lineno not in survey.reached and block.outer:
        return
    stored = {
        n.id for n in ast.walk(owner) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    for name in sorted(stored - kinds.keys()):  # it is used before it has a value
        for place in range(end):
            if re.search(rf"\b{name}\b", ast.unparse(block.body[place])):
                yield from ((3, place, f"{name} = {start}") for start in ("0", "[]", "None"))
                break
    if not block.outer:
        return
    match owner:
        case ast.If(test) | ast.While(test):  # the best so far, or the one before, is kept
            for compared in ast.walk(test):
                if isinstance(compared, ast.Compare):
                    sides = map(ast.unparse, [compared.left, compared.comparators[0]])
                    yield from (
                        (2.5, 0, f"{a} = {b}") for a, b in permutations(sides) if a in kinds
                    )
            if isinstance(owner, ast.If):
                yield from ((5.5, end, word) for word in ("break", "continue"))
    yield from (
        (4.5 if isinstance(owner, ast.While) else 5.5, end, f"{n} += 1")
        for n in survey.named("int")
    )
    for a, b in permutations(kinds, 2):
        if kinds[a] == kinds[b] or {kinds[a], kinds[b]} == {*NUMBERS}:
            yield 6.5 - 2 * (not survey.reads[b]), end, f"{a} = {b}"
        elif kinds[a] in ARRAYS and kinds[b] != "table" and a not in survey.parameters:
            yield 7 - 2 * (not survey.reads[b]), end, f"{a}.append({b})"
    for place, node in enumerate(block.body):
        match node:
            case ast.Assign([ast.Subscript() as target], value):  # the other half of a table
                mirror = re.sub(r"\[(\w+)(\]\[|, )(\w+)\]", r"[\3\2\1]", ast.unparse(target))
                yield 5, place + 1, f"{mirror} = {ast.unparse(value)}"
