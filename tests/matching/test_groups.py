"""The records here are invented."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citesieve.article import Article
from citesieve.formats.reading import read_articles
from citesieve.matching.candidates import candidate_pairs
from citesieve.matching.citation import citation
from citesieve.matching.groups import find_duplicates
from tests import duplicate_sets

TITLE = "Warm footbaths for haemolytic night cramp in men on ferries"
PAPER = Article(
    title=TITLE,
    authors=("Müller, Odo", "van Dyke, B", "Tern, C"),
    journal="Journal of Harbour Medicine",
    year=2020,
    volume="12",
    issue="3",
    pages="1234-1239",
)
UNPLACED = {"volume": "", "issue": "", "pages": ""}
DOI = {"doi": "10.5555/1"}


def verdict(first, second):
    found = find_duplicates([replace(PAPER, **first), replace(PAPER, **second)])
    return "certain" if found.certain else "possible" if found.possible else "different"


@pytest.mark.parametrize(
    "changes",
    [
        {"title": TITLE.upper() + "."},
        {"title": f"[{TITLE}]. [Review] [16 refs] [Polish]"},
        {"title": f"{TITLE}.[Erratum appears in J Harb Med. 2021;13(1):9]"},
        {"title": "Warm foot-baths for <i>hemolytic</i> night cramp in men on ferres"},
        {"title": f"{TITLE}: a randomised trial"},
        {"title": "Тёплые ванны для ног", "original_title": TITLE},
        {"authors": ("Mueller O",), "journal": "J Harb Med", "pages": "1234-9"},
        {"year": 2019},
        {"pages": "12-Jul"},
        {"authors": ()},
        {"pmid": "99000001", **DOI},
        {"journal": "J. Harb. Med.", **UNPLACED},
    ],
)
def test_the_same_paper_from_another_database_is_certain(changes):
    assert verdict({}, changes) == "certain"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"pmid": "99000001", **DOI}, {"pmid": "99000002", **DOI}),
        (DOI, {"doi": "10.5555/2"}),
        (DOI, {"title": "Humming and the tonsils of lighthouse keepers", **DOI}),
        (DOI, {"title": f"Erratum: {TITLE}", **DOI}),
        ({}, {"title": f"Correction to: {TITLE}", **UNPLACED}),
        ({}, {"title": f"{TITLE} (vol 12, pg 1234, 2020)", "pages": "1500"}),
        ({}, {"publication_types": ("Published Erratum",)}),
        ({}, {"title": f"{TITLE} - Reply"}),
        ({}, {"title": f"Re: {TITLE}"}),
        ({"title": f"{TITLE}. Part 1"}, {"title": f"{TITLE}. Part 2"}),
        ({}, {"title": f"{TITLE}: part II"}),
        ({}, {"title": TITLE.replace("men", "women")}),
        ({}, {"issue": "Suppl 1", "pages": "S77"}),
        ({}, {"publication_types": ("Conference Abstract",), **UNPLACED}),
        ({"title": "针灸治疗夜间痉挛的临床观察"}, {"title": "温水足浴对睡眠质量的影响"}),
        ({}, {"title": ""}),
        ({"title": "Abstracts", "authors": (), **UNPLACED, **DOI},) * 2,
    ],
)
def test_what_may_be_another_study_is_only_possible(first, second):
    assert verdict(first, second) == "possible"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"title": "Editorial"}, {"title": "Editorial", "issue": "4", "pages": "1400"}),
        ({"title": "Editorial", "authors": ()}, {"title": "Editorial", "authors": (), **UNPLACED}),
        ({"title": f"{TITLE}. I"}, {"title": f"{TITLE}. II", "pages": "1240-1249"}),
        ({"title": "针灸治疗夜间痉挛"}, {"title": "温水足浴的影响", "pages": "77"}),
        ({}, {"year": 2019, "volume": "11", "pages": "S77"}),
        ({"pages": "xi-xii", "title": "Preface"}, {"pages": "1-17", "title": "Preface"}),
    ],
)
def test_lookalikes_are_left_alone(first, second):
    assert verdict(first, second) == "different"


def test_an_article_number_does_not_contradict_pages_counted_from_one():
    assert verdict({"pages": "e67"}, {"pages": "1-9"}) == "certain"


def test_the_same_pmid_is_one_article_whatever_else_differs():
    assert verdict({"pmid": "99000001"}, {"pmid": "99000001", "title": "", "year": 1}) == "certain"


def test_a_third_record_never_bridges_two_articles():
    two_pmids = [replace(PAPER, pmid="99000001"), PAPER, replace(PAPER, pmid="99000002")]
    assert find_duplicates(two_pmids).certain == [[1, 2]]
    two_places = [PAPER, replace(PAPER, **UNPLACED), replace(PAPER, pages="77")]
    assert find_duplicates(two_places).certain == []


def test_many_copies_cost_a_bounded_number_of_comparisons_each():
    assert find_duplicates([PAPER] * 300).certain == [list(range(1, 301))]
    assert len(list(candidate_pairs(dict.fromkeys(range(300), citation(PAPER))))) <= 3000


TEXT = st.text(max_size=12) | st.sampled_from([TITLE, "[", "1-2", "²", "Editorial"])
RECORDS = st.builds(
    Article,
    title=TEXT,
    authors=st.lists(TEXT, max_size=2).map(tuple),
    journal=TEXT,
    pages=TEXT,
    volume=TEXT,
    pmid=st.sampled_from(["", "1", "2"]),
    doi=st.sampled_from(["", "10.5555/1"]),
)


@given(st.lists(RECORDS, max_size=8))
def test_no_group_ever_holds_two_pmids(records):
    for group in find_duplicates(records).certain:
        assert len({records[number - 1].pmid for number in group} - {""}) <= 1


def test_sets_with_known_duplicates(shared):
    known = removed = false_merges = found = 0
    for folder in shared.glob("*duplicates/*/"):
        records, truth = duplicate_sets.load(folder)
        result = find_duplicates(records)
        certain = duplicate_sets.tally(result.certain, truth)
        known += sum(len(group) - 1 for group in truth)
        removed += certain.removed
        false_merges += certain.false_merges
        found += duplicate_sets.tally(result.certain + result.possible, truth).removed
        assert len(result.possible) <= 60
    assert (removed / known >= 0.95, false_merges == 0, found / known >= 0.995) == (True,) * 3


def test_papers_that_share_a_doi_stay_apart_even_without_their_pmids(shared):
    papers = read_articles(shared / "corpora" / "BrainAVM.csv.gz")
    assert find_duplicates(replace(paper, pmid="") for paper in papers).certain == []


TRIAL = {**UNPLACED, "authors": (), "journal": "", "registration": "NCT09900001"}
PMID = {"pmid": "99000001"}
OTHER_PAPER = {"title": "Humming and the tonsils of lighthouse keepers", "pages": "77-80"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (TRIAL, TRIAL | {"title": "Its scientific title"}, "certain"),
        (TRIAL, TRIAL | {"registration": "NCT09900002"}, "different"),
        (TRIAL, TRIAL | {"registration": "ISRCTN09900002"}, "possible"),
        (TRIAL, {"trial_numbers": ("NCT09900001",)}, "different"),
        (PMID, PMID | OTHER_PAPER, "possible"),
        (PMID | DOI | UNPLACED, PMID | DOI | OTHER_PAPER | UNPLACED, "possible"),
        (PMID, PMID | {"title": "Warme Fußbäder auf Fähren"}, "certain"),
        (PMID, PMID | {"title": "[Not Available]"} | UNPLACED, "certain"),
        (
            {"title": "No title available"} | DOI,
            {"title": "No title available", "pages": "7"} | DOI,
            "possible",
        ),
        ({}, {"authors": ("Footbath Trial Group",)}, "certain"),
        ({"pages": "12-14"}, {"pages": "12-14", "authors": ("Roe, Kit",)}, "possible"),
    ],
)
def test_numbers_that_may_mislead(first, second, expected):
    assert verdict(first, second) == expected
