"""Starting JupyterLab and Voilà. Both keep their own defaults for address and port."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path


def open_jupyterlab(notebook: Path) -> int:
    return serve(
        "jupyterlab",
        f"--ServerApp.root_dir={notebook.parent.resolve()}",
        f"--LabApp.default_url=/lab/tree/{notebook.name}",
        "--allow-root",  # in a container there is often no other user
        # The course needs no network, so nothing should ask for one.
        f"--LabApp.app_settings_dir={Path(__file__).with_name('jupyterlab')}",
        "--LabApp.extension_manager=readonly",
    )


def serve(module: str, *options: str) -> int:
    """Run a server from this environment until it ends, and return its exit code."""
    # `make lab` does not activate the environment, and a cell may say `!labkit progress`.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    server = subprocess.Popen(
        [sys.executable, "-m", module, *options], env=os.environ | {"PATH": path}
    )
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:
            continue  # the server has had the same Ctrl+C, and may be asking whether to stop
