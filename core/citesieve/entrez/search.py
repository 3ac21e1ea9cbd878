"""What a query finds in PubMed: the count, how it was understood, and every PMID."""

from dataclasses import dataclass
from xml.etree import ElementTree

from citesieve import limits
from citesieve.entrez.client import Client, TryAgain
from citesieve.errors import CiteSieveError
from citesieve.query.strategy import has_numbered_lines

CAP = 9_999
HIGHEST_PMID = 99_999_999
_WARNINGS = {
    "PhraseNotFound": "“{}” was not found, and PubMed may have dropped it from the query.",
    "QuotedPhraseNotFound": "The phrase {} is not in PubMed's phrase index.",
    "FieldNotFound": "The field [{}] does not exist, so PubMed ignored the tag.",
    "PhraseIgnored": "PubMed ignored “{}”.",
}


@dataclass(frozen=True)
class Hits:
    count: int
    translation: str
    warnings: tuple[str, ...]
    pmids: tuple[str, ...]


def read_hits(body: bytes) -> Hits:
    try:
        reply = ElementTree.fromstring(body)
        count = int(reply.findtext("Count") or "")
        pmids = tuple(str(int(entry.text or "")) for entry in reply.iterfind("IdList/Id"))
    except (ElementTree.ParseError, ValueError, LookupError):
        raise TryAgain("its answer was unreadable") from None
    remarks = [*reply.iterfind("ErrorList/*"), *reply.iterfind("WarningList/*")]
    return Hits(
        count,
        reply.findtext("QueryTranslation") or "",
        tuple(_WARNINGS.get(r.tag, "{}").format(r.text) for r in remarks if r.text),
        pmids,
    )


def count_hits(client: Client, query: str) -> Hits:
    """The count, translation and warnings, without any PMID."""
    if not query.strip():
        raise CiteSieveError("Type a PubMed query first.")
    if len(query) > limits.MAX_QUERY_CHARACTERS:
        raise CiteSieveError(
            f"The query is longer than {limits.MAX_QUERY_CHARACTERS:,} characters."
        )
    if has_numbered_lines(query):
        raise CiteSieveError(
            "PubMed takes one line from here, and would misread numbered ones. Paste the last "
            "line's “Search details” from its Advanced page."
        )
    client.progress("Asking PubMed")
    return client.esearch(query, 0, read_hits)


def all_hits(client: Client, query: str) -> Hits:
    """Every PMID that the query finds, in ascending order, however far past PubMed's cap."""
    hits = count_hits(client, query)
    if hits.count > limits.MAX_RECORDS:
        raise CiteSieveError(
            f"This query finds {hits.count:,} records, and a search may hold "
            f"{limits.MAX_RECORDS:,}. Narrow it first."
        )
    if hits.count == 0:
        return hits
    first = client.esearch(query, CAP, _read_full_page)
    found = set(first.pmids) if first.count <= CAP else _by_ranges(client, query, first)
    # PubMed changes daily, so the count may have moved while the ranges were listed.
    if len(found) != first.count and len(found) != count_hits(client, query).count:
        raise CiteSieveError(
            f"PubMed counted {first.count:,} records but listed {len(found):,}. "
            "Check the query's brackets and quotation marks, then try again."
        )
    return Hits(len(found), hits.translation, hits.warnings, tuple(sorted(found, key=int)))


def _read_full_page(body: bytes) -> Hits:
    page = read_hits(body)
    if len(set(page.pmids)) < min(page.count, CAP):
        raise TryAgain("it listed fewer records than it counted")
    return page


def _by_ranges(client: Client, query: str, first: Hits) -> set[str]:
    found: set[str] = set()
    ranges = _halves(1, HIGHEST_PMID, first)
    while ranges:
        client.progress("Listing the records", len(found), first.count)
        low, high = ranges.pop()
        page = client.esearch(f"({query}) AND {low}:{high}[UID]", CAP, _read_full_page)
        if any(not low <= int(pmid) <= high for pmid in page.pmids):
            raise CiteSieveError(
                "This query cannot be downloaded in parts. Check its brackets and quotation marks."
            )
        if page.count <= CAP:
            found.update(page.pmids)
        else:
            ranges += _halves(low, high, page)
    return found


def _halves(low: int, high: int, page: Hits) -> list[tuple[int, int]]:
    """Cutting at the median of a full page takes half a page from each side, in any sort order."""
    median = sorted(map(int, page.pmids))[len(page.pmids) // 2]
    return [(low, median - 1), (median, high)]
