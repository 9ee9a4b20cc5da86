import pytest

from labkit import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it back."""

    def read(contents, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_table(path, **options)

    return read
