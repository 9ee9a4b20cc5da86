import re

from labkit.experiments.claims import expect
from labkit.paths import NOTEBOOKS


def as_nbval_compares(text):
    rules = (NOTEBOOKS.parent / "tests" / "sanitize.cfg").read_text(encoding="utf-8")
    for pattern, replacement in re.findall(r"^regex: (.*)\nreplace: (.*)$", rules, re.MULTILINE):
        text = re.sub(pattern, replacement, text)
    return text


def test_the_score_is_printed_and_only_the_claim_is_compared(capsys):
    for score in (0.975, 0.981, 0.969, float("nan")):
        expect("test accuracy", score, low=0.97)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "test accuracy: 97.5% (as expected: at least 97.0%)"
    stored, other, *failures = map(as_nbval_compares, lines)
    assert stored == other
    assert stored not in failures
