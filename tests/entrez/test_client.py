import shutil
import ssl
import subprocess
import threading
import time
import traceback
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from citesieve.entrez.client import ADDRESS_VARIABLE, OFFLINE, Client, Connection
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
        (200, "<ERROR>Search Backend failed: Status: 500. Empty Term</ERROR>", "Empty Term"),
        (200, "<ERROR>Status: 500. Details: begin 1, end 0</ERROR>", "refused"),
        (407, "<html>Sign in</html>", "proxy refused"),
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


@pytest.mark.parametrize("details", ["", ". Details: Cannot connect to SOLR"])
def test_an_outage_inside_an_ordinary_reply_is_outlasted(pubmed, details):
    pubmed.faults.append((200, f"<ERROR>Search Backend failed: Status: 500{details}</ERROR>"))
    assert count_hits(Client(IMPATIENT), "aspirin").count == 30


def test_the_address_that_the_user_gave_is_sent(pubmed):
    count_hits(Client(replace(IMPATIENT, email=" someone@example.org ")), "aspirin")
    assert pubmed.requests[0]["email"] == "someone@example.org"
    with pytest.raises(CiteSieveError, match="no e-mail address"):
        Client(replace(IMPATIENT, email="someone"))


def test_a_numbered_strategy_is_not_sent_to_be_misread(pubmed):
    with pytest.raises(CiteSieveError, match="numbered"):
        count_hits(Client(IMPATIENT), "1 asthma\n2 cough\n3 1 OR 2")
    assert not pubmed.requests


class Refusing(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)


@pytest.fixture
def loopback():
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.timeout = 10
        yield server


def test_a_proxy_s_refusal_is_not_called_being_offline(loopback, monkeypatch):
    monkeypatch.setenv(ADDRESS_VARIABLE, f"https://127.0.0.1:{loopback.server_port}/")
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{loopback.server_port}")
    monkeypatch.setenv("no_proxy", "example.org")
    threading.Thread(target=loopback.handle_request, daemon=True).start()
    with pytest.raises(CiteSieveError, match=r"proxy refused .*\(407"):
        count_hits(Client(IMPATIENT), "aspirin")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_nor_is_a_certificate_that_the_system_does_not_trust(loopback, monkeypatch, tmp_path):
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out pem"
    # On Windows, openssl may have no settings file of its own.
    (tmp_path / "settings").write_text("[req]\ndistinguished_name = name\n[name]\n")
    command = [*making.split(), "-config", "settings"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pem", tmp_path / "key")
    loopback.socket = context.wrap_socket(loopback.socket, server_side=True)
    monkeypatch.setenv(ADDRESS_VARIABLE, f"https://127.0.0.1:{loopback.server_port}/")
    threading.Thread(target=loopback.handle_request, daemon=True).start()
    with pytest.raises(CiteSieveError, match="certificate could not be verified"):
        count_hits(Client(IMPATIENT), "aspirin")
