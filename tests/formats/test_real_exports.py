"""Every export in the outside data gives the result that an independent reader recorded."""

import csv

import pytest

from citesieve.errors import CiteSieveError
from citesieve.formats.reading import read_articles
from tests.shared_data import SHARED

EXPORTS = SHARED / "exports"


def expectations():
    if not EXPORTS.is_dir():
        return [pytest.param({}, marks=pytest.mark.skip("the outside data is absent"))]
    with (EXPORTS / "expected.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [pytest.param(row, id=row["file"]) for row in rows]


@pytest.mark.parametrize("expected", expectations())
def test_export_reads_as_expected(expected):
    path = EXPORTS / expected["file"]
    if expected["records"] == "0":
        with pytest.raises(CiteSieveError, match="Format: PubMed"):
            list(read_articles(path))
        return
    articles = list(read_articles(path))
    found = {
        "records": len(articles),
        "with_abstract": sum(bool(article.abstract) for article in articles),
        **{
            f"first_{name}": getattr(articles[0], name) for name in ("title", "year", "doi", "pmid")
        },
    }
    checked = [name for name in found if expected[name]]
    assert {name: str(found[name]) for name in checked} == {n: expected[n] for n in checked}
