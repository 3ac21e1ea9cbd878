"""PubMed's stop words."""

from functools import cache
from importlib.resources import files


@cache
def stopwords() -> frozenset[str]:
    listing = files("citesieve_resources") / "vocabulary" / "stopwords.txt"
    return frozenset(listing.read_text(encoding="utf-8").split())
