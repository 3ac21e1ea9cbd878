"""Which column of a table holds which field."""

from collections.abc import Mapping, Sequence

from citesieve.formats.entries import UnreadableFile
from citesieve.formats.labels import column_key

ColumnChoice = Mapping[str, str]
"""Headers by field, as a reviewer picks them. An empty header means that no column has it."""

PICKABLE_FIELDS = {
    "title": "Title",
    "abstract": "Abstract",
    "authors": "Authors",
    "year": "Year",
    "journal": "Journal",
    "doi": "DOI",
    "pmid": "PMID",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "keywords": "Keywords",
    "mesh": "MeSH headings",
    "publication_types": "Publication types",
}
IDENTIFYING_FIELDS = frozenset({"title", "abstract", "pmid", "doi"})

# Headers without case or punctuation, best first.
_HEADERS = {
    "title": "title articletitle primarytitle documenttitle papertitle itemtitle studytitle "
    "titles ti t1 titel titre título titulo titolo",
    "abstract": "abstract abstractnote abstracttext notesabstract abstracts ab n2 "
    "briefsummary summary résumé resumen resumo zusammenfassung",
    "authors": "authors author authornames firstauthors authorfullnames authorlist contributors "
    "au a1 autoren auteurs autores firstauthor",
    "year": "year publicationyear publishedyear pubyear yearpublished yearofpublication py yr y1 "
    "jahr année año ano",
    "date": "date publicationdate datepublished dateofpublication pubdate coverdate published",
    "journal": "journal journaltitle journalname sourcetitle publicationtitle secondarytitle "
    "journalbook pubtitle periodical jf jo t2 jn so publication venue booktitle source zeitschrift",
    "journal_abbreviation": "journalabbreviation abbreviatedsourcetitle journalisoabbreviation "
    "alternatetitle1 ji",
    "doi": "doi di do doilink doiurl digitalobjectidentifier itemdoi",
    "pmid": "pmid pubmedid medlinepmid pm pubmed pubmedidentifier pmids",
    "pmcid": "pmcid",
    "accession": "accessionnumber accession an ut utuniquewosid eid pui nctnumber ui",
    "database": "nameofdatabase database db databaseprovider",
    "url": "url link plink externalurl embaselink ur",
    "issns": "issn issns sn",
    "volume": "volume vol vl vo journalvolume",
    "issue": "issue number issuenumber is ip journalissue",
    "pages": "pages startpage firstpage pagestart pagination bp",
    "last_page": "endpage lastpage pageend ep",
    "article_number": "artno articlenumber ar",
    "original_title": "originaltitle",
    "affiliations": "affiliations affiliation authoraddress authoraddresses addresses c1",
    "mesh": "meshterms mesh meshheadings meshsubjectheadings mh",
    "publication_types": "publicationtypes publicationtype documenttype doctype typeofwork dt",
    "substances": "substances chemicals",
    "languages": "languages language articlelanguage languageoforiginaldocument la",
    "source_notes": "notes extra n1",
    "keywords": "keywords keyword authorkeywords indexkeywords keywordsplus subjects de kw "
    "manualtags automatictags emtreemedicalindexterms emtreedrugindexterms",
}
_RANKS = {
    header: (name, rank)
    for name, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split())
}
_GATHERED = ("keywords", "source_notes")


class UnknownColumns(UnreadableFile):
    """A table whose headers do not say where the titles are."""


def recognise(header: Sequence[str], choice: ColumnChoice | None = None) -> dict[str, list[int]]:
    """The positions of each field that `header` names."""
    keys = [column_key(cell) if len(cell) < 300 else "" for cell in header]
    chosen = {name: column_key(cell) for name, cell in (choice or {}).items()}
    ranked = sorted(
        (_RANKS[key][1], at)
        for at, key in enumerate(keys)
        if key in _RANKS and key not in chosen.values() and _RANKS[key][0] not in chosen
    )
    positions: dict[str, list[int]] = {}
    for _, at in ranked:
        name = _RANKS[keys[at]][0]
        if name in _GATHERED or name not in positions:
            positions.setdefault(name, []).append(at)
    if (
        "volume" not in positions
        and "issue" in positions
        and keys[positions["issue"][0]] == "number"
    ):
        del positions["issue"]  # more likely the row's own number
    positions |= {name: [keys.index(key)] for name, key in chosen.items() if key and key in keys}
    return positions


def distinct_names(header: Sequence[str]) -> list[str]:
    """Headers made unique, with a name for each blank one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"Column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
