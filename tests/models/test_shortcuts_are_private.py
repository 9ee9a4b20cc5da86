from pathlib import Path

import labkit

PACKAGE = Path(labkit.__file__).parent


def test_only_the_models_use_their_shortcuts():
    sources = [*PACKAGE.rglob("*.py"), *PACKAGE.parent.glob("notebooks/checks/*.py")]
    users = [
        path
        for path in [*sources, *PACKAGE.parent.glob("notebooks/*.ipynb")]
        if "models.shortcuts" in path.read_text(encoding="utf-8")
    ]
    assert users
    assert [path for path in users if PACKAGE / "models" not in path.parents] == []
