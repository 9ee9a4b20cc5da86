"""A learner's written answers, each with the question that it answers."""

import re

from labkit.course.matching import QUESTION

# The pieces of our prompts, old and new, and nbgrader's. A learner may leave any of them in.
PROMPT_PIECES = re.compile(
    r"\*\*Your answer\.\*\*|YOUR ANSWER HERE"
    r"|\*?Double-click here to write it\."
    r"|\*?Click here, press Enter, and write it in place of this text\."
    r'|Afterwards, run\* `solution\("[\d.]+"\)` \*to compare it with ours\.\*'
)


def without_prompt(source: str) -> str:
    return PROMPT_PIECES.sub("", source).strip()


def question_in(source: str) -> str:
    """A text cell from its **Question N.M.** on, or nothing if it asks none."""
    heading = QUESTION.search(source)
    return source[heading.start() :].strip() if heading else ""
