"""The corners of the rules that reviewers rely on, each of which mutation testing found bare."""

import pytest

from citesieve.article import Article, Stage, Verdict
from citesieve.project.events import Origin, Portion, Vote
from citesieve.review.questions import add_question, change_protocol
from citesieve.review.screening.decisions import decide, record_consensus, write_note
from citesieve.review.sources.duplicates import merge as merge_articles
from citesieve.review.team.people import reviewer_named, switch_reviewer
from citesieve.state.outcomes import Status
from citesieve.state.seat import (
    artifacts,
    hidden_articles,
    is_blind,
    may_see,
    notes,
    outcomes,
    training_labels,
)
from tests import invented
from tests.team import merge

INCLUDE, MAYBE, EXCLUDE = Verdict
STOPPED = "stopped"


@pytest.fixture
def other(project):
    invented.add(project, invented.articles(3))
    change_protocol(project, screeners=2, full_text_screeners=2)
    return reviewer_named(project, "B")


def vote(project, verdict, reviewer, article=1, **options):
    if verdict == STOPPED:
        verdict, options = EXCLUDE, {"origin": Origin.AUTOMATION, "detail": "stop"}
    decide(project, [article], verdict, reviewer=reviewer, **options)


@pytest.mark.parametrize(
    ("mine", "theirs", "status", "waits"),
    [
        (EXCLUDE, STOPPED, Status.EXCLUDED, False),
        (INCLUDE, STOPPED, Status.UNFINISHED, False),
        (MAYBE, STOPPED, Status.UNFINISHED, False),
        (STOPPED, EXCLUDE, Status.EXCLUDED, False),
        (STOPPED, INCLUDE, Status.UNFINISHED, True),
        (STOPPED, STOPPED, Status.AUTOMATED, False),
        (STOPPED, None, Status.AUTOMATED, False),
        (None, STOPPED, Status.UNSCREENED, True),
        (None, EXCLUDE, Status.UNFINISHED, True),
        (EXCLUDE, None, Status.UNFINISHED, False),
    ],
)
def test_a_stop_stands_in_only_beside_an_exclude(project, other, mine, theirs, status, waits):
    vote(project, theirs, other)
    vote(project, mine, project.reviewer)
    view = outcomes(project)
    assert (view[1].status, view.waits(1), view.waiting_count) == (status, waits, 2 + waits)
    assert [d.event.reviewer for d in view[1].automation if waits] == [project.reviewer] * (
        waits and mine == STOPPED
    )


@pytest.mark.parametrize("votes", [(), (INCLUDE,), (INCLUDE, MAYBE)])
def test_a_consensus_is_final_however_many_voted(project, other, votes):
    for verdict, reviewer in zip(votes, (project.reviewer, other), strict=False):
        vote(project, verdict, reviewer)
    record_consensus(project, 1, EXCLUDE)
    outcome = outcomes(project)[1]
    assert (outcome.status, outcome.is_read, outcome.is_kept) == (Status.EXCLUDED, True, False)
    assert not outcomes(project).waits(1)


@pytest.mark.parametrize("reasons", [("Animals", ""), ("", "Animals")])
def test_the_reason_that_was_given_is_the_one_reported(project, other, reasons):
    for reason, reviewer in zip(reasons, (project.reviewer, other), strict=True):
        vote(project, EXCLUDE, reviewer, reason=reason)
    assert outcomes(project)[1].reason == "Animals"


def test_one_reviewer_s_differing_duplicates_are_no_decision_and_no_consensus(project):
    invented.add(project, [invented.articles(1)[0], Article(title="The same paper")])
    decide(project, [1], INCLUDE)
    decide(project, [2], EXCLUDE)
    merge_articles(project, [1, 2])
    assert outcomes(project)[1].by(project.reviewer) is None
    reviewer_named(project, "B")
    decide(project, [1], INCLUDE)
    assert outcomes(project)[1].by(project.reviewer).verdict == INCLUDE
    assert outcomes(project)[1].consensus is None


def test_blinding_is_by_question(project, other):
    main = project.question
    vote(project, INCLUDE, other)
    theirs = project.log.all(Vote)[-1]
    switch_reviewer(project, other)
    project.artifacts.add("filter", main, "Theirs", {}, b"")
    switch_reviewer(project, reviewer_named(project, "C"))
    project.question_override = add_question(project, "Harms")
    assert (is_blind(project), is_blind(project, main)) == (False, True)
    assert (hidden_articles(project), hidden_articles(project, main)) == (set(), {1})
    assert not may_see(project, theirs)
    assert artifacts(project, "filter", main) == []
    decide(project, [2], INCLUDE)
    assert (training_labels(project), training_labels(project, question=main)) == ({2: True}, {})


def test_an_owed_full_text_hides_its_own_stage_and_the_notes(project, other):
    for reviewer in (project.reviewer, other):
        vote(project, INCLUDE, reviewer)
    vote(project, INCLUDE, other, stage=Stage.FULL_TEXT)
    write_note(project, 1, "Theirs", other)
    write_note(project, 1, "Mine")
    *_, on_abstract, on_full_text, their_note, my_note = project.log.events
    seen = [may_see(project, e) for e in (on_abstract, on_full_text, their_note, my_note)]
    assert seen == [True, False, False, True]
    assert list(notes(project, 1).values()) == ["Mine"]
    assert outcomes(project, Stage.FULL_TEXT).waits(1)
    assert not outcomes(project, Stage.FULL_TEXT).waits(2)


def test_a_share_is_nobody_else_s_to_screen_and_is_not_hidden(project, hand_over):
    invented.add(project, invented.articles(4))
    theirs = hand_over("B", Portion.SHARE, 3)
    shared = sorted(map(theirs.catalog.number, theirs.catalog.articles))
    view = outcomes(project)
    assert ([a for a in range(1, 6) if not view.waits(a)], view.waiting_count) == ([*shared, 5], 1)
    decide(theirs, [1], INCLUDE)
    write_note(theirs, 2, "Unsure")
    merge(project, theirs)
    assert (outcomes(project)[shared[0]].status, is_blind(project)) == (Status.INCLUDED, False)
    assert list(notes(project, shared[1]).values()) == ["Unsure"]
    assert (outcomes(project).waiting_count, outcomes(project).unread_count) == (1, 3)


def test_where_one_is_enough_a_colleague_s_stop_is_shown_and_still_waits(project):
    invented.add(project, invented.articles(2))
    vote(project, STOPPED, reviewer_named(project, "B"))
    view = outcomes(project)
    assert (view[1].status, view.waits(1), view.withholds(1)) == (Status.AUTOMATED, True, False)
    assert (view.unread(), view.unread_count) == ([1, 2], 2)


def test_what_is_hidden_counts_as_unread(project, other):
    vote(project, INCLUDE, other)
    vote(project, INCLUDE, project.reviewer, 2)
    assert (outcomes(project).unread(), outcomes(project).unread_count) == ([1, 3], 2)
    assert training_labels(project) == {2: True}
