"""PubMed's field tags."""

import re
from dataclasses import replace

from citesieve.query.syntax import QueryError, Term

# Each field's short tag, then its long name and other spellings.
_SPELLINGS = {
    "all": "All Fields",
    "ti": "Title|titl",
    "ab": "Abstract",
    "tiab": "Title/Abstract",
    "tw": "Text Word|Text Words|word",
    "ot": "Other Term|otrm",
    "ad": "Affiliation|affl",
    "mh": "MeSH Terms|MeSH|MeSH Term",
    "majr": "MeSH Major Topic|mj",
    "sh": "Subheading|MeSH Subheading|MeSH Subheadings|subh",
    "pt": "Publication Type|ptyp",
    "nm": "Supplementary Concept|Substance Name|subs",
    "rn": "EC/RN Number|ecno",
    "ta": "Journal|jour|is|issn",
    "au": "Author|auth|Author Name",
    "1au": "Author - First|First Author Name",
    "lastau": "Author - Last|Last Author Name",
    "fau": "Full Author Name|Author - Full",
    "cn": "Author - Corporate|Corporate Author",
    "la": "Language|lang",
    "dp": "Publication Date|Date - Publication|pdat",
    "epdat": "Electronic Publication Date",
    "ppdat": "Print Publication Date",
    "edat": "Entry Date|Date - Entry|Date - Entrez|Entrez Date",
    "crdt": "Create Date|Date - Create",
    "mhda": "MeSH Date|Date - MeSH",
    "lr": "Modification Date|Date - Modification|mdat",
    "pmid": "PMID|uid",
    "aid": "Article Identifier|lid|Location ID|doi",
    "vi": "Volume|vol",
    "ip": "Issue|iss",
    "pg": "Pagination|page",
    "sb": "Subset|Filter|filt",
}
_NOT_IN_RECORDS = (
    "pa|Pharmacological Action|gr|Grant Number|Grants and Funding|ir|Investigator|fir|"
    "Full Investigator Name|auid|Author - Identifier|book|ed|Editor|isbn|pubn|Publisher|pl|"
    "Place of Publication|si|Secondary Source ID|ps|Personal Name as Subject|cois|"
    "Conflict of Interest Statements|dcom|Completion Date|Date - Completion|jid|tt|"
    "Transliterated Title"
)
DATE_FIELDS = ("dp", "epdat", "ppdat", "edat", "crdt", "mhda", "lr")
MESH_FIELDS = ("mh", "majr", "sh")
_PROXIMITY_FIELDS = ("ti", "ab", "tiab", "ad")


def _plain(spelling: str) -> str:
    return re.sub(r"[\s\-–]", "", spelling).lower()


_FIELDS = {
    _plain(spelling): field
    for field, spellings in _SPELLINGS.items()
    for spelling in (field, *spellings.split("|"))
}


def field_of(tag: str) -> str | None:
    """The field of a tag, given without its brackets."""
    return _FIELDS.get(_plain(tag.partition(":")[0]))


def long_name(field: str) -> str:
    return _SPELLINGS[field].partition("|")[0]


def tagged(term: Term, tag: str, position: int) -> Term:
    """The term with what `tag` says about it."""
    name, colon, option = _plain(tag).partition(":")
    field = field_of(tag)
    if field is None:
        if name in _plain(_NOT_IN_RECORDS).split("|"):
            raise QueryError(
                f"[{tag}] cannot be searched offline: the project does not keep that field.",
                position,
            )
        raise QueryError(
            f"[{tag}] is not a PubMed field tag. Common ones are [tiab], [mh], [pt] and [au].",
            position,
        )
    if not colon:
        return replace(term, field=field)
    if option == "noexp" and field in (*MESH_FIELDS, "pt"):
        return replace(term, field=field, explode=False)
    if re.fullmatch(r"~[0-9]{1,6}", option) and field in _PROXIMITY_FIELDS:
        return replace(term, field=field, proximity=int(option[1:]))
    raise QueryError(
        f"[{tag}] is not possible. :noexp goes with [mh], [majr], [sh] and [pt]; "
        "a distance such as :~3 goes with [ti], [tiab] and [ad].",
        position,
    )
