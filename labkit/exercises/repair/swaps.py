"""Rules that swap one operator, number, function or argument for a related one."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, permutations, product

from labkit.exercises.repair.edit import Options, bracketed
from labkit.exercises.repair.survey import Site, Survey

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


def operators(site: Site, _: Survey) -> Options:
    match site.node:
        case ast.BinOp(left, op, right) if type(op) in SIGNS:
            sign, sides = SIGNS[type(op)], [left, right]
            if sign == "*" and ast.unparse(right) == "2":
                yield 2.5, f"{bracketed(left)} ** 2"
            if sign in ("-", "/", "@"):
                yield 3, f"{bracketed(right)} {sign} {bracketed(left)}"
        case ast.BoolOp(op, values):
            sign, sides = SIGNS[type(op)], values
        case _:
            return
    for rank, other in enumerate(CONFUSED[sign].split(",")):
        yield 3 + 1.5 * rank, f" {other} ".join(map(bracketed, sides))


def tests(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Compare(left, [op], [right]):
            for rank, other in enumerate(CONFUSED[SIGNS[type(op)]].split(",")):
                yield 2 + rank, f"{bracketed(left)} {other} {bracketed(right)}"
    if getattr(site.parent, "test", None) is site.node:
        counters = [name for name in survey.named("int") if name not in survey.parameters]
        for a, b in combinations(counters, 2):
            yield 6, f"{a} != {b} and ({site.text})"
            yield from ((6.5, f"{a} {sign} {b}") for sign in ("==", "!=", "<"))
        for a in counters:
            for b in survey.named("vector"):
                yield from ((6.5, f"{a} {sign} {b}") for sign in ("in", "not in"))
                yield 7, f"{a} not in {b} and ({site.text})"
        if isinstance(site.node, ast.Name | ast.UnaryOp):  # 0 and None are both false
            yield from ((4, f"{site.names[0]} {sign} None") for sign in ("is", "is not"))


def brackets(site: Site, _: Survey) -> Options:
    def sign(op: ast.operator) -> str:
        return SIGNS.get(type(op), "+")

    match site.node:
        case ast.BinOp(left, op, right):
            a, b, outer = bracketed(left), bracketed(right), sign(op)
            match left:
                case ast.BinOp(x, inner, y):
                    yield 3.5, f"{bracketed(x)} {sign(inner)} ({bracketed(y)} {outer} {b})"
                case ast.UnaryOp(ast.USub(), x):
                    yield 3.5, f"-({bracketed(x)} {outer} {b})"
                case ast.Call(_, [x, *_]) | ast.Call(ast.Attribute(x), []):
                    yield 4, _with(left, x, f"({bracketed(x)} {outer} {b})")
            match right:
                case ast.BinOp(x, inner, y):
                    yield 3.5, f"({a} {outer} {bracketed(x)}) {sign(inner)} {bracketed(y)}"
                case ast.Call(_, [x, *_]):
                    yield 4, _with(right, x, f"{a} {outer} {bracketed(x)}")
            match left, right:
                case ast.BinOp(x, ast.Pow(), power), ast.BinOp(y, ast.Pow()):
                    yield 4, f"({bracketed(x)} {outer} {bracketed(y)}) ** {bracketed(power)}"
        case ast.Call(_, [ast.BinOp(x, op, y) as inside, *_]):
            yield 4.5, f"{_with(site.node, inside, bracketed(x))} {sign(op)} {bracketed(y)}"
            yield 5, f"{bracketed(x)} {sign(op)} {_with(site.node, inside, bracketed(y))}"


def _with(whole: ast.AST, part: ast.AST, text: str) -> str:
    before, _, after = ast.unparse(whole).rpartition(ast.unparse(part))
    return before + text + after


def numbers(site: Site, survey: Survey) -> Options:
    starts = isinstance(site.parent, ast.Assign)
    match site.node:
        case ast.Constant(bool() as value):
            yield 3.5, str(not value)
        case ast.Constant(int() | float() as value) | ast.UnaryOp(
            ast.USub(), ast.Constant(int() | float() as value)
        ):
            value = -value if isinstance(site.node, ast.UnaryOp) else value
            added = isinstance(
                site.parent, ast.AugAssign | ast.BinOp
            )  # `+ 0` only hides a deletion
            near = {value - 1, value + 1, 0} - ({0} if added else set())
            yield from ((2.5 if v in (0, 1) else 4, str(v)) for v in sorted(near))
            yield from ((4.5, text) for text in [*survey.constants, "-1", "1"] if text != "0")
            yield from ((3 if starts else 7, text) for text in ("np.inf", "-np.inf"))
            yield from ((5, text) for text in ("np.nan", "None", f"{value:.1f}"))
        case ast.Attribute(attr="inf"):
            yield from ((3.5, "-np.inf"), (5, "0"))
    if site.kind == "int" and re.search(r"^\d|len\(|shape|size", site.text):
        yield from ((4.5, size) for size in survey.sizes)


def functions(site: Site, survey: Survey) -> Options:
    match site.node:
        case ast.Attribute(attr=name) | ast.Name(name) if name not in survey.variables:
            others = [other for family in RELATED if name in family for other in family]
            for other in others:
                builtin = other in ("min", "max", "sum", "len", "int", "round", "float", "sorted")
                home = site.text.removesuffix(name) or ("" if builtin else "np.")
                yield 3.5, home + other


def arguments(site: Site, survey: Survey) -> Options:
    if isinstance(site.node, ast.Call):
        function = ast.unparse(site.node.func)
        name, plain = function.rpartition(".")[2], list(map(ast.unparse, site.node.args))
        named = list(map(ast.unparse, site.node.keywords))
        lists = [(4.0, [*plain, *(k for k in named if k != dropped)]) for dropped in named]
        lists += [(4, [*plain, *named, k]) for k, takers in KEYWORDS.items() if name in takers]
        lists += [(4, [*swapped, *named]) for swapped in _swaps(plain) if name != "range"]
        akin = [[v for v in survey.variables if v.startswith(a)] or [a] for a in plain[:3]]
        lists += [(5, [*names, *plain[3:], *named]) for names in product(*akin)]  # X_train for X
        if name == "range":
            starts = [f"{n} + 1" for n in survey.named("int")]
            lists += [(3, plain[1:]), (4.5, ["1", *plain]), *((6, [s, plain[-1]]) for s in starts)]
        yield from ((cost, f"{function}({', '.join(items)})") for cost, items in lists)


def order(site: Site, survey: Survey) -> Options:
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
