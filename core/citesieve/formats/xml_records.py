"""Streaming the records of an XML file. No DTD or outside entity is ever loaded."""

from collections.abc import Collection, Iterator
from html.entities import entitydefs
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from citesieve.formats.entries import UnreadableFile
from citesieve.formats.source import MAX_RECORD_SIZE, oversized_record
from citesieve.formats.values import within_limit

_CHUNK_BYTES = 8192  # small enough for the tree to stay in the processor's cache
_BLOCK_BYTES = 32 * _CHUNK_BYTES  # each read of a packed file has a cost of its own
_MAX_DEPTH = 5


def records(stream: IO[Any], tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of `tags`, taken off the tree as soon as it is whole.

    Looking at the growing tree is faster than `iterparse`, which has an event for every
    element.
    """
    builder = TreeBuilder()
    holder = builder.start("", {})
    parser = XMLParser(target=builder)
    parser.entity.update(entitydefs)
    count = pending = 0
    try:
        for chunk in _chunks(stream):
            parser.feed(chunk)
            pending += len(chunk)
            for record in _take(holder, tags, 0, is_whole=False):
                count, pending = count + 1, 0
                yield record
            if pending > MAX_RECORD_SIZE:
                raise oversized_record(f"number {count + 1:,}")
        parser.close()
    except (ParseError, ValueError, LookupError) as error:  # the last two for an odd encoding
        raise UnreadableFile(
            f"the XML is damaged or cut short ({error}). Download or export it again."
        ) from error
    yield from _take(holder, tags, 0, is_whole=True)


def _chunks(stream: IO[Any]) -> Iterator[Any]:
    block = stream.read(_BLOCK_BYTES).lstrip()
    while block:
        for start in range(0, len(block), _CHUNK_BYTES):
            yield block[start : start + _CHUNK_BYTES]
        block = stream.read(_BLOCK_BYTES)


def _take(parent: Element, tags: Collection[str], depth: int, is_whole: bool) -> Iterator[Element]:
    """An element is whole once another follows it."""
    children = parent[:]
    del parent[:-1]
    for child in children:
        whole = is_whole or child is not children[-1]
        if child.tag not in tags:
            if depth < _MAX_DEPTH:
                yield from _take(child, tags, depth + 1, whole)
        elif whole:
            yield child


def text_of(element: Element) -> str:
    """All the text in an element, that of inline markup too."""
    return within_limit("".join(element.itertext()), f"<{element.tag}>")
