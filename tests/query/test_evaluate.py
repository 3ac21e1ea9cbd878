"""Every query runs over both indexes, which have to agree. The articles are invented."""

import csv
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlite_utils import Database

from citesieve.article import Article, Heading, Qualifier
from citesieve.formats.reading import read_articles
from citesieve.limits import MAX_QUERY_CHARACTERS, MAX_QUERY_NESTING
from citesieve.project import bulk, text_index
from citesieve.query.evaluate import check, evaluate, matches, passes_gate
from citesieve.query.memory_index import MemoryIndex
from citesieve.query.published import clinical_queries, published_filters
from citesieve.query.syntax import QueryError

ARTICLES = [
    Article(
        title="Randomized trial of β-blockers for hip pain",
        abstract="METHODS: The organization of breast-feeding clinics.",
        authors=("Quillfeather, Odo A", "van Dyke, B"),
        journal="Harbour & Ferry Medicine",
        journal_abbreviation="Harb Ferry Med",
        pmid="99000001",
        doi="10.5555/s0140-6736(05)1-x",
        pages="23-9",
        print_date="2001-06",
        electronic_date="2002-01-05",
        languages=("eng",),
        medline_status="MEDLINE",
        mesh=(
            Heading("Humans"),
            Heading("Hypertension", qualifiers=(Qualifier("drug therapy", major=True),)),
            Heading("Follow-Up Studies"),
        ),
        publication_types=("Randomized Controlled Trial",),
    ),
    Article(
        title="Pain in the ageing hip of mice",
        abstract="A randomised organisation.",
        authors=("van Dyke BC", "Quillfeather O"),
        pmid="99000002",
        print_date="2005-12-31",
        electronic_date="2004-11-01",
        languages=("German",),
        keywords=("night", "cramp"),
        mesh=(
            Heading("Mice"),
            Heading("Hypertension", qualifiers=(Qualifier("prevention & control"),)),
            Heading("Prognosis", qualifiers=(Qualifier("drug therapy"),)),
            Heading("A Later Name", "D000002"),
        ),
        publication_types=("Review",),
        substances=("Aspirin",),
    ),
    Article(title="Night cramp in Sjögren's crews", year=2010, affiliations=("Ferry Institute",)),
]


def stored_index(articles):
    db = Database(memory=True)
    text_index.create(db)
    if articles:
        bulk.insert(db, text_index.rows(list(enumerate(articles))))
    return text_index.TextIndex(db)


@pytest.fixture(scope="module")
def run():
    stored, in_memory = stored_index(ARTICLES), MemoryIndex(ARTICLES)

    def both(query):
        result = evaluate(query, stored)
        assert result == evaluate(query, in_memory)
        return result

    return both


FOUND = {
    "cramp[ti] OR pain[ti] AND mice[ti]": {1},
    "cramp[ti] OR (pain[ti] AND mice[ti])": {1, 2},
    "hip[ti] NOT mice[ti] OR cramp[ti]": {0, 2},
    "hip[ti] AND NOT mice[ti]": {0},
    "hip[ti] & mice[ti] | cramp[ti]": {1, 2},
    "hip[ti] mice[ti]": {1},
    "mice[ti] or cramp[ti]": {1, 2},
    "hip pain[ti]": {0},
    "“hip pain” [Title/Abstract]": {0},
    "randomized[tiab]": {0},
    "beta blockers[ti] OR SJOGREN'S[ti]": {0, 2},
    "cramp[tiab]": {1, 2},
    "night cramp[tiab]": {2},
    "random*[tiab]": {0, 1},
    "organi*ation*[tiab]": {0, 1},
    '"brea* feed*"[tiab]': {0},
    "hi*[ti]": set(),
    '"hip pain"[ti:~0]': {0},
    '"hip pain"[ti:~2]': {0},
    '"hip pain"[ti:~3]': {0, 1},
    '"mice pain hip"[ti:~3]': set(),
    '"mice pain hip"[ti:~4]': {1},
    "prognos*[tw]": {1},
    "prognos*[tiab] OR quillfeather[tw]": set(),
    "animals[mh]": {0, 1},
    "animals [mesh: noexp]": set(),
    "follow up studies[MeSH:noexp]": {0},
    "follow*[mh]": {0},
    "temefos[mh] AND temephos[mh] AND a later name[mh]": {1},
    "hypertension[majr]": {0},
    "cardiovascular diseases/therapy[mh]": {0, 1},
    "hypertension/therapy[mh:noexp]": set(),
    "hypertension/dt[mh]": {0},
    '"Hypertension"/"drug therapy"[Majr]': {0},
    "hypertension/prevention & control[mh]": {1},
    "prevention and control[sh]": {1},
    "therapy[sh] NOT therapy[sh:noexp]": {0, 1},
    "clinical trial[pt] NOT clinical trial[pt:noexp]": {0},
    "aspirin[nm]": {1},
    "Harbour & Ferry Medicine[ta] AND harb ferry med[ta]": {0},
    "quillfeather o[au]": {0, 1},
    '"quillfeather o"[au]': {1},
    "van dyke[1au]": {1},
    "van dyke b[lastau]": {0},
    "quill*[au]": {0, 1},
    "odo quillfeather[fau]": {0},
    "ferry[ad]": {2},
    "english[la]": {0},
    "ger[la]": {1},
    "2001[dp]": {0},
    "2002[dp]": set(),
    "2004[dp] AND 2005/12[dp]": {1},
    "2001/06/02:2010/01/01[dp]": {1, 2},
    '("2005/01/01"[Date - Publication] : "3000"[Date - Publication])': {1, 2},
    '"last 100 years"[dp]': {0, 1, 2},
    "99000002:99999999[uid]": {1},
    "99000001, 99000002": {0, 1},
    "10.5555/S0140-6736(05)1-X[aid] AND 23[pg]": {0},
    "10.5555/S0140-6736(05)1-X": {0},
    "medline[sb] AND Therapy/Narrow[filter] AND humans[filter]": {0},
    "all[sb] NOT hasabstract": {2},
    "pain of the hip": {0, 1},
    '"hip pain"': {0},
    "Night cramp: in Sjögren's crews?": {2},
    "cardiovascular diseases": {0, 1},
    "quillfeather oa": {0},
    "#1 mice [ti]\n#2 cramp[ti]\n#3 #1 OR\n #2\n#4 #3 NOT review[pt]": {2},
    "1. mice[ti]\r\n2. cramp[ti]\r\n3. #1 or #2": {1, 2},
    "1 mice[ti]\n2 cramp[ti]\n3 1 OR 2": {1, 2},
    "2001[dp] OR\n2010 [dp]": {0, 2},
}


@pytest.mark.parametrize("query", FOUND)
def test_a_query_finds_what_pubmed_would(run, query):
    assert run(query).articles == FOUND[query]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("hi*[ti]", "was ignored"),
        ("mice or cramp", "OR in capitals"),
        ("mice[ti] or cramp[ti]", "read as OR"),
        ('"pain hip*"[ti:~3]', "cancels proximity"),
        ("hip ache[mh]", "not a heading"),
        ("mice[pt]", "not a publication type"),
        ("mice[mh]", "1 of 3 articles have no MeSH"),
        ("2020[crdt]", "No record here has anything in [Create Date]"),
        ("systematic[sb]", "2018"),
        ("cardiovascular diseases", "also searched as the MeSH heading"),
        ("lighthouses", "cannot be done offline"),
        ("#1 mice\n#2 hip\n#3 #2 OR cramp", "does not use #1"),
    ],
)
def test_what_was_not_done_as_typed_is_said(run, query, said):
    assert said in " ".join(run(query).warnings)


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("hip AND ^(pain", "never closed"),
        ("hip^)", "no ("),
        ("hip ^AND", "missing after AND"),
        ("hip OR ^OR pain", "missing before OR"),
        ("^NOT hip", "all[sb]"),
        ("hip AND ^()", "missing after ("),
        ('hip ^"pain', "never closed"),
        ("hip^[ti", "never closed"),
        ("hip^[titel]", "not a PubMed field tag"),
        ("hip^[pa]", "offline"),
        ("hip^[mh:~2]", "not possible"),
        ("(hip OR pain)^[ti]", "no words before it"),
        ("hip AND ^free full text[sb]", "offline"),
        ("hip AND ^2001/13[dp]", "not a date"),
        ("^2010:2001[dp]", "ends before"),
        ("^abc[pmid]", "not a PMID"),
        ("hip AND ^#4", "search history"),
        ("hip ^adj3 pain", "another database"),
        ("^", "nothing to search"),
        ("(" * MAX_QUERY_NESTING + "^(" + "(" * 5000, "nested"),
        ("a" * MAX_QUERY_CHARACTERS + "^a", "longer than"),
    ],
    ids=lambda text: text[:24],
)
def test_an_error_points_at_its_place(marked, said):
    with pytest.raises(QueryError) as caught:
        check(marked.replace("^", ""))
    sent = pickle.loads(pickle.dumps(caught.value))
    assert (sent.position, said in str(sent)) == (marked.index("^"), True)


def test_long_and_repetitive_queries_finish(run):
    assert run(" OR ".join(f"w{n}[ti]" for n in range(3000)) + " OR mice[ti]").articles == {1}
    doubling = "".join(f"#{n + 1} #{n} OR #{n}\n" for n in range(1, MAX_QUERY_NESTING))
    assert run("#1 mice[ti]\n" + doubling).articles == {1}
    assert not matches("aaaa" + "*a" * 100 + "b[ti]", [Article(title="a" * 500)]).any()


PIECES = st.sampled_from(
    [
        *"()[]\"“*:/&|#-,'\n\x00¶ǂ²",
        *("AND", "OR", "NOT", "or", "not", "#1", "#2 ", "1. ", "2001", "hip", "pain", "rand*"),
        *("mice", "β", "therapy", "hypertension", "all", "hasabstract", "van dyke b", "针"),
        *(
            f"[{tag}]"
            for tag in ["ti", "tiab:~2", "mh", "sh", "pt", "au", "fau", "dp", "sb", "uid"]
        ),
    ]
)
QUERIES = st.lists(st.tuples(PIECES | st.text(max_size=2), st.sampled_from(["", " "])), max_size=9)


@settings(max_examples=300)
@given(QUERIES.map(lambda pieces: "".join(map("".join, pieces))))
def test_any_text_gives_an_answer_or_a_placed_error(run, query):
    try:
        assert run(query).articles <= {0, 1, 2}
    except QueryError as error:
        assert 0 <= error.position <= len(query)


@pytest.mark.parametrize(
    ("gate", "passing"),
    [
        ("mice[mh]", [False, True, True]),
        ("all[sb] NOT mice[mh]", [True, False, True]),
        ("all[sb] NOT (animals[mh] NOT humans[mh])", [True, False, True]),
        ("mice[mh] AND hip[ti]", [False, True, False]),
        ("review[pt]", [False, True, True]),
        (" ", [True, True, True]),
    ],
)
def test_a_record_that_was_never_indexed_passes_a_gate_on_mesh(gate, passing):
    assert passes_gate(gate, ARTICLES).tolist() == passing


def test_every_published_filter_is_read_without_doubt(run):
    assert len(clinical_queries()) == 10
    for published in published_filters().values():
        assert not [said for said in run(published.text).warnings if "is not" in said]
    narrow = published_filters()["therapy-narrow"]
    assert (narrow.needs_mesh, narrow.needs_publication_types) == (False, True)


def test_clinical_queries_agree_with_an_independent_evaluator(shared):
    records = read_articles(shared / "pubmed" / "hedges-sample.nbib")
    articles = list({article.pmid: article for article in records}.values())
    stored, in_memory = stored_index(articles), MemoryIndex(articles)
    table = (shared / "pubmed" / "hedges-sample-filters.tsv").read_text().splitlines()
    assert len(articles) == 926
    for row in csv.DictReader(table, delimiter="\t"):
        text, expected = published_filters()[row["filter"]].text, int(row["matched"])
        found = evaluate(text, stored)
        assert found == evaluate(text, in_memory)
        assert len(found.articles) == pytest.approx(expected, rel=0.01, abs=3), row["filter"]
