"""PubMed XML: EFetch replies and NLM's baseline files, articles and books.

Making a Python object for an element is the main cost, so each record is walked once, in C,
and only elements that have a handler are touched.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from citesieve.article import Article, Heading, Qualifier
from citesieve.formats.entries import Entry, Reading
from citesieve.formats.source import Source
from citesieve.formats.values import one_line, parse_date, parse_doi, parse_year
from citesieve.formats.xml_records import Element, records, text_of

_RECORD_TAGS = ("PubmedArticle", "PubmedBookArticle")
_Found = defaultdict[str, list[Any]]
_Handler = Callable[[Element, _Found], None]
_HISTORY = {"entrez": "create_date", "pubmed": "entry_date", "medline": "mesh_date"}
_IDENTIFIERS = {"doi": "doi", "pmc": "pmcid"}


def parse_pubmed_xml(stream: BinaryIO) -> Iterator[Article]:
    return map(_article, records(stream, _RECORD_TAGS))


def read(source: Source) -> Reading:
    # Files from before 2017 have citations with no PubmedArticle around them.
    tags = ("MedlineCitation",) if "<MedlineCitationSet" in source.head else _RECORD_TAGS
    for number, record in enumerate(records(source.binary(), tags), 1):
        yield Entry(_article(record), f"record {number}")


def _text(element: Element) -> str:
    text = text_of(element)
    return text.strip() if text.isprintable() and "  " not in text else one_line(text)


def _text_into(name: str) -> _Handler:
    def handle(element: Element, found: _Found) -> None:
        if text := _text(element):
            found[name].append(text)

    return handle


def _date(element: Element) -> str:
    return parse_date(" ".join([part.text or "" for part in element[:3]]).strip()[:40])


def _date_into(name: str) -> _Handler:
    return lambda element, found: found[name].append(_date(element))


def _history(element: Element, found: _Found) -> None:
    if name := _HISTORY.get(element.get("PubStatus")):
        found[name].append(_date(element))


def _sections_into(name: str) -> _Handler:
    def handle(element: Element, found: _Found) -> None:
        for section in element.iterchildren("AbstractText"):
            if text := _text(section):
                label = section.get("Label", "UNLABELLED")
                found[name].append(text if label in ("UNLABELLED", "") else f"{label}: {text}")

    return handle


def _authors(element: Element, found: _Found) -> None:
    if element.get("Type") == "editors":
        return
    authors = found["authors"]
    for author in element:
        if author.get("ValidYN") == "N":
            continue
        name = {part.tag: part.text for part in author}
        if last := name.get("LastName"):
            given = name.get("ForeName") or name.get("FirstName") or name.get("Initials") or ""
            authors.append(one_line(f"{last}, {given} {name.get('Suffix') or ''}").rstrip(","))


def _headings(element: Element, found: _Found) -> None:
    headings = found["mesh"]
    qualifiers: list[Qualifier] = []
    # Backwards, so that a heading's qualifiers are known when its name comes.
    for part in reversed(list(element.iter("DescriptorName", "QualifierName"))):
        name, ui, major = part.text or "", part.get("UI", ""), part.get("MajorTopicYN") == "Y"
        if part.tag == "QualifierName":
            qualifiers.append(Qualifier(name, ui, major))
        else:
            headings.append(Heading(name, ui, major, tuple(qualifiers[::-1])))
            qualifiers.clear()
    headings.reverse()


def _identifiers(element: Element, found: _Found) -> None:
    """Reached from the record's own parts: its references have identifier lists too."""
    for identifiers in element.iterchildren("ArticleIdList"):
        for identifier in identifiers:
            if name := _IDENTIFIERS.get(identifier.get("IdType")):
                found[name].insert(0, _text(identifier))


def _location(element: Element, found: _Found) -> None:
    if element.get("ValidYN") != "N":
        found["doi" if element.get("EIdType") == "doi" else "location"].append(_text(element))


def _correction(element: Element, found: _Found) -> None:
    if element.get("RefType") in ("RetractionIn", "PartialRetractionIn"):
        notice = one_line(element.findtext("RefSource") or "Retracted")
        pmid = element.findtext("PMID")
        found["retraction_notices"].append(f"{notice} PMID: {pmid}" if pmid else notice)


def _citation(element: Element, found: _Found) -> None:
    found["medline_status"].append(element.get("Status", ""))
    found["pmid"] += map(_text, element.iterchildren("PMID"))
    if element.tag == "BookDocument":
        _identifiers(element, found)


_HANDLERS: dict[str, _Handler] = {
    "MedlineCitation": _citation,
    "BookDocument": _citation,
    "PubmedData": _identifiers,
    "PubmedBookData": _identifiers,
    "ELocationID": _location,
    "AuthorList": _authors,
    "MeshHeadingList": _headings,
    "CommentsCorrections": _correction,
    "PubMedPubDate": _history,
    "Abstract": _sections_into("abstract"),
    "OtherAbstract": _sections_into("other_abstract"),
    "PubDate": _date_into("print_date"),
    "ArticleDate": _date_into("electronic_date"),
    "DateRevised": _date_into("revision_date"),
    "ArticleTitle": _text_into("title"),
    "VernacularTitle": _text_into("original_title"),
    "BookTitle": _text_into("book"),
    "Title": _text_into("journal"),
    "MedlineTA": _text_into("journal_abbreviation"),
    "ISSN": _text_into("issns"),
    "ISSNLinking": _text_into("issns"),
    "Volume": _text_into("volume"),
    "Issue": _text_into("issue"),
    "MedlinePgn": _text_into("pages"),
    "CollectiveName": _text_into("corporate_authors"),
    "Affiliation": _text_into("affiliations"),
    "PublicationType": _text_into("publication_types"),
    "NameOfSubstance": _text_into("substances"),
    "SupplMeshName": _text_into("substances"),
    "RegistryNumber": _text_into("registry_numbers"),
    "Keyword": _text_into("keywords"),
    "Language": _text_into("languages"),
}
_HANDLED_TAGS = tuple(_HANDLERS)
_FIRST_ONLY = (
    *("title", "original_title", "journal", "journal_abbreviation", "volume", "issue", "pages"),
    *("pmid", "doi", "pmcid", "medline_status", "book", "location", "print_date"),
    *("electronic_date", "entry_date", "create_date", "mesh_date", "revision_date"),
)


def _article(record: Element) -> Article:
    found: _Found = defaultdict(list)
    for element in record.iter(_HANDLED_TAGS):
        _HANDLERS[element.tag](element, found)
    fields: dict[str, Any] = {name: (found.pop(name, None) or [""])[0] for name in _FIRST_ONLY}
    book, location = fields.pop("book"), fields.pop("location")
    fields["title"] = fields["title"] or fields["original_title"] or book
    if book:
        fields["journal"] = book
    fields["pages"] = fields["pages"] or (location if len(location) <= 12 else "")
    fields["doi"] = fields["doi"] and parse_doi(fields["doi"])
    fields["year"] = parse_year(fields["print_date"] or fields["electronic_date"])
    for name in ("abstract", "other_abstract"):
        fields[name] = "\n".join(found.pop(name, ()))
    for name in ("issns", "affiliations"):
        fields[name] = tuple(dict.fromkeys(found.pop(name, ())))
    fields["registry_numbers"] = tuple(n for n in found.pop("registry_numbers", ()) if n != "0")
    fields.update((name, tuple(items)) for name, items in found.items())
    return Article(**fields)
