"""Small invented reviews for tests: includes are about footbaths, excludes about much else."""

import random
from dataclasses import replace

from citesieve.article import Article, Heading, Verdict
from citesieve.project.searches import SearchDetails
from citesieve.review.screening.decisions import decide

RELEVANT = ["footbath", "cramp", "randomized", "placebo", "crews", "nocturnal"]
OTHER = ["rats", "harbour", "survey", "diesel", "tonsil", "humming", "lighthouse", "desks"]
COMMON = ["patients", "weeks", "sleep", "pain", "group", "effect", "ferry", "study", "night"]


def is_relevant(number):
    """`number` counts from 1, as article ids do in a project with one search."""
    return number % 5 == 0


def articles(count, first=1):
    made = []
    for number in range(first, first + count):
        chance = random.Random(number)
        own, other = (RELEVANT, OTHER) if is_relevant(number) else (OTHER, RELEVANT)
        words = chance.choices(own, k=6) + chance.choices(other, k=2) + chance.choices(COMMON, k=20)
        chance.shuffle(words)
        made.append(
            Article(
                title=f"Study {number} of {' '.join(words[:5])}",
                abstract="METHODS: " + " ".join(words) + ".",
                authors=(f"Quillfeather{number}, O.",),
                journal="Harbour Medicine",
                year=2000 + number % 20,
                pmid=str(99_000_000 + number),
                mesh=(Heading("Humans" if is_relevant(number) else "Rats"),),
                publication_types=("Journal Article",),
            )
        )
    return made


def without_pmids(count, first=1):
    """For tests that merge by hand, which two PMIDs rule out."""
    return [replace(article, pmid="") for article in articles(count, first)]


def add(project, records, **details):
    search = project.add_search(SearchDetails(**{"database": "PubMed", **details}))
    return project.add_records(search, records)


def decide_truthfully(project, ids, **options):
    for verdict, wanted in ((Verdict.INCLUDE, True), (Verdict.EXCLUDE, False)):
        decide(project, [i for i in ids if is_relevant(i) == wanted], verdict, **options)
