"""bubblewrap's sandbox: no network, and no files but Python's, the course's and the student's."""

import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from labkit.paths import DATA, NOTEBOOKS

PACKAGE = Path(__file__).resolve().parents[2]
SYSTEM = "/usr /bin /lib /lib32 /lib64 /nix/store /etc/alternatives /etc/ld.so.cache /etc/fonts"
PYTHON = ["bin", "lib", "lib64", "pyvenv.cfg"]
SCRATCH, SUBMISSION = "/scratch", "/handed-in/files"
SCRATCH_BYTES = 512 * 2**20


@dataclass(frozen=True)
class Sandbox:
    hidden: Sequence[Path] = ()
    """Folders and files that must stay out of sight even if they lie among the course's own."""

    def command(self, folder: str | None = None) -> list[str]:
        """What goes before a command, so that it runs inside with `folder` at SUBMISSION."""
        # Not the whole of a prefix, which may be a folder that the lecturer works in.
        python = [f"{root}/{part}" for root in (sys.base_prefix, sys.prefix) for part in PYTHON]
        python += [*site.getsitepackages(), site.getusersitepackages()]
        shown = [*SYSTEM.split(), *python, PACKAGE, DATA, NOTEBOOKS]
        words: list[object] = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
        words += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
        for path in shown:
            words += ["--ro-bind-try", path, path]
        for secret in map(Path.resolve, self.hidden):
            for path in map(Path, shown):  # type: ignore[arg-type]
                if path.resolve() in secret.parents and secret.exists():
                    inside = path / secret.relative_to(path.resolve())
                    cover = ["--tmpfs", inside, "--remount-ro"]
                    words += [*(cover if secret.is_dir() else ["--ro-bind", "/dev/null"]), inside]
        if folder:
            words += ["--ro-bind", folder, SUBMISSION]
        words += [*_size_limit(), "--tmpfs", SCRATCH, "--chdir", SCRATCH]
        for fonts in _font_lists():
            words += ["--ro-bind", fonts, f"{SCRATCH}/.cache/matplotlib/{fonts.name}"]
        return [*map(str, words), "--remount-ro", "/dev", "--remount-ro", "/"]

    def why_not(self) -> str | None:
        """Why there is no sandbox on this machine, if there is none."""
        if not shutil.which("bwrap"):
            advice = "install the package bubblewrap" if sys.platform == "linux" else "Linux only"
            return f"bubblewrap is not installed ({advice})"
        command = [*self.command(), sys.executable, "-S", "-c", "pass"]
        tried = subprocess.run(command, capture_output=True, text=True, check=False)
        return (
            f"bubblewrap does not work here ({tried.stderr.strip()})" if tried.returncode else None
        )


@cache
def _size_limit() -> list[str]:
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, text=True, check=False).stdout
    return ["--size", str(SCRATCH_BYTES)] if "--size" in usage else []  # from version 0.7


@cache
def _font_lists() -> list[Path]:
    """Without its list of fonts, Matplotlib would take seconds to make one for every student."""
    from matplotlib import font_manager, get_cachedir  # noqa: F401  (importing it writes the list)

    return list(Path(get_cachedir()).glob("fontlist-*.json"))
