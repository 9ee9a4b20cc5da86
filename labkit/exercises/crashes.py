"""Telling a beginner what an exception means."""

import re

from labkit.exercises.calling import Outcome
from labkit.exercises.watching import TooLarge

# The first pattern that the error's message matches gives the advice.
ADVICE = {
    "is not defined": "Nothing has that name here. Check the spelling; or give it a value first, "
    "as with `n = len(X)`; or run the cell that defines it.",
    "cannot access local variable": "It is used before any line has given it a value.",
    "truth value of an array": "`if`, `and`, `or` and `max` want one value, not an array of them. "
    "Entry by entry, they are `np.where(test, a, b)`, `(a > 0) & (b > 0)`, `|` and `np.maximum`. "
    "For one answer, ask `np.array_equal(a, b)` or `a is None`.",
    "boolean index did not match": "A mask needs an entry for each place along its axis: "
    "`X[mask]` picks rows, and `X[:, mask]` picks columns.",
    "division by zero": "Test the denominator before you divide.",
    "bitwise_or|bitwise_and": "`&` and `|` bind before `>` and `==`: bracket each comparison.",
    "convert string to float": "An array of numbers cannot hold words. Collect them in a list.",
    "math domain error|expected a positive": "`math.log(0)` is an error; `np.log(0)` is -inf.",
    r"bitwise_xor|for \^": "In Python a power is written `**`, not `^`.",
    "'builtin_function_or_method'|'method'|'function'": "A call has lost its round brackets, "
    "as in `x.max` for `x.max()`.",
    "'NoneType'": "Something there is None, as the result of `.sort()` or `.append()` is.",
    "could not be broadcast": "An element-wise operation met shapes that do not fit: print them.",
    "core dimension|not aligned|enough dimensions": "In a matrix product, the left side needs as "
    "many columns as the right has rows. Print both shapes.",
    "must match exactly|same number of dimensions": "The pieces to be joined do not fit: check "
    "which of `shape[0]` (rows) and `shape[1]` (columns) you need.",
    "cannot reshape": "The new shape must hold as many values as the old, for input of any size.",
    "Singular matrix": "The columns depend on each other. Is one there twice, such as the bias?",
    "out of bounds for|index out of range": "Positions and axes count from 0, and end one before "
    "the length.",
    "too many indices": "That array has fewer axes than you index: print its shape.",
    "valid indices|indices must be|interpreted as an integer": "A position or a size must be a "
    "whole number; `/` and `np.zeros` give floats.",
    "object is not callable": "Round brackets call a function; square ones index, and `*` "
    "multiplies. Or a variable has taken a function's name, as after `sum = 0`.",
    "(column_stack|hstack|vstack).*positional": "It takes one list of arrays: add square brackets.",
    "Cannot cast ufunc": "An array of whole numbers cannot hold fractions: use `.astype(float)`.",
    "can be converted to Python": "That function takes one number; NumPy's version takes arrays.",
    "'list' object has no|operand.*'list'": "A list is not an array: `np.array(...)` makes it one.",
    "not iterable|invalid index to scalar": "That is a single number, not a sequence. Has a loop "
    "variable taken an array's name, or is `range` missing?",
    "values to unpack": "The left of `=` must name as many things as the right gives.",
}


def describe_crash(got: Outcome, edge: str = "") -> str | None:
    if got.error is None:
        return None
    if got.stopped:
        when = f" when {edge}" if edge else ""
        if isinstance(got.error, TooLarge):
            place = f" at `{got.lines[0]}`" if got.lines else ""
            return f"It kept taking more memory{when}, so it was stopped{place}."
        return (
            f"It never finished{when}, so it was stopped. Look at the test that ends the "
            "loop: is everything that it compares brought up to date in each round?"
        )
    if isinstance(got.error, NotImplementedError):
        return "It still reaches `raise NotImplementedError`: delete that line."
    if got.lines and got.refused and re.search(r"\b(raise|assert)\b", got.lines[-1]):
        return (
            f"It refuses input that is fine, at `{got.lines[-1]}`. Try its condition on the "
            "example below."
        )
    place = f"The line `{got.lines[0]}`" if got.lines else "It"
    if len(got.lines) > 1:
        place += f" led to `{got.lines[-1]}`, which"
    message = str(got.error).strip().split("\n")[0].rstrip(".")
    advice = [advice for pattern, advice in ADVICE.items() if re.search(pattern, message)]
    return " ".join([f"{place} raised {type(got.error).__name__}: {message}.", *advice[:1]])
