import time
import traceback
from dataclasses import replace

import pytest

from citesieve.entrez.client import OFFLINE, Client, Connection
from citesieve.entrez.search import count_hits
from citesieve.errors import CiteSieveError
from tests.pubmed_server import FAULTS, IMPATIENT


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_outlasted(pubmed, fault):
    pubmed.faults.append(fault)
    assert count_hits(Client(replace(IMPATIENT, timeout=1)), "aspirin").count == 30


def test_pauses_grow_and_a_lasting_fault_is_never_read_as_no_hits(pubmed):
    pubmed.faults.extend(["outage"] * 9)
    with pytest.raises(CiteSieveError, match=r"not working just now.*SOLR"):
        count_hits(Client(replace(IMPATIENT, pauses=(0.2, 0.4))), "aspirin")
    first, second, third = pubmed.arrivals
    assert second - first >= 0.2
    assert third - second >= 0.4


def test_retry_after_is_honoured(pubmed):
    pubmed.faults.append((503, "Busy"))
    count_hits(Client(IMPATIENT), "aspirin")
    assert pubmed.arrivals[1] - pubmed.arrivals[0] >= 1


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (200, "<ERROR>temporarily unavailable: number of wildcards (*) exceeds 256</ERROR>", "256"),
        (200, "<ERROR>Search Backend failed: Status: 500</ERROR>", "refused"),
        (200, '{"esearchresult":{"ERROR":"Exception:\n\'retstart\' is too large"}}', "retstart"),
        (400, '{"error":"API key invalid","api-key":"invented-key"}', "not accept this API key"),
        (400, "<ERROR>Bad request for invented-key</ERROR>", "Bad request for …"),
        (414, "<html>Too long</html>", "HTTP status 414"),
    ],
)
def test_a_refusal_is_told_at_once_and_without_the_key(pubmed, status, body, words):
    pubmed.faults.append((status, body))
    with pytest.raises(CiteSieveError, match=words) as refusal:
        count_hits(Client(IMPATIENT), "aspirin")
    assert len(pubmed.requests) == 1
    assert IMPATIENT.api_key not in "".join(traceback.format_exception(refusal.value))
    assert IMPATIENT.api_key not in repr(IMPATIENT)


def test_recorded_failures(pubmed, shared):
    def reply(name):
        return (shared / "pubmed" / "eutils" / name).read_text()

    pubmed.faults.extend(
        (200, reply(name))
        for name in ("esearch_error_backend.xml", "assembled_429.json", "esearch_ok.xml")
    )
    assert count_hits(Client(IMPATIENT), "biopython").count == 63
    pubmed.faults.append((400, reply("efetch_error_400.xml")))
    with pytest.raises(CiteSieveError, match="OUT OF RANGE"):
        Client(IMPATIENT).efetch(["1"], bytes)


def test_offline_is_one_plain_message_with_no_waiting(pubmed_offline):
    steps = []
    with pytest.raises(CiteSieveError) as failure:
        count_hits(Client(Connection(), lambda step, *_: steps.append(step)), "aspirin")
    assert (str(failure.value), steps) == (OFFLINE, ["Asking PubMed"])


@pytest.mark.parametrize(("key", "limit"), [("", 3), ("invented-key", 10)])
def test_requests_keep_to_the_rate_limit_and_send_nothing_else(pubmed, key, limit):
    client, start = Client(Connection(key)), time.monotonic()
    for _ in range(limit + 1):
        count_hits(client, "aspirin")
    assert time.monotonic() - start > 1.05
    sent = {"db": "pubmed", "term": "aspirin", "retmax": "0", "tool": "CiteSieve"}
    assert pubmed.requests[0] == sent | ({"api_key": key} if key else {})
