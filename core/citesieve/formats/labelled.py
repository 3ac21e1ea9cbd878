"""The tagged texts that need no more than a table: RefWorks, Cochrane, Ovid and CNKI."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from citesieve.formats import identity
from citesieve.formats.citations import build_entry
from citesieve.formats.entries import Problem, Reading
from citesieve.formats.named import named_fields
from citesieve.formats.tagged import Dialect, Line, tagged_records

_Tags = dict[str, list[str]]
_OVID_NUMBER = r"<\d+\.? ?>\s*$"
_AFFILIATION_MARKS = re.compile(r"\s*\[[^\]]*\]|(?<=[^\d\s,])[ ,]+\d[\d,*+ ]*(?=;|$)", re.M)
_AFTER_INITIALS = re.compile(r"(?<= [A-Z]\.) +(?=\w\w)|(?<= [A-Z]{2}\.) +|(?<=[A-Z]{3}\.) +|  +")


@dataclass(frozen=True)
class Labelled:
    """`names` gives tags the names that a table's columns would have, as "TAG=name TAG=name"."""

    dialect: Dialect
    names: str = ""
    tidy: Callable[[_Tags], None] = lambda _: None

    def read(self, lines: Iterable[Line]) -> Reading:
        names = dict(pair.split("=") for pair in self.names.split())
        for record in tagged_records(lines, self.dialect):
            if isinstance(record, Problem):
                yield record
                continue
            tags: _Tags = {}
            for tag, texts in record.tags.items():
                tags.setdefault(names.get(tag, "") if names else tag, []).extend(texts)
            self.tidy(tags)
            yield build_entry(named_fields(tags), record.place)


def _tidy_refworks(tags: _Tags) -> None:
    """CNKI gives the whole range as the last page, and several authors on a line."""
    if not any(tags.get("pages", ())):
        tags["pages"] = tags.pop("endpage", [])
    for name in ("authors", "keywords"):
        tags[name] = [";".join(tags.get(name, ())) + ";"]


def _tidy_ovid(tags: _Tags) -> None:
    for name in tags.keys() & {"authors", "authorfullnames", "AUTHOR", "AUTHORS"}:
        people = _AFFILIATION_MARKS.sub("", "\n".join(tags[name]).strip())
        tags[name] = [people if ";" in people else _AFTER_INITIALS.sub(";", people)]
    # Only MEDLINE's subject headings are MeSH, and only its records say so in these labels.
    if tags.keys() & {"NLM JOURNAL CODE", "NLM JOURNAL NAME", "UNIQUE IDENTIFIER"}:
        tags.setdefault("database", ["MEDLINE"])
    if "subjects" in tags and identity.is_from_medline(tags, tags.get("url", ())):
        tags["mesh"] = tags.pop("subjects")


_REFWORKS_NAMES = (
    "RT=referencetype A1=authors T1=title JF=journal T2=booktitle JO=journalabbreviation YR=year "
    "FD=date VO=volume IS=issue SP=pages OP=endpage K1=keywords AB=abstract NO=notes A2=editors "
    "PB=publisher PP=place SN=issn AD=affiliations AN=accession LA=language OT=originaltitle "
    "UL=url LK=links DO=doi DB=database DS=databaseprovider PMID=pmid PMCID=pmcid"
)
_REFWORKS_TAGS = "|".join(re.findall(r"(\w+)=", _REFWORKS_NAMES))
REFWORKS = Labelled(
    Dialect(
        re.compile(
            rf"({_REFWORKS_TAGS}|SR|ID|ED|A[3-6]|T3|U\d+|AV|CL|SF|CN|IP|RD|ST|SL|LL|CR|W[TVP]|OL|vo)"
            r"(?: |$)"
        ),
        once={"RT"},
        titles={"T1"},
        start="RT",
    ),
    _REFWORKS_NAMES,
    _tidy_refworks,
)
COCHRANE = Labelled(
    Dialect(
        re.compile(r"(ID|AU|TI|OT|SO|YR|VL|NO|PG|PM|XR|PT|KY|DOI|AB|US|PB|CC|AD|LA|EN):(?:\s|$)"),
        once={"ID", "TI"},
        titles={"TI"},
        start="ID",
    ),
    "ID=accession AU=authors TI=title OT=originaltitle SO=journal YR=year VL=volume NO=issue "
    "PG=pages PM=pmid PT=publicationtypes KY=keywords DOI=doi AB=abstract US=url PB=publisher "
    "AD=affiliations LA=language XR=trialnumbers",
)
OVID_TAGGED = Labelled(
    Dialect(
        re.compile(rf"([A-Z][A-Z0-9](?=  [-–—])|(?={_OVID_NUMBER})<)(?:  [-–—]|.*)"),
        once={"VN", "<"},
        titles={"TI"},
    ),
    "DB=database UI=accessionnumber AN=accession PM=pmid TI=title OT=originaltitle SO=source "
    "AU=authors FA=authorfullnames AB=abstract YR=year DP=date MH=subjects SH=subjects "
    "KW=keywords KF=keywords ID=keywords DE=keywords PT=publicationtypes IS=issn IB=isbn DO=doi "
    "DI=doi LG=language IN=affiliations PB=publisher JN=journal VO=volume IP=issue PG=pages "
    "XL=url UR=url SI=trialnumbers CN=trialnumbers",
    _tidy_ovid,
)
OVID_LABELLED = Labelled(
    Dialect(
        re.compile(rf"([A-Z][A-Za-z/ .()&-]{{1,50}}?(?=:?\s*$)|(?={_OVID_NUMBER})<).*"),
        once={"<", "TITLE"},
        titles={"TITLE"},
        start="<",
        indented=True,
    ),
    tidy=_tidy_ovid,
)
CNKI = Labelled(
    Dialect(
        re.compile(r"\{?([A-Z][A-Za-z ]{1,20}(?:-\w{1,12}|(?=\})))\}?[:：]"),
        once={"SRCDATABASE-来源库", "TITLE-题名", "REFERENCE TYPE", "TITLE"},
        titles={"TITLE-题名", "TITLE"},
    )
)
