"""Loading the entry terms of NLM's descriptor file, as XML or as text, for this user's queries."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from citesieve.errors import CiteSieveError
from citesieve.files import replacing
from citesieve.formats.archives import contents
from citesieve.formats.source import Source, opened
from citesieve.formats.xml_records import records
from citesieve.mesh import vocabulary
from citesieve.mesh.entry_terms import loaded_file
from citesieve.progress import Progress, silent
from citesieve.text.folding import name_key

WHERE = "nlm.nih.gov/databases/download/mesh.html"
_Descriptor = tuple[str, str, list[str]]
"""Its identifier, its heading and its entry terms."""


def load_descriptors(path: Path, progress: Progress = silent) -> int:
    """In place of any loaded before. Gives the number of terms that the bundled MeSH lacks."""
    terms: dict[str, str] = {}
    count = 0
    with opened(path, member=contents(path).members[0]) as source:
        is_xml = source.head.lstrip().startswith("<")
        for count, (ui, name, entries) in enumerate(
            _of_xml(source) if is_xml else _of_text(source.lines()), 1
        ):
            if count % 500 == 0:
                progress("Reading MeSH", *(size // 1024 for size in source.position))
            heading = vocabulary.heading_for(name_key(name), ui) or name_key(name)
            new = (
                key for key in map(name_key, (name, *entries)) if not vocabulary.heading_for(key)
            )
            terms |= {key: heading for key in new if key and heading}
    if not count:
        raise CiteSieveError(
            f"{path.name} holds no MeSH descriptors. NLM's file is named like desc2026.xml: {WHERE}"
        )
    with suppress(OSError):
        loaded_file().parent.mkdir(parents=True, exist_ok=True)
    with replacing(loaded_file()) as draft:
        text = "\n".join(f"{term}\t{heading}" for term, heading in terms.items())
        draft.write_bytes(gzip.compress(text.encode()))
    return len(terms)


def _of_xml(source: Source) -> Iterator[_Descriptor]:
    for record in records(source.markup(), ("DescriptorRecord",)):
        terms = [term.text or "" for term in record.iterfind(".//TermList/Term/String")]
        name = record.findtext("DescriptorName/String", "")
        yield record.findtext("DescriptorUI", ""), name, terms


def _of_text(lines: Iterable[str]) -> Iterator[_Descriptor]:
    name, terms = "", list[str]()
    for line in lines:
        tag, _, value = line.strip().partition(" = ")
        if tag == "MH":
            name = value
        elif tag in ("ENTRY", "PRINT ENTRY"):
            terms.append(value.partition("|")[0])
        elif tag == "UI" and name:
            yield value, name, terms
            name, terms = "", []
