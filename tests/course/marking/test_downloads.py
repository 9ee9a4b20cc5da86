"""Whose work is whose, and which file is marked, in each kind of download."""

import io
import os
import zipfile

import pytest
from nbformat import v4

from labkit.course.copies import learner_copy, worked_copy
from labkit.course.files import notebook_bytes
from labkit.course.marking import downloads
from labkit.course.marking.attempts import latest, sort_through
from labkit.course.marking.students import by_student
from labkit.worked import find_lab
from tests.course.judging_tools import solved

LAB = find_lab("01")
WORK, BLANK = notebook_bytes(solved("01")), notebook_bytes(learner_copy(LAB))
FILE = LAB.path.name


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def written(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def handed_in(download):
    with downloads.files_in(download, leaving=download / "out") as files:
        return {name: sort_through(its) for name, its in by_student(files, download.stem).items()}


NAMINGS = {
    "Moodle": {
        f"Student Öne_101_assignsubmission_file_/{FILE}": "Student Öne",
        "Student Two_102_assignsubmission_file/mine.ipynb": "Student Two",
        "Student Two_102_assignsubmission_onlinetext_/onlinetext.html": "Student Two",
        "Student Three_103_assignsubmission_file_/a.ipynb": "Student Three (103)",
        "Student Three_104_assignsubmission_file_/a.ipynb": "Student Three (104)",
    },
    "Moodle without folders": {
        f"Student One_101_assignsubmission_file_{FILE}": "Student One",
        "Student Two_102_assignsubmission_file_lab_1_2_x.ipynb": "Student Two",
    },
    "Canvas": {
        f"onestudent_4711_90001_{FILE}": "onestudent",
        "twostudent_LATE_4712_90002_01_02_lab-1.ipynb": "twostudent",
        "threestudent_4713_text.html": "threestudent",
    },
    "Canvas, anonymous": {
        f"anon_aB3x9_90001_{FILE}": "anon_aB3x9",
        f"LATE_anon_12345_90002_{FILE}": "anon_12345",
    },
    "GitHub Classroom": {
        f"lab-1-submissions/lab-1-student-a/my-labs/{FILE}": "student-a",
        f"lab-1-submissions/lab-1-student-b/{FILE}": "student-b",
    },
    "cloned repositories": {
        f"lab-1-one/{FILE}": "one",
        "lab-1-one/.git/HEAD": "one",
        f"lab-1-two-b/{FILE}": "two-b",
        "lab-1-two-b/.git/HEAD": "two-b",
    },
    "a folder each, wrapped by macOS": {
        f"class/student-01/{FILE}": "student-01",
        "class/student-02/lab_2024_10_x.ipynb": "student-02",
        f"__MACOSX/class/student-01/._{FILE}": None,
        "class/roster.csv": None,
    },
    "a file each": {
        "class/student-01.ipynb": "student-01",
        "class/student-02.ipynb": "student-02",
        "class/student-02 (1).ipynb": "student-02",
    },
    "named files": {f"s1_{FILE}": "s1", f"s2_{FILE}": "s2"},
    "names like Canvas's": {f"s1/2024_{FILE}": "s1", f"s2/2024_{FILE}": "s2"},
    "a class of one": {f"student-01/{FILE}": "student-01"},
    "nbgrader": {f"submitted/s1/lab01/{FILE}": "s1", f"submitted/s2/lab01/{FILE}": "s2"},
    "two downloads": {
        f"week 1/Student One_101_assignsubmission_file_/{FILE}": "Student One",
        f"week 2/Student One_207_assignsubmission_file_/{FILE}": "Student One",
    },
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("naming", NAMINGS)
def test_each_file_goes_to_its_student(tmp_path, naming, packed):
    files = dict.fromkeys(NAMINGS[naming], b"")
    download = written({"all.zip": zipped(files)} if packed else files, tmp_path)
    with downloads.files_in(
        download / "all.zip" if packed else download, leaving=tmp_path
    ) as found:
        students = by_student(found, "all")
    owners = {"/".join(u.file.parts): name for name, its in students.items() for u in its}
    assert owners == {path.removesuffix("/HEAD"): s for path, s in NAMINGS[naming].items() if s}


SCRAP = notebook_bytes(v4.new_notebook(cells=[v4.new_code_cell("def add_bias(X): pass")]))


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"s/b.ipynb": (WORK, 0), "s/a.ipynb": (WORK, 60)}, "a.ipynb"),
        ({f"s/{FILE}": (WORK, 1), "s/lab (2).ipynb": (WORK, 0)}, "lab (2).ipynb"),
        ({"s/lab (9).ipynb": (WORK, 0), "s/lab (10).ipynb": (WORK, 0)}, "lab (10).ipynb"),
        ({"s_1_20_a.ipynb": (WORK, 0), "s_1_19_b.ipynb": (WORK, 60)}, "a.ipynb"),
        ({"s/mine.ipynb": (WORK, 0), f"s/{FILE}": (BLANK, 60)}, "mine.ipynb"),
        ({"s/mine.ipynb": (WORK, 0), "s/Untitled.ipynb": (SCRAP, 60)}, "mine.ipynb"),
        ({"s/a.ipynb": (BLANK, 0), "s/b.ipynb": (notebook_bytes(worked_copy(LAB)), 60)}, "a.ipynb"),
    ],
)
def test_the_latest_real_attempt_is_marked(tmp_path, files, chosen):
    files = files | ({"t/a.ipynb": (WORK, 0)} if "/" in next(iter(files)) else {})
    written({name: content for name, (content, _) in files.items()}, tmp_path)
    for name, (_, later) in files.items():
        os.utime(tmp_path / name, (1e9 + later,) * 2)
    assert latest(handed_in(tmp_path)["s"].attempts["01"]).upload.own_name == chosen


def test_what_cannot_be_read_is_named_with_its_cause(tmp_path):
    files = {
        "cut/lab.ipynb": WORK[:500],
        "pdf/lab.pdf": b"%PDF",
        "other/lab.ipynb": notebook_bytes(v4.new_notebook()),
        "half a zip/work.zip": zipped({FILE: WORK})[:300],
        "bomb/work.zip": zipped(dict.fromkeys(map(str, range(5001)), b"")),
        "zipped/work.zip": zipped({f"my-labs/{FILE}": WORK, "my-labs/mine.py": b""}),
        "link/readme.txt": b"",
    }
    written(files, tmp_path)
    (tmp_path / "link" / FILE).symlink_to(LAB.path)
    students = handed_in(tmp_path)
    zipper = students.pop("zipped")
    assert [parts for parts, _ in zipper.beside(zipper.attempts["01"][0])] == [("mine.py",)]
    causes = {"cut": "cut short", "pdf": "only lab.pdf", "other": "none of the course's"}
    causes |= {"half a zip": "not a whole zip", "bomb": "5,000 files", "link": "not followed"}
    for name, handed in students.items():
        assert not handed.attempts
        assert causes[name] in handed.problems[0]


def test_no_entry_of_a_zip_leads_out_of_its_folder(tmp_path):
    names = ["s/../../a.py", "/s/b.py", "s\\..\\..\\c.py", "C:/s/d.py"]
    written({"all.zip": zipped(dict.fromkeys(names, b""))}, tmp_path)
    with downloads.files_in(tmp_path / "all.zip", leaving=tmp_path) as files:
        paths = ["/".join(file.parts) for file in files]
    assert paths == ["s/a.py", "s/b.py", "s/c.py", "C/s/d.py"]


def test_a_zip_that_unpacks_to_too_much_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("s/lab.ipynb", b"")
        archive.infolist()[0].file_size = 11 * 2**30
    with pytest.raises(ValueError, match="more than 10,240 MB"):
        handed_in(tmp_path / "all.zip")
