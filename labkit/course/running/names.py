"""Which of a notebook's global names a statement reads, and which it sets or changes."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
SCOPES = DEFINITIONS | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
IMPORTS = ast.Import | ast.ImportFrom
# With these, a name may hide in a string. IPython turns each magic into a call of the first.
INDIRECT = {"get_ipython", "eval", "exec", "globals", "locals", "vars"}


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    replaces: set[str] = field(default_factory=set)
    """Whatever these held before no longer matters."""
    binds: set[str] = field(default_factory=set)
    mutates: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    defers: bool = False
    """Whether it makes something that may run code later, such as a function."""


def names_of(statement: ast.stmt) -> Names:
    names = Names(_reads([statement]), _replaces(statement))
    for node in _in_scope(statement):
        names.binds |= _bound_by(node)
        if isinstance(node, IMPORTS):
            names.imports |= _bound_by(node)
        names.defers |= isinstance(node, DEFINITIONS | ast.Lambda)
    for node in ast.walk(statement):
        if isinstance(node, ast.Global):
            names.mutates.update(node.names)
        names.mutates |= _mutated_by(node) & names.reads
    if names.reads & INDIRECT:
        strings = [n.value for n in ast.walk(statement) if isinstance(n, ast.Constant)]
        code = "\n".join(string for string in strings if isinstance(string, str))
        names.reads.update(re.findall(r"\w+", code))
        names.binds |= seems_to_bind(code)
        names.defers = True
    return names


def seems_to_bind(code: str) -> set[str]:
    """The names set by code that cannot be parsed here."""
    targets = re.findall(r"^def +(\w+)|^(\w[\w, ]*)=(?!=)", code, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(map("".join, targets))))


def _reads(block: Iterable[ast.AST]) -> set[str]:
    """The names that a block reads before it has set them itself."""
    read: set[str] = set()
    replaced: set[str] = set()
    for node in block:
        read |= _read_by(node) - replaced
        replaced |= _replaces(node)
    return read


def _read_by(node: ast.AST) -> set[str]:
    if isinstance(node, SCOPES):
        return _globals_in(node)
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    if isinstance(node, ast.For):
        return _reads([node.iter, node.target, *node.body]) | _reads(node.orelse)
    read = _base(node.target) if isinstance(node, ast.AugAssign) else set()
    for _, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        read |= _reads(child for child in children if isinstance(child, ast.AST))
    return read


def _globals_in(scope: ast.AST) -> set[str]:
    try:
        tables = [symtable.symtable(ast.unparse(scope), "<cell>", "exec")]
    except SyntaxError:
        return {node.id for node in ast.walk(scope) if isinstance(node, ast.Name)}
    found = set()
    for table in tables:
        tables += table.get_children()
        found |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return found


def _replaces(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Import):  # `import scipy.stats` adds to an earlier `import scipy.io`
        return {alias.asname or alias.name for alias in node.names}
    if isinstance(node, ast.Assign):
        return set().union(*map(_replaces, node.targets))
    if isinstance(node, ast.Tuple | ast.List):
        return set().union(*map(_replaces, node.elts))
    return _bound_by(node)


def _bound_by(node: ast.AST) -> set[str]:
    if isinstance(node, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, DEFINITIONS):
        return {node.name}
    return {node.id} if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load) else set()


def _mutated_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return _base(node)
    call = node.value if isinstance(node, ast.Expr) else node
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        # A method whose result is thrown away is called for its effect, and so is any `fit`.
        return _base(call.func) if call is not node or "fit" in call.func.attr else set()
    return set()


def _base(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _in_scope(child)
