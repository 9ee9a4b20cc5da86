"""Code as a learner's notebook would hold it."""

import ast
import linecache

import numpy as np

from labkit.exercises.catalogue import lab_of
from labkit.exercises.inspecting import parsed_cell
from labkit.exercises.reference import right


def run_cell(source, namespace=None):
    """The namespace after this source has run, as a cell would."""
    name, namespace = f"<cell {hash(source)}>", {"np": np} if namespace is None else namespace
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)
    return namespace


def written(source):
    """The last function in this source."""
    return list(run_cell(source).values())[-1]


def solved_up_to(name):
    """A notebook in which the learner has typed in the earlier worked solutions."""
    lab = lab_of(name)
    namespace = {"np": np, **getattr(right, name).__globals__}
    for earlier in list(lab.solutions)[: list(lab.solutions).index(name)]:
        if earlier not in lab.assignment and "keras" not in lab.solutions[earlier]:
            namespace |= {
                k: v for k, v in getattr(right, earlier).__globals__.items() if k not in namespace
            }
            run_cell(lab.solutions[earlier], namespace)
    for source in lab.code[: lab.code.index(lab.solutions[name])]:  # the functions that it gives
        for node in parsed_cell(source).body if source not in lab.solutions.values() else []:
            if isinstance(node, ast.FunctionDef) and not node.args.defaults:
                run_cell(ast.unparse(node), namespace)
    namespace.pop(name)
    return namespace
