import random

import pytest

from citesieve.entrez.client import Client
from citesieve.entrez.search import all_hits, count_hits, read_hits
from citesieve.errors import CiteSieveError
from tests.pubmed_server import IMPATIENT


def test_recorded_replies(shared):
    folder = shared / "pubmed" / "eutils"
    many = read_hits((folder / "esearch_history_over_cap.xml").read_bytes())
    assert (many.count, len(many.pmids), many.pmids[0]) == (42_249, 100, "41297076")
    none = read_hits((folder / "esearch_empty_phrase_not_found.xml").read_bytes())
    assert (none.count, none.translation) == (0, "(abcXYZ[All Fields])")
    assert "abcXYZ" in none.warnings[0]
    assert none.warnings[1] == "No items found."


def test_a_dropped_term_is_reported_beside_the_hits(pubmed):
    hits = count_hits(Client(IMPATIENT), "aspirin AND zzqxv")
    assert hits.count == 30
    assert "“zzqxv” was not found" in hits.warnings[0]


@pytest.mark.parametrize("size", [0, 9_999, 10_000])
def test_every_pmid_is_listed_around_the_cap(pubmed, size):
    pubmed.pmids = random.Random(size).sample(range(1, 41_000_000), size)
    assert all_hits(Client(IMPATIENT), "a OR b").pmids == tuple(map(str, sorted(pubmed.pmids)))


def test_a_range_that_pubmed_ignores_is_noticed(pubmed):
    pubmed.pmids = list(range(1, 10_100))
    whole = (200, pubmed.esearch({"term": "a", "retmax": 9_999}, short=0))
    pubmed.faults.extend([None, None, whole])
    with pytest.raises(CiteSieveError, match="brackets"):
        all_hits(Client(IMPATIENT), 'a OR "b')


def test_parts_that_do_not_add_up_are_refused(pubmed):
    pubmed.pmids = list(range(1, 10_100))
    pubmed.faults.extend([None, None, (200, "<eSearchResult><Count>0</Count></eSearchResult>")])
    with pytest.raises(CiteSieveError, match="counted 10,099 records but listed 4,999"):
        all_hits(Client(IMPATIENT), "a")


def test_too_many_hits_are_refused_before_any_is_listed(pubmed):
    pubmed.faults.append((200, "<eSearchResult><Count>4000000</Count></eSearchResult>"))
    with pytest.raises(CiteSieveError, match="4,000,000"):
        all_hits(Client(IMPATIENT), "cancer")
    assert len(pubmed.requests) == 1
