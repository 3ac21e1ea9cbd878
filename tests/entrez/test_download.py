import os

import pytest

from citesieve.entrez.client import Client
from citesieve.entrez.download import BATCH, Download
from citesieve.errors import CiteSieveError
from tests.pubmed_server import IMPATIENT

PMIDS = [str(pmid) for pmid in range(1, 3 * BATCH + 1)]


@pytest.fixture
def interrupted(pubmed, tmp_path):
    """A folder with two of three batches."""
    pubmed.pmids = list(map(int, PMIDS))
    pubmed.faults.extend([None, None, (400, "<ERROR>No more</ERROR>")])
    with pytest.raises(CiteSieveError):
        Download(tmp_path / "batches", "job").fetch(Client(IMPATIENT), PMIDS)
    pubmed.fetched.clear()
    return tmp_path / "batches"


def fetched(folder, pmids):
    download = Download(folder, "job")
    download.fetch(Client(IMPATIENT), pmids)
    return download, sorted((article.pmid for article in download.articles()), key=int)


def test_resuming_fetches_only_the_rest_and_drops_what_is_no_longer_wanted(pubmed, interrupted):
    download, received = fetched(interrupted, PMIDS[5:])
    assert received == PMIDS[5:]
    assert pubmed.fetched == pubmed.pmids[2 * BATCH :]
    download.discard()
    assert not interrupted.exists()


def test_damaged_and_old_batches_are_fetched_again(pubmed, interrupted):
    damaged, old = interrupted.iterdir()
    damaged.write_bytes(damaged.read_bytes()[:500])
    os.utime(old, (0, 0))
    assert fetched(interrupted, PMIDS)[1] == PMIDS
    assert pubmed.fetched == pubmed.pmids


def test_records_left_out_are_asked_for_again_and_then_reported(pubmed, tmp_path):
    pubmed.faults.append("short")
    download, received = fetched(tmp_path, ["101", "102", "103", "104", "999"])
    assert (received, download.missing) == (["101", "102", "103", "104"], ["999"])


def test_a_record_that_was_not_asked_for_is_left_out(pubmed, tmp_path, shared):
    pubmed.faults.append((200, (shared / "pubmed/eutils/efetch_ok.xml").read_text()))
    assert fetched(tmp_path, ["12091962"])[1] == ["12091962"]
