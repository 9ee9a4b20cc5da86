"""Which exercise the learner means, in `check(fit_line)` and `hint("fit_line")` alike."""

import ast
import sys
from typing import Any

from IPython.core.getipython import get_ipython

from labkit.exercises.catalogue import CannotCheck
from labkit.exercises.exercise import Namespace
from labkit.exercises.inspecting import undecorated
from labkit.worked import labs


def resolve(given: Any) -> tuple[str, Namespace]:
    """The exercise's name, and a namespace that holds the learner's version under that name."""
    caller = sys._getframe(1)
    while caller.f_back and caller.f_globals.get("__package__") == __package__:
        caller = caller.f_back
    if isinstance(given, str):
        return given, caller.f_globals
    known = {name for lab in labs() for name in lab.solutions}
    bound = [name for name in known if name in caller.f_globals and caller.f_globals[name] is given]
    own = getattr(given, "__name__", None) if callable(given) else None
    if own and own not in known:
        own = getattr(undecorated(given), "__name__", own)
    if bound:
        return own if own in bound else min(bound), caller.f_globals
    if isinstance(given, float):  # a question's number
        return str(given), caller.f_globals
    if own is None:
        raise CannotCheck(
            "Give the exercise's name, with no brackets after it, as in `check(as_column)`: "
            f"this has type `{type(given).__name__}`."
        )
    namespace = getattr(undecorated(given), "__globals__", {})
    return own, namespace if namespace.get(own) is given else {**namespace, own: given}


class _QuoteUnknownNames(ast.NodeTransformer):
    """Turns `check(fitline)` into `check("fitline")`, which gets advice and not a NameError."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        namespace, nodes = self.namespace, list(ast.walk(cell))
        made = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        made |= {getattr(n, key, "") for n in nodes for key in ("name", "asname", "arg")}
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                home = getattr(namespace.get(node.func.id), "__module__", None)
                for place, name in enumerate(node.args if home == COMMANDS else []):
                    if isinstance(name, ast.Name) and name.id not in made | namespace.keys():
                        node.args[place] = ast.copy_location(ast.Constant(name.id), name)
        return cell


COMMANDS = "labkit.exercises.commands"
if shell := get_ipython():
    shell.ast_transformers.append(_QuoteUnknownNames(shell.user_ns))
