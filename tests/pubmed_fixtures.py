"""Keeps every test, and every process that it starts, away from NCBI."""

import socket

import pytest

from citesieve.entrez.client import ADDRESS_VARIABLE
from tests.pubmed_server import PubMedServer


@pytest.fixture(scope="session", autouse=True)
def pubmed_offline():
    """Send PubMed requests to a loopback port that is held but never listened on."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as environment:
        closed.bind(("127.0.0.1", 0))
        environment.setenv(ADDRESS_VARIABLE, f"http://127.0.0.1:{closed.getsockname()[1]}/")
        environment.setenv("no_proxy", "127.0.0.1")
        environment.delenv("NCBI_API_KEY", raising=False)
        yield


@pytest.fixture
def pubmed(monkeypatch):
    """The loopback PubMed, holding invented records 101 to 130."""
    with PubMedServer(range(101, 131)) as server:
        monkeypatch.setenv(ADDRESS_VARIABLE, server.address)
        yield server
