"""Streaming the records of an XML file, with no DTD, entities or network."""

from collections.abc import Collection, Iterator
from typing import Any, BinaryIO

from lxml import etree

from citesieve.formats.entries import UnreadableFile
from citesieve.formats.source import MAX_RECORD_SIZE, oversized_record
from citesieve.formats.values import within_limit

Element = Any
CHUNK_BYTES = 65_536


def records(
    stream: BinaryIO, record_tags: Collection[str], part_tags: Collection[str]
) -> Iterator[list[tuple[str, Element]]]:
    """For each record its wanted parts with their tags, valid until the next is asked for."""
    parser: Any = etree.XMLPullParser(
        tag=[*record_tags, *part_tags],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    pending, line = 0, 1
    parts: list[tuple[str, Element]] = []
    try:
        chunk = stream.read(CHUNK_BYTES).lstrip()
        while chunk:
            parser.feed(chunk)
            pending += len(chunk)
            for _, element in parser.read_events():
                tag = element.tag
                parts.append((tag, element))
                if tag in record_tags:
                    pending, line = 0, element.sourceline
                    yield parts
                    parts.clear()
                    _discard(element)
            if pending > MAX_RECORD_SIZE:
                raise oversized_record(f"or after line {line:,}")
            chunk = stream.read(CHUNK_BYTES)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(
            f"the XML is damaged or cut short ({error.msg}). Download or export it again."
        ) from error


def _discard(record: Element) -> None:
    record.clear()
    while record.getprevious() is not None and record.getparent() is not None:
        del record.getparent()[0]


def text_of(element: Element) -> str:
    """All the text in an element, that of inline markup too."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return within_limit(text, f"line {element.sourceline}") if len(text) > CHUNK_BYTES else text
