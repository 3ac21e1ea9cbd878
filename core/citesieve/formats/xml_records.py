"""Streaming the records of an XML file, with no DTD, entities or network."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from citesieve.formats.entries import UnreadableFile
from citesieve.formats.source import MAX_RECORD_SIZE, oversized_record
from citesieve.formats.values import within_limit

Element = Any
CHUNK_BYTES = 65_536


def records(stream: BinaryIO, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of `tags`. It is emptied when the next is asked for."""
    parser: Any = etree.XMLPullParser(
        tag=tags,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    pending, line = 0, 1
    try:
        chunk = stream.read(CHUNK_BYTES).lstrip()
        while chunk:
            parser.feed(chunk)
            pending += len(chunk)
            for _, element in parser.read_events():
                pending, line = 0, element.sourceline
                yield element
                element.clear()
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
            if pending > MAX_RECORD_SIZE:
                raise oversized_record(f"or after line {line:,}")
            chunk = stream.read(CHUNK_BYTES)
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(
            f"the XML is damaged or cut short ({error.msg}). Download or export it again."
        ) from error


def text_of(element: Element) -> str:
    """All the text in an element, that of inline markup too."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return within_limit(text, f"line {element.sourceline}") if len(text) > CHUNK_BYTES else text
