"""The invented articles of the practice review, composed from a bank of phrases."""

import math
import random
import re
import string
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from citesieve.article import Article, Heading, Qualifier

ASPECTS = ("design", "people", "treatment", "outcome")
# Titles that share more of their words than this would be offered as possible duplicates.
MOST_SHARED_WORDS = 0.6
SHORTEST_FOLLOW_UP = 6

Phrases = dict[str, Any]


@dataclass(frozen=True)
class Study:
    article: Article
    exclusion_reason: str
    """Empty when the study meets the criteria."""


def load_phrases() -> Phrases:
    bank = files("citesieve_resources") / "practice" / "phrases.toml"
    return tomllib.loads(bank.read_text(encoding="utf-8"))


def invent_studies(phrases: Phrases, count: int, seed: int = 0) -> list[Study]:
    chance = random.Random(seed)
    studies: list[Study] = []
    titles: list[set[str]] = []
    while len(studies) < count:
        study = _invent_study(phrases, chance)
        words = set(study.article.title.lower().split())
        if all(len(words & other) <= MOST_SHARED_WORDS * len(words | other) for other in titles):
            studies.append(study)
            titles.append(words)
    chance.shuffle(studies)
    return studies


def _invent_study(phrases: Phrases, chance: random.Random) -> Study:
    def vary(text: str) -> str:
        return re.sub(r"\[(.*?)\]", lambda choice: chance.choice(choice[1].split("|")), text)

    def write(template: str) -> str:
        text = vary(template).format_map(facts)
        return text[:1].upper() + text[1:]

    def some(kind: str) -> str:
        return " ".join(map(write, chance.sample(phrases[kind], chance.randint(1, 2))))

    picked = {}
    for aspect in ASPECTS:
        options = phrases[aspect]["options"]
        [picked[aspect]] = chance.choices(options, [option["weight"] for option in options])
    design = picked["design"]
    ratio, spread = chance.uniform(0.6, 1.1), math.exp(chance.uniform(0.12, 0.4))
    facts = {aspect: vary(picked[aspect]["words"]) for aspect in ASPECTS[1:]} | {
        "measure": vary(picked["outcome"]["measure"]),
        "comparator": chance.choice(phrases["comparators"]),
        "place": chance.choice(phrases["places"]),
        "size": str(chance.randint(48, 900)),
        "months": chance.choice(["2", "3", "4", "6", "6", "9", "12", "12", "18", "24"]),
        "effect": f"{ratio:.2f} (95% CI {ratio / spread:.2f} to {ratio * spread:.2f})",
    }
    sections = {"BACKGROUND": some("background"), "METHODS": write(design["methods"])}
    if "results" in design:
        sections["RESULTS"] = f"{write(design['results'])} {some('asides')}"
        sections["CONCLUSIONS"] = some("conclusions")
    # As in a real search, some records lack an abstract and indexers overlook some headings.
    abstract = "\n".join(f"{label}: {text}" for label, text in sections.items())
    headings = [text for part in picked.values() for text in part["mesh"] if chance.random() < 0.7]
    page = chance.randint(1, 900)
    year = chance.randint(2004, 2024)
    article = Article(
        title=write(chance.choice(design["titles"])),
        abstract=abstract if chance.random() < 0.95 else "",
        authors=tuple(_invent_author(phrases, chance) for _ in range(chance.randint(2, 6))),
        journal=chance.choice(phrases["journals"]),
        year=year,
        volume=str(year - 1990),
        pages=f"{page}-{page + chance.randint(5, 12)}",
        mesh=tuple(map(_heading, ["Humans", *headings])),
        publication_types=("Journal Article", *(design["types"] if chance.random() < 0.9 else ())),
        languages=("eng",),
    )
    failed = (phrases[aspect]["reason"] for aspect in ASPECTS if "eligible" not in picked[aspect])
    too_short = int(facts["months"]) < SHORTEST_FOLLOW_UP
    return Study(article, next(failed, phrases["design"]["reason"] if too_short else ""))


def _invent_author(phrases: Phrases, chance: random.Random) -> str:
    surname = chance.choice(phrases["surname_starts"]) + chance.choice(phrases["surname_ends"])
    return f"{surname}, {chance.choice(string.ascii_uppercase)}"


def _heading(text: str) -> Heading:
    name, *qualifiers = text.split("/")
    return Heading(
        name.lstrip("*"),
        major=name.startswith("*"),
        qualifiers=tuple(Qualifier(q.lstrip("*"), major=q.startswith("*")) for q in qualifiers),
    )
