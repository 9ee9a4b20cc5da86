"""Whose each file is, from the names that Moodle, Canvas and GitHub Classroom give."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from labkit.course.finding import LEARNER_FOLDER
from labkit.course.marking.downloads import File
from labkit.worked import labs

# "First Last_123_assignsubmission_file_" is a folder, or else it begins a file's name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<own>.*)")
# "lastfirst_LATE_123_456_name.ipynb", where 123 is the user and 456 the upload. With anonymous
# marking, "anon_aB3xZ" stands for both name and user.
CANVAS = re.compile(
    r"(?:(?P<name>\w+?)_)??(?P<late>(?:LATE|late)_)?(?P<id>anon_[^\W_]+|\d+)_"
    r"(?:(?P<upload>\d+)_(?P<own>.+)|(?:text|link)\.html)"
)
COPY_MARK = re.compile(r"( ?\(\d+\)|-Copy\d+)?\.(ipynb|zip)$")


@dataclass(frozen=True)
class Upload:
    file: File
    own_name: str
    """What the student called it."""
    number: int = 0
    """Canvas numbers its uploads in order of time."""
    late: bool = False


def by_student(files: list[File], download_name: str) -> dict[str, list[Upload]]:
    students = defaultdict(list)
    for name, upload in _owners(files, 0, download_name):
        students[unicodedata.normalize("NFC", name)].append(upload)  # macOS writes é as e + ´
    return dict(sorted(students.items(), key=lambda pair: pair[0].casefold()))


def _owners(files: list[File], depth: int, folder: str) -> Iterator[tuple[str, Upload]]:
    entries = _entries(files, depth)
    if _is_platforms(entries):
        yield from _by_platform(entries, depth)
    elif _are_wrappers(entries, depth):
        for name, inside in entries.items():
            yield from _owners(inside, depth + 1, name)
    else:
        prefix = _classroom_prefix(entries, depth, folder)
        for name, inside in entries.items():
            student = _without_lab(COPY_MARK.sub("", name)).removeprefix(prefix)
            yield from ((student or name, Upload(file, file.name)) for file in inside)


def _without_lab(name: str) -> str:
    """The student in "s123_01_linear_regression"."""
    return re.sub("|".join(lab.path.stem for lab in labs()), "", name).strip(" _-")


def _entries(files: list[File], depth: int) -> dict[str, list[File]]:
    """What one folder holds, less stray files such as a roster."""
    entries = defaultdict(list)
    for file in files:
        name = file.parts[depth]
        if len(file.parts) > depth + 1 or file.has_suffix(".ipynb", ".zip") or _named(name):
            entries[name].append(file)
    return entries


def _named(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)


def _is_platforms(entries: dict[str, list[File]]) -> bool:
    return 2 * sum(bool(_named(name)) for name in entries) >= max(len(entries), 1)


def _is_download(entries: dict[str, list[File]]) -> bool:
    """And not one student's folder, with a name such as lab_1_2_final.ipynb in it."""
    found = [match for name in entries if (match := _named(name))]
    several = len({match["id"] for match in found}) > 1
    return _is_platforms(entries) and (several or found[0].re is MOODLE)


def _by_platform(entries: dict[str, list[File]], depth: int) -> Iterator[tuple[str, Upload]]:
    found = {name: match.groupdict() if (match := _named(name)) else {} for name in entries}
    ids = defaultdict(set)
    for fields in filter(None, found.values()):
        ids[fields["name"]].add(fields["id"])
    for entry, fields in found.items():
        student = fields.get("name") or fields.get("id") or COPY_MARK.sub("", entry)
        if fields.get("name") and len(ids[student]) > 1:
            student = f"{student} ({fields['id']})"
        for file in entries[entry]:
            upload = Upload(
                file, file.name, int(fields.get("upload") or 0), bool(fields.get("late"))
            )
            is_flat = len(file.parts) == depth + 1
            yield student, replace(upload, own_name=(is_flat and fields.get("own")) or file.name)


def _are_wrappers(entries: dict[str, list[File]], depth: int) -> bool:
    """Whether these are folders of students: one round them all, or one for each download."""
    if not entries or any(len(f.parts) == depth + 1 for inside in entries.values() for f in inside):
        return False
    if len(entries) > 1:
        return all(
            name.endswith("-submissions") or _is_download(_entries(inside, depth + 1))
            for name, inside in entries.items()
        )
    (inside,) = entries.values()
    # Otherwise a class of one would be taken for a folder round a class.
    signs = {".git", LEARNER_FOLDER}
    signs.update(name for lab in labs() for name in (lab.path.stem, f"lab{lab.number}"))
    return not any(COPY_MARK.sub("", file.parts[depth + 1]) in signs for file in inside)


def _classroom_prefix(entries: dict[str, list[File]], depth: int, folder: str) -> str:
    """GitHub Classroom clones into ASSIGNMENT-submissions/ASSIGNMENT-USER."""
    if folder.endswith("-submissions"):
        return folder.removesuffix("submissions")
    cloned = [any(f.parts[depth + 1 :] == (".git",) for f in inside) for inside in entries.values()]
    columns = zip(*(name.split("-")[:-1] for name in entries))
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    return "".join(f"{words[0]}-" for words in shared) if len(cloned) > 1 and all(cloned) else ""
