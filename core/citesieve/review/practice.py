"""The practice review: invented articles, partly screened, so that every page shows something."""

from dataclasses import replace
from pathlib import Path

from citesieve.article import Article, Verdict
from citesieve.progress import Progress, silent
from citesieve.project.events import Origin, Retrieval
from citesieve.project.project import Project
from citesieve.ranking.ranker import Hints, Ranker
from citesieve.review.filters.training import question_settings, train
from citesieve.review.practice_articles import Phrases, Study, invent_studies, load_phrases
from citesieve.review.questions import change_protocol, rename_question
from citesieve.review.screening.decisions import decide, write_note
from citesieve.review.screening.full_text import assess, set_retrieval
from citesieve.review.sources.importing import add_search
from citesieve.state.outcomes import Status
from citesieve.state.seat import outcomes

FIRST_SEARCH = 420
SECOND_SEARCH = 140
FOUND_TWICE = 18
READ_AT_RANDOM = 130
READ_RANKED = 45
FULL_TEXTS_READ = 12


def create_practice_review(path: Path, progress: Progress = silent) -> None:
    """The file appears at `path` only once it is complete."""
    progress("Inventing articles")
    phrases = load_phrases()
    studies = invent_studies(phrases, FIRST_SEARCH + SECOND_SEARCH)
    with Project.drafted(path) as project:
        project.found()
        # One action with no label, so that Undo does not take the practice review apart.
        with project.action():
            rename_question(project, project.question, phrases["name"])
            change_protocol(
                project,
                criteria=phrases["criteria"],
                include_keywords=tuple(phrases["include_keywords"]),
                exclude_keywords=tuple(phrases["exclude_keywords"]),
                utility=8.0,
            )
            records = _search(project, [study.article for study in studies])
            progress("Screening the first articles")
            _screen(project, records, studies, phrases)
            _read_full_texts(project)
        train(project, question_settings(project), "Practice filter", progress)


def _search(project: Project, articles: list[Article]) -> list[int]:
    """Store two overlapping searches, and give each article's first record."""
    first = add_search(
        project,
        articles[:FIRST_SEARCH],
        database="Invented database A",
        query='"Accidental Falls"[mh] AND (exercise OR training OR prevent*)',
    )
    again = [
        replace(article, title=article.title.title(), mesh=(), publication_types=())
        for article in articles[: FOUND_TWICE * 20 : 20]
    ]
    # A few are too bare to be merged unseen, and wait for the reviewer.
    again[-3:] = [
        Article(title=article.title, authors=article.authors[:1], journal=article.journal)
        for article in again[-3:]
    ]
    second = add_search(
        project,
        articles[FIRST_SEARCH:] + again,
        database="Invented database B",
        query="(fall* OR balance) AND (older OR elderly)",
    )
    return [*first.records, *second.records[:SECOND_SEARCH]]


def _screen(project: Project, records: list[int], studies: list[Study], phrases: Phrases) -> None:
    ranker = Ranker([study.article for study in studies])
    hints = Hints(phrases["criteria"], phrases["include_keywords"], phrases["exclude_keywords"])
    labels: dict[int, bool] = {}
    for turn in range(READ_AT_RANDOM + READ_RANKED):
        origin = Origin.RANDOM if turn < READ_AT_RANDOM else Origin.RANKED
        row = turn if origin == Origin.RANDOM else int(ranker.rank(labels, hints)[0])
        article, reason = project.catalog.article_of[records[row]], studies[row].exclusion_reason
        labels[row] = not reason
        verdict = Verdict.EXCLUDE if reason else Verdict.INCLUDE
        if not studies[row].article.abstract and reason in ("", "Wrong outcome"):
            verdict = Verdict.MAYBE
            write_note(project, article, "No abstract, so the full text has to decide.")
        decide(project, [article], verdict, reason=reason, origin=origin)


def _read_full_texts(project: Project) -> None:
    included = outcomes(project).with_status(Status.INCLUDED)
    unobtainable, no_falls, too_young, *eligible = included[:FULL_TEXTS_READ]
    set_retrieval(project, [unobtainable], Retrieval.NOT_RETRIEVED)
    assess(project, [no_falls], Verdict.EXCLUDE, "Wrong outcome")
    assess(project, [too_young], Verdict.EXCLUDE, "Wrong population")
    assess(project, eligible, Verdict.INCLUDE)
