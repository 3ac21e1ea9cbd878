"""Strategies as people paste them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citesieve.article import Article, Heading
from citesieve.errors import CiteSieveError
from citesieve.formats.reading import read_articles
from citesieve.query.evaluate import evaluate
from citesieve.query.memory_index import MemoryIndex
from citesieve.query.parser import parse
from citesieve.query.syntax import QueryError, terms
from citesieve.review.sources.descriptors import load_descriptors

INDEX = MemoryIndex(
    [
        Article("Asthma in 2019", year=2019, languages=("eng",)),
        Article("Wheezing", year=2001, languages=("ger",)),
        Article("Search engines", year=2010, languages=("fre",)),
        Article("Mastectomy", mesh=(Heading("Breast Neoplasms"),)),
    ]
)
LINES = ("asthma[tiab]", "wheez*[tiab]", "#1 OR #2")


@given(
    label=st.sampled_from(["#{} ", "#{}\t", "# {} ", "{}. ", "{}\t", "#{}\n", "#{}: "]),
    word=st.sampled_from(["", "Search ", "Search: ", "Add Search "]),
    ending=st.sampled_from(["", " Sort by: Most Recent", "\t1,234", "\t12\t10:15:01", " (77)"]),
    gap=st.sampled_from(["\n", "\r\n", "\n\n"]),
    heading=st.sampled_from(["", "Appendix 1. PubMed strategy\n"]),
    newest_first=st.booleans(),
)
def test_every_way_of_pasting_a_history_gives_its_result(
    label, word, ending, gap, heading, newest_first
):
    lines = [label.format(n) + word + line + ending for n, line in enumerate(LINES, 1)]
    assert evaluate(heading + gap.join(lines[:: -1 if newest_first else 1]), INDEX).articles == {
        0,
        1,
    }


@pytest.mark.parametrize(
    ("query", "found", "warning"),
    [
        ("#1 asthma\n#2(wheezing)\n#3#1 OR # 2", {0, 1}, ""),
        ("#1 asthma\n#2 wheezing\n#3 (#1 OR\n#2)", {0, 1}, ""),
        ("#1 asthma[tiab]\nSymptoms\n#2 wheezing\n#3 #1 OR #2\nTotal: 2", {0, 1}, "left out"),
        ("#1 asthma\nSymptoms\n#2 wheezing\n#3 #1 OR #2", {1}, "part of the line above"),
        ("#1 asthma OR\nwheezing\n#2 #1", {0, 1}, ""),
        ("#1 asthma 23000\n#2 wheezing 1,200\n#3 #1 OR #2 12", {0, 1}, ""),
        ("1. asthma (n=23000)\n2. wheezing (n = 3)\n3. #1 OR #2 (n=12)", {0, 1}, ""),
        ("#1 asthma 2019\n#2 #1", {0}, ""),
        ("Search (asthma[tiab]) Sort by: Best Match", {0}, ""),
        ("Search asthma[tiab]", {0}, "history's label"),
        ("Search engines", {2}, ""),
        ("#1 Search engines\n#2 asthma\n#3 #1 OR #2", {0, 2}, ""),
        ("wheez$[tiab]", {1}, "Ovid's wildcard"),
        ("#1 asthma\n#2 (#1 OR #2)", {0}, "names itself"),
        ("all[sb] Limits: Publication Date from 1996/01/01 to 2008", {1}, ""),
        ("all[sb] Filters: English, German, from 2005 - 2020 Sort by: Most Recent", {0}, ""),
        ('"breast cancer"[mh]', set(), "Did you mean “breast neoplasms”"),
        ("astma[mh]", set(), "“asthma”"),
    ],
)
def test_how_it_is_read(query, found, warning):
    matches = evaluate(query, INDEX)
    assert matches.articles == found
    assert warning in " ".join(matches.warnings) and bool(warning) == bool(matches.warnings)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("1. exp Asthma/\n2. 1", "Ovid"),
        ("1 Respiratory Sounds/\n2 cough", "Ovid"),
        ("1 asthma\n2 limit 1 to humans", "Ovid"),
        ("(asthma or cough).ti,ab.", "Ovid"),
        ("randomi?ed", "Ovid"),
        ("'asthma'/exp", "Embase"),
        ("MeSH descriptor: [Asthma] explode all trees", "Cochrane"),
        ('(MH "Asthma+")', "EBSCO"),
        ("TITLE-ABS-KEY(asthma)", "Scopus"),
        ("#1 asthma\n#2 cough\n#3 #1-#2", "Write the lines"),
        ("asthma Filters: Free full text", "Free full text"),
        ("Search number,Query,Sort By\n1,asthma,", "first two columns"),
        ("asthma Field: Title", "Field:"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(query, said):
    with pytest.raises(QueryError, match=said):
        evaluate(query, INDEX)


@given(st.lists(st.sampled_from([*'#12 \n\t()[]"$/:,', "Search", " OR ", "Filters:", "cough"])))
def test_no_paste_crashes_the_parser(pieces):
    try:
        assert evaluate("".join(pieces), INDEX).articles <= {0, 1, 2, 3}
    except QueryError as error:
        assert 0 <= error.position <= len("".join(pieces))


DESCRIPTORS = {
    "desc.xml": "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D001943</DescriptorUI>"
    "<DescriptorName><String>Breast Neoplasms</String></DescriptorName><ConceptList><Concept>"
    "<TermList><Term><String>Breast Cancer</String></Term></TermList></Concept></ConceptList>"
    "</DescriptorRecord></DescriptorRecordSet>",
    "d.bin": "*NEWRECORD\nMH = Breast Neoplasms\nENTRY = Breast Cancer|T191|NON\nUI = D001943\n",
}


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_an_entry_term_resolves_once_nlm_s_file_is_loaded(tmp_path, monkeypatch, name):
    monkeypatch.setattr("click.get_app_dir", lambda _: tmp_path / "user")
    (tmp_path / name).write_text(DESCRIPTORS[name])
    (tmp_path / "other.txt").write_text("Dear colleague")
    assert load_descriptors(tmp_path / name) == 1
    with pytest.raises(CiteSieveError, match="holds no MeSH descriptors"):
        load_descriptors(tmp_path / "other.txt")
    assert evaluate('"breast cancer"[mh]', INDEX).articles == {3}


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *[(name, 3) for name in ("history-newest-first", "history-search-word", "label-spacing")],
        *[("smart-quotes-lines", 2), ("space-before-noexp", 1), ("two-phrases", 1)],
    ],
)
def test_the_outside_queries(shared, name, count):
    folder = shared / "more-exports/invented"
    index = MemoryIndex(list(read_articles(folder / "query-project.nbib")))
    assert len(evaluate((folder / f"query-{name}.txt").read_text("utf-8"), index).articles) == count


@pytest.mark.parametrize("number", [10, 27, 41, 54, 60, 135, 188])
def test_the_outside_strategies_lose_their_labels(shared, number):
    text = (shared / f"more-exports/real/strategy-cochrane-{number}.txt").read_text("utf-8")
    evaluate(text, INDEX)
    words = {word for term in terms(parse(text).root) for word in term.text.split()}
    assert not words & {"Search", "Search:", "Limits:", "#", "Sort"}
