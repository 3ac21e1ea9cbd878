"""Downloads 25,000 real records from a loopback PubMed that fails often, with one interruption."""

import gzip
import os
import random
import re
import tempfile
import time
from pathlib import Path

from citesieve.entrez.client import ADDRESS_VARIABLE, Connection
from citesieve.errors import Cancelled
from citesieve.formats.pubmed_xml import parse_pubmed_xml
from citesieve.project.project import Project
from citesieve.review.sources import pubmed
from tests.pubmed_server import FAULTS, PubMedServer
from tests.shared_data import SHARED

HITS = 25_000
BASELINE = SHARED / "pubmed" / "baseline-30000.xml.gz"


def real_records():
    text = gzip.decompress(BASELINE.read_bytes()).decode()
    records = re.findall("<PubmedArticle>.*?</PubmedArticle>", text, re.DOTALL)[:HITS]
    return {int(re.search(r"<PMID[^>]*>(\d+)", record)[1]): record for record in records}


def cancel_halfway(step, done=0, total=0):
    if step.startswith("Downloading") and done > HITS / 2:
        raise Cancelled


def main():
    records = real_records()
    connection = Connection("invented-key", timeout=5)
    with (
        PubMedServer(random.Random(0).sample(list(records), len(records))) as server,
        tempfile.TemporaryDirectory() as folder,
        Project.create(Path(folder) / "download.citesieve") as project,
    ):
        os.environ |= {ADDRESS_VARIABLE: server.address, "no_proxy": "127.0.0.1"}
        server.record = records.get
        server.faults.extend(step for fault in FAULTS * 3 for step in (None, None, None, fault))
        start = time.monotonic()
        try:
            pubmed.download_search(project, "anything", connection, cancel_halfway)
        except Cancelled:
            server.fetched.clear()
        stored = pubmed.store(project, pubmed.download_search(project, "anything", connection))
        seconds = time.monotonic() - start
        received = {record.pmid: record for record in project.read_records(project.records.uuid_of)}
    with gzip.open(BASELINE) as stream:
        identical = sum(received.get(record.pmid) == record for record in parse_pubmed_xml(stream))
    for name, value in {
        "hits": len(records),
        "stored": stored.read,
        "identical to the source file": identical,
        "faults injected": 3 * len(FAULTS) - sum(map(bool, server.faults)),
        "requests": len(server.requests),
        "requests over the rate limit": server.over_the_limit,
        "records sent after resuming": len(server.fetched),
        "seconds, pauses included": round(seconds),
    }.items():
        print(f"{name:32}{value:>8,}")


if __name__ == "__main__":
    main()
