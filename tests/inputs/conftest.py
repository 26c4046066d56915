from pathlib import Path

import pytest

pytest.register_assert_rewrite("inputs.twelve")


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write text or bytes into an empty current folder, and give the file's relative path."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="p.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write
