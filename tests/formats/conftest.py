import pytest

from citesieve.formats.entries import Entry, Problem
from citesieve.formats.reading import read_file


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file whose name tells nothing; gives articles and problems."""

    def read(content, columns=None, encoding=""):
        path = tmp_path / "export.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(read_file(path, columns, encoding=encoding))
        articles = [item.article for item in items if isinstance(item, Entry)]
        return articles, [item for item in items if isinstance(item, Problem)]

    return read
