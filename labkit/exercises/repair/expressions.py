"""Edits within a line. Each rule gives the cost and the text of what might stand in a place."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from itertools import combinations, permutations

from labkit.exercises.repair.edit import Change, Edit, applied, expression
from labkit.exercises.repair.survey import ARRAYS, NUMBERS, Site, Survey

Options = Iterator[tuple[float, str]]

SIGNS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
# What a sign may have been written in place of, the likeliest first.
CONFUSED = {
    "+": "-,*", "-": "+,/", "*": "/,+,@", "/": "*,//,-", "//": "/,%", "%": "//", "**": "*",
    "@": "*", "^": "**", "&": "|", "|": "&", "and": "or", "or": "and", "in": "not in",
    "<": "<=,>,>=,!=", "<=": "<,>=,>,==", ">": ">=,<,<=,!=", ">=": ">,<=,<,==",
    "==": "!=,<=,>=", "!=": "==,<,>", "not in": "in", "is": "is not,==", "is not": "is",
}  # fmt: skip
RELATED = [
    family.split()
    for family in (
        "min max sum", "min argmin", "max argmax", "argmin argmax", "sum mean", "sum prod",
        "mean median", "len sum", "zeros ones", "zeros_like ones_like", "empty zeros", "std var",
        "log log2 log10 exp", "sqrt square abs", "append extend", "sort argsort", "any all",
        "minimum maximum", "hstack vstack column_stack", "dot outer multiply", "int round float",
        "floor ceil", "asarray array", "sum cumsum", "pop remove", "size ndim", "set sorted",
    )
]  # fmt: skip
REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "norm", "any", "all"}
KEYWORDS = {
    "axis=0": REDUCTIONS | {"delete", "concatenate", "append", "insert", "sort"},
    "axis=1": REDUCTIONS | {"delete", "concatenate", "append", "insert", "sort", "argsort"},
    "keepdims=True": REDUCTIONS,
    "ddof=1": {"std", "var"},
    "dtype=int": {"zeros", "ones", "empty", "array", "full"},
    "dtype=float": {"zeros_like", "empty_like", "array", "full"},
    "kind='stable'": {"argsort"},
    "reverse=True": {"sort", "sorted"},
}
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


def expression_edits(survey: Survey) -> Iterator[Edit]:
    unread = {name for name in survey.variables if not survey.reads[name]}
    for site in survey.sites:
        seen, read = {site.text, _container(site)}, _is_read(site)
        only_here = {n for n in survey.variables if survey.reads[n] == site.names.count(n) > 0}
        for rule, question in RULES.items() if read else [(_names, RULES[_names])]:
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
    if not _is_read(site):
        node.ctx = ast.Store()  # type: ignore[attr-defined]
    return [(site.slot, node)]


def _is_read(site: Site) -> bool:
    return not isinstance(getattr(site.node, "ctx", None), ast.Store)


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


def _code(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"


def _is_called(site: Site) -> bool:
    return isinstance(site.parent, ast.Call) and site.parent.func is site.node


def _operators(site: Site, _: Survey) -> Options:
    match site.node:
        case ast.BinOp(left, op, right) if type(op) in SIGNS:
            sign, sides = SIGNS[type(op)], [left, right]
            if sign == "*" and ast.unparse(right) == "2":
                yield 2.5, f"{_code(left)} ** 2"
            if sign in ("-", "/", "@"):
                yield 3, f"{_code(right)} {sign} {_code(left)}"
        case ast.BoolOp(op, values):
            sign, sides = SIGNS[type(op)], values
        case _:
            return
    for rank, other in enumerate(CONFUSED[sign].split(",")):
        yield 3 + 1.5 * rank, f" {other} ".join(map(_code, sides))


def _tests(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Compare(left, [op], [right]):
            for rank, other in enumerate(CONFUSED[SIGNS[type(op)]].split(",")):
                yield 2 + rank, f"{_code(left)} {other} {_code(right)}"
    if getattr(site.parent, "test", None) is site.node:
        counters = [name for name in survey.named("int") if name not in survey.parameters]
        for a, b in combinations(counters, 2):
            yield 6, f"{a} != {b} and ({site.text})"
            yield from ((6.5, f"{a} {sign} {b}") for sign in ("==", "!=", "<"))
        for a in counters:
            yield from ((7, f"{a} not in {b} and ({site.text})") for b in survey.named("vector"))
        if isinstance(site.node, ast.Name | ast.UnaryOp):  # 0 and None are both false
            yield from ((4, f"{site.names[0]} {sign} None") for sign in ("is", "is not"))


def _brackets(site: Site, _: Survey) -> Options:
    def sign(op: ast.operator) -> str:
        return SIGNS.get(type(op), "+")

    match site.node:
        case ast.BinOp(left, op, right):
            a, b, outer = _code(left), _code(right), sign(op)
            match left:
                case ast.BinOp(x, inner, y):
                    yield 3.5, f"{_code(x)} {sign(inner)} ({_code(y)} {outer} {b})"
                case ast.UnaryOp(ast.USub(), x):
                    yield 3.5, f"-({_code(x)} {outer} {b})"
                case ast.Call(_, [x, *_]) | ast.Call(ast.Attribute(x), []):
                    yield 4, _with(left, x, f"({_code(x)} {outer} {b})")
            match right:
                case ast.BinOp(x, inner, y):
                    yield 3.5, f"({a} {outer} {_code(x)}) {sign(inner)} {_code(y)}"
                case ast.Call(_, [x, *_]):
                    yield 4, _with(right, x, f"{a} {outer} {_code(x)}")
            match left, right:
                case ast.BinOp(x, ast.Pow(), power), ast.BinOp(y, ast.Pow()):
                    yield 4, f"({_code(x)} {outer} {_code(y)}) ** {_code(power)}"
        case ast.Call(_, [ast.BinOp(x, op, y) as inside, *_]):
            yield 4.5, f"{_with(site.node, inside, _code(x))} {sign(op)} {_code(y)}"
            yield 5, f"{_code(x)} {sign(op)} {_with(site.node, inside, _code(y))}"


def _with(whole: ast.AST, part: ast.AST, text: str) -> str:
    before, _, after = ast.unparse(whole).rpartition(ast.unparse(part))
    return before + text + after


def _numbers(site: Site, survey: Survey) -> Options:
    starts = isinstance(site.parent, ast.Assign)
    match site.node:
        case ast.Constant(bool() as value):
            yield 3.5, str(not value)
        case ast.Constant(int() | float() as value) | ast.UnaryOp(
            ast.USub(), ast.Constant(int() | float() as value)
        ):
            value = -value if isinstance(site.node, ast.UnaryOp) else value
            yield from ((2.5 if v in (0, 1) else 4, str(v)) for v in (value - 1, value + 1, 0))
            yield from ((4.5, text) for text in [*survey.constants, "-1", "1"])
            yield from ((3 if starts else 7, text) for text in ("np.inf", "-np.inf"))
            yield from ((5, text) for text in ("np.nan", "None", f"{value:.1f}"))
        case ast.Attribute(attr="inf"):
            yield from ((3.5, "-np.inf"), (5, "0"))
    if site.kind == "int" and re.search(r"^\d|len\(|shape|size", site.text):
        yield from ((4.5, size) for size in survey.sizes)


def _functions(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Attribute(attr=name) | ast.Name(name) if name not in survey.variables:
            others = [other for family in RELATED if name in family for other in family]
            for other in others:
                builtin = other in ("min", "max", "sum", "len", "int", "round", "float", "sorted")
                home = site.text.removesuffix(name) or ("" if builtin else "np.")
                yield 3.5, home + other


def _arguments(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Call):
        function = ast.unparse(site.node.func)
        name, plain = function.rpartition(".")[2], list(map(ast.unparse, site.node.args))
        named = list(map(ast.unparse, site.node.keywords))
        lists = [(4.0, [*plain, *(k for k in named if k != dropped)]) for dropped in named]
        lists += [(4, [*plain, *named, k]) for k, takers in KEYWORDS.items() if name in takers]
        lists += [(4, [*swapped, *named]) for swapped in _swaps(plain) if name != "range"]
        if name == "range":
            starts = [f"{n} + 1" for n in survey.named("int")]
            lists += [(3, plain[1:]), (4.5, ["1", *plain]), *((6, [s, plain[-1]]) for s in starts)]
        yield from ((cost, f"{function}({', '.join(items)})") for cost, items in lists)


def _order(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Tuple) and isinstance(site.parent, ast.Return):
        unused = [name for name in survey.variables if not survey.reads[name]]
        yield from (
            (6, ", ".join(names)) for names in permutations(unused[:4], len(site.node.elts))
        )
    if isinstance(site.node, ast.Tuple | ast.List):
        ends = "[]" if isinstance(site.node, ast.List) else ("", "")
        for swapped in _swaps([ast.unparse(item) for item in site.node.elts]):
            yield 3, f"{ends[0]}{', '.join(swapped)}{ends[1]}"


def _swaps(items: list[str]) -> Iterator[list[str]]:
    for i, j in combinations(range(len(items)), 2):
        yield [items[{i: j, j: i}.get(place, place)] for place in range(len(items))]


def _indices(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Subscript(ast.Subscript(table, row), column):
            yield 4, f"{_code(table)}[{ast.unparse(column)}][{ast.unparse(row)}]"
    match site.node:
        case ast.Subscript(array, index):
            yield 5, f"{_code(array)}[:, {ast.unparse(index)}]"
            yield 5.5, f"{_code(array)}[:{ast.unparse(index)}]"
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


def _names(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Name) and site.text not in survey.variables:
        if site.kind == "unknown" and _is_read(site):  # it is not defined
            known = [*survey.variables, *survey.tools, "np"]
            yield from ((1, name) for name in get_close_matches(site.text, known))
            yield from ((3.5, text) for text in [*known, *survey.sizes, f"np.{site.text}"])
        elif not _is_called(site) and site.kind != "other":  # it is the notebook's
            yield from ((2, name) for name in survey.variables)
    elif isinstance(site.node, ast.Name):
        own = survey.variables[site.text]
        for name, kind in survey.variables.items():
            akin = {kind, own} in ({*ARRAYS}, {*NUMBERS})
            if kind == own or akin or site.statement is not site.parent:
                yield (4 if kind == own else 6 if akin else 8) + (not _is_read(site)), name
    elif site.kind in ARRAYS + NUMBERS:
        constant = isinstance(site.node, ast.Constant)
        for name in survey.named(*NUMBERS) if constant else survey.named(site.kind):
            yield 5 if constant and name in survey.parameters else 6, name
    if site.statement is site.parent and _is_read(site):  # the same slip, twice in a line
        used = sorted(survey.variables.keys() & site.names)
        for old in used:
            for new in survey.named(survey.variables[old]):
                pattern = rf"(?<!\.)\b({old}|{new})\b"
                if site.names.count(old) > 1:
                    yield 5, re.sub(pattern, new, site.text)
                if new in used:
                    other = {old: new, new: old}
                    yield 5, re.sub(pattern, lambda word, o=other: o[word[0]], site.text)  # type: ignore[misc]
    if _is_read(site) and not isinstance(site.node, ast.Constant):
        yield from ((7, text) for text, kind in survey.phrases.items() if kind == site.kind)


def _extra_steps(site: Site, _: Survey) -> Options:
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


def _missing_steps(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Constant) or isinstance(site.parent, ast.Expr):
        return
    # Neither an array that is being indexed nor a position is a quantity to do sums on.
    counts = isinstance(site.parent, ast.Subscript | ast.Slice) or "range(" in site.text
    if isinstance(site.parent, ast.Call) and ast.unparse(site.parent.func) in ("len", "range"):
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


RULES = {
    _operators: "Look at the operators on this line: is each the right one, the right way round?",
    _tests: "Does the test on this line pick out exactly the cases that you mean?",
    _brackets: "Is this line worked out in the order that you mean? Look at its brackets.",
    _numbers: "Look at the numbers and sizes on this line: is each the one that you need?",
    _functions: "Does this line call the right function?",
    _arguments: "Look at the arguments of the calls on this line.",
    _order: "Are the things on this line in the right order?",
    _indices: "Does this line pick out the right entries? Mind positions against values.",
    _names: "Does this line use the right variable in every place?",
    _extra_steps: "Does this line do a step too many?",
    _missing_steps: "Is a step missing from this line?",
}
