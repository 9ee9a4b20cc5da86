"""One spelling for each level of a categorical column."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from labkit.wording import listed, quoted

_ANSWERS = {"y", "n", "no", "t", "f", "m", "ok"}
_SYNONYMS = [
    dict.fromkeys(["yes", "y", "true", "1"], "yes")
    | dict.fromkeys(["no", "n", "false", "0"], "no"),
    {"male": "m", "m": "m", "female": "f", "f": "f"},
]


def plain(text: str) -> str:
    """What is left when case, spacing, a final stop and look-alike letters are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def usual_spellings(name: str, counts: Mapping[str, int], notes: list[str]) -> dict[str, str]:
    """For each cell, the commonest spelling of its level."""
    groups = defaultdict(list)
    meaning = next((each for each in _SYNONYMS if all(plain(c) in each for c in counts)), {})
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell != plain(cell))):
        groups[meaning.get(plain(cell), plain(cell))].append(cell)
    variants = {key: cells for key, cells in groups.items() if len(cells) > 1}
    usual = {cell: cell for cell in counts}
    if meant := [cells for key, cells in variants.items() if _case_matters(key, cells, counts)]:
        notes.append(f"In {quoted(name)}, kept {listed(meant[0])} apart: they look like codes.")
    elif variants:
        merged = {cell: cells[0] for cells in variants.values() for cell in cells[1:]}
        notes.append(
            f"In {quoted(name)}, read {listed(merged)} as {listed(dict.fromkeys(merged.values()))}"
            f": they differ only in spelling. To keep them, pass text={name!r}."
        )
        usual |= merged
    return {cell: unicodedata.normalize("NFC", " ".join(usual[cell].split())) for cell in usual}


def _case_matters(key: str, cells: list[str], counts: Mapping[str, int]) -> bool:
    """Genotypes such as AaBb, and short codes with two spellings too common to be slips."""
    first, second = (counts[cell] for cell in cells[:2])
    is_short = len(key) <= 2 and key not in _ANSWERS and second >= max(3, first / 4)
    return is_short or bool(re.fullmatch(r"(?:([a-z])/?\1[ ;/]?)+", key))
