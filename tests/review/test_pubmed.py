import random
from dataclasses import replace

import pytest

from citesieve.article import Article, Verdict
from citesieve.errors import Cancelled, CiteSieveError
from citesieve.learning.settings import Settings
from citesieve.project.facts import Fact
from citesieve.review.filters.training import train
from citesieve.review.screening.decisions import decide
from citesieve.review.sources import pubmed as actions
from citesieve.state.scores import current_scores
from citesieve.state.searches import searches
from citesieve.state.seat import outcomes
from citesieve.state.totals import totals
from tests import invented
from tests.pubmed_server import FAULTS, IMPATIENT, invented_title


def search(project, connection=IMPATIENT):
    return actions.store(project, actions.download_search(project, "aspirin", connection))


def update(project):
    return actions.store(project, actions.download_update(project, searches(project)[0], IMPATIENT))


def test_25000_hits_arrive_complete_through_faults_and_a_cancel(project, pubmed):
    pubmed.pmids = random.Random(0).sample(range(1, 41_000_000), 25_000)
    impatient = replace(IMPATIENT, timeout=3)
    faults = [step for fault in FAULTS for step in (None, fault)]

    def cancel_halfway(step, done=0, total=0):
        if step.startswith("Downloading") and done == 0:
            pubmed.faults.extend(faults)
        if step.startswith("Downloading") and done > 12_000:
            raise Cancelled

    pubmed.faults.extend(faults)
    with pytest.raises(Cancelled):
        actions.download_search(project, "aspirin", impatient, cancel_halfway)
    assert not pubmed.faults
    assert totals(project)["identified"] == 0
    pubmed.fetched.clear()
    stored = search(project, impatient)
    assert len(pubmed.fetched) < 13_000
    assert sorted(map(int, project.facts(Fact.PMID).values())) == sorted(pubmed.pmids)
    assert (stored.read, len(stored.added), stored.missing) == (25_000, 25_000, [])
    assert not actions.download_folder(project).exists()
    assert IMPATIENT.api_key.encode() not in project.path.read_bytes()


def test_an_update_adds_and_scores_only_the_new_and_flags_retracted_includes(project, pubmed):
    search(project)
    decide(project, range(1, 21, 2), Verdict.INCLUDE)
    decide(project, range(2, 21, 2), Verdict.EXCLUDE)
    train(project, Settings(utility=1))
    pubmed.pmids += [7, 500]
    pubmed.retracted = {103, 104}
    pubmed.fetched.clear()
    stored = update(project)
    assert sorted(pubmed.fetched) == [7, *range(101, 121, 2), 500]
    assert [project.article(article).pmid for article in stored.added] == ["7", "500"]
    scores = current_scores(project).by_article
    assert scores[stored.added[0]].score > scores[stored.added[1]].score
    assert stored.retracted == [3]
    assert project.article(3).is_retracted
    assert outcomes(project)[3].verdict == Verdict.INCLUDE
    first, second = searches(project)
    assert (second.details.update_of, second.records) == (first.uuid, 2)
    assert (totals(project)["identified"], totals(project)["duplicates"]) == (32, 0)

    again = update(project)
    assert (again.added, again.retracted) == ([], [])
    assert again.summary[0] == "0 new articles added; 32 already in the project."


def test_completing_fills_gaps_but_never_from_another_paper(project, pubmed):
    known = [
        Article(pmid="101"),
        Article(title=invented_title(102).upper(), pmid="102"),
        Article(title="Ferry crews at night", pmid="103"),
        Article(title="Gone from PubMed", pmid="999"),
        Article(title="No PMID"),
        *invented.articles(1),
    ]
    invented.add(project, known, database="Embase")
    before = totals(project)
    stored = actions.store(project, actions.download_completions(project, IMPATIENT))
    assert pubmed.requests[0]["id"] == "101,102,103,999"
    assert (stored.completed, stored.mismatched, stored.missing) == ([1, 2], [3], ["999"])
    assert project.article(1).title == invented_title(101)
    assert project.article(2).mesh[0].name == "Humans"
    assert project.article(3) == known[2]
    assert totals(project) == before


def test_offline_changes_nothing(project, pubmed_offline):
    with pytest.raises(CiteSieveError, match="cannot be reached"):
        search(project)
    assert searches(project) == []
    assert not actions.download_folder(project).exists()


def test_a_search_from_elsewhere_is_never_sent_to_pubmed(project, pubmed):
    invented.add(project, invented.articles(1), database="Embase", query="exp aspirin/")
    with pytest.raises(CiteSieveError, match="Only a PubMed search"):
        update(project)
    assert pubmed.requests == []
