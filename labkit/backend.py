"""Keras on a quiet TensorFlow: `from labkit.backend import keras`.

That import loads TensorFlow, or says why it cannot. A cell that should be passed over without
TensorFlow stands under `if tensorflow_ready():`.
"""

import os
import platform
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

# TensorFlow and Keras read these once, as they are imported.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

_LIBRARIES = {"tf": "tensorflow", "keras": "keras"}
# As in pyproject.toml. Older releases exist for Intel Macs, but would take NumPy back to 1.26.
BUILDS = {
    ("linux", "x86_64"): "tensorflow-cpu>=2.19",
    ("win32", "AMD64"): "tensorflow-cpu>=2.19",
    ("linux", "aarch64"): "tensorflow>=2.19",
    ("darwin", "arm64"): "tensorflow>=2.19",
}
NEWEST_PYTHON = (3, 14)


class TensorFlowMissing(ModuleNotFoundError):
    """Says why TensorFlow cannot be used, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return str(self).splitlines()


def tensorflow_ready() -> bool:
    """Whether TensorFlow loads. If it does not, this prints why, and what to do."""
    if problem := _load():
        print(problem)
    return not problem


def __getattr__(name: str) -> Any:
    if name not in _LIBRARIES:
        raise AttributeError(f"labkit.backend has no {name!r}")
    if problem := _load():
        raise TensorFlowMissing(problem, name="tensorflow")
    return import_module(_LIBRARIES[name])


@cache
def _load() -> str | None:
    """Import TensorFlow and Keras, once, and return what went wrong."""
    if any(map(_half_loaded, _LIBRARIES.values())):  # a second try can crash the kernel
        return "TensorFlow was interrupted while it loaded. Restart the kernel, and run this again."
    try:
        tensorflow, _ = map(import_module, _LIBRARIES.values())
        # Without this, training several networks draws advice about "retracing".
        tensorflow.get_logger().setLevel("ERROR")
    except Exception as error:
        if find_spec("tensorflow"):
            advice = advice_on_loading(error, sys.platform)
        else:
            advice = advice_on_installing(sys.platform, platform.machine(), sys.version_info[:2])
        return f"{advice}\nOnly the Keras networks need it: the other labs run without it."
    return None


def _half_loaded(package: str) -> bool:
    parts_loaded = any(name.startswith(f"{package}.") for name in list(sys.modules))
    return parts_loaded and package not in sys.modules


def advice_on_installing(system: str, machine: str, python: tuple[int, int]) -> str:
    if (system, machine) not in BUILDS:
        return (
            "This needs TensorFlow, which has no current build for this kind of computer.\n"
            "Do not install an older one, which would break NumPy. Use the course's dev container\n"
            "or a JupyterHub for this part (docs/installing.md)."
        )
    if python > NEWEST_PYTHON:
        return (
            "This needs TensorFlow, which had no build for this Python when labkit was released.\n"
            "Install the course with Python {}.{} (docs/installing.md).".format(*NEWEST_PYTHON)
        )
    return (
        "This needs TensorFlow, which is not installed. Run\n"
        f'    %pip install "{BUILDS[system, machine]}"\n'
        "in a notebook cell, and restart the kernel."
    )


def advice_on_loading(error: Exception, system: str) -> str:
    first_cause: BaseException = error
    while first_cause.__context__:  # TensorFlow wraps it in a page of traceback
        first_cause = first_cause.__context__
    cause = f"{type(first_cause).__name__}: {first_cause}".splitlines()[0]
    if "DLL" in str(error):
        cure = "Install Microsoft's Visual C++ Redistributable (x64), and restart the kernel."
    elif system == "win32":
        cure = (
            "Its files may have passed Windows's limit of 260 characters to a path.\n"
            "Install the course again, in a folder with a short path (docs/installing.md)."
        )
    else:
        cure = "Restart the kernel. If that does not help, install the course again."
    return f"TensorFlow is installed, but did not load ({cause}).\n{cure}"
