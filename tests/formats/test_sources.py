"""Each source's layout and habits give the citation that was meant."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from citesieve.article import Article
from citesieve.errors import CiteSieveError
from citesieve.formats.reading import read_file
from tests.formats.layouts import PAPER, WRITERS
from tests.formats.samples import SAMPLES

COMPARED = ("title", "abstract", "authors", "journal", "year", "doi", "volume", "issue", "pages")
WORD = st.text("abcdeßéжø", min_size=2, max_size=8).map(lambda word: f"X{word}")
WORDS = st.lists(WORD, min_size=1, max_size=6).map(" ".join)
NUMBER = st.integers(1, 999).map(str)
PAPERS = st.builds(
    Article,
    title=WORDS,
    abstract=WORDS,
    authors=st.lists(st.tuples(WORD, WORD).map(", ".join), min_size=1, max_size=4, unique=True).map(
        tuple
    ),
    journal=WORDS,
    year=st.integers(1950, 2030),
    doi=NUMBER.map("10.5555/x{}".format),
    volume=NUMBER,
    issue=NUMBER,
    pages=st.tuples(NUMBER, NUMBER).map("-".join),
)


def compared(articles):
    return [[getattr(article, name) for name in COMPARED] for article in articles]


@pytest.mark.parametrize("name", WRITERS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(
    papers=st.lists(PAPERS, min_size=1, max_size=4), ending=st.sampled_from(["\n", "\r\n", "\r"])
)
def test_any_papers_come_back_from_each_layout(read, name, papers, ending):
    articles, problems = read(WRITERS[name](papers).replace("\n", ending))
    assert (compared(articles), problems) == (compared(papers), [])
    assert not any(article.pmid for article in articles)


@pytest.mark.parametrize("name", ["refworks", "cochrane", "ovid-tagged", "ovid-labelled"])
def test_what_a_word_processor_does_to_tags_changes_nothing(read, name):
    text = WRITERS[name]([PAPER] * 2)
    assert read(text.replace("  - ", "  – ").replace(" ", "\xa0")) == read(text)


@pytest.mark.parametrize("seed", range(8))
def test_joined_files_of_any_formats_give_all_their_records(read, seed):
    texts = [WRITERS[name]([PAPER] * 2) for name in ("refworks", "cochrane", "ovid-tagged", "cnki")]
    texts += [
        text for text in SAMPLES.values() if text.lstrip().startswith(("TY", "PMID-", "@", "%0"))
    ]
    chosen = random.Random(seed).sample(texts, 4)
    apart = [article for text in chosen for article in read(text)[0]]
    assert read("\n".join(chosen)) == (apart, [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SAMPLES["ris"] + "\nTitle,Authors,Year\nSea air,Li W,2018\n", "goes on as a table"),
        ("Title,Authors,Year\nSea air,Li W,2018\nYear,DOI,Title\n2019,,Salt\n", "another table"),
        ('[{"title": "Sea air", "authors": ["Li W"]}]', "not CSL JSON"),
        ('[{"title": ' + "[" * 100_000, "JSON is damaged"),
        ('[{"title": [' + "[]," * 3_000_000, "5,000,000 values"),
    ],
    ids=["table", "tables", "json", "nested", "many"],
)
def test_what_would_be_misread_is_refused_by_name(read, text, said):
    with pytest.raises(CiteSieveError, match=said):
        read(text)


def test_text_outside_the_records_is_counted(read):
    _, (problem,) = read(SAMPLES["ris"] + "\n3.\nSea air. Harb Med 2019.\nLi W.\n")
    assert "2 lines outside any record left out, beginning “Sea air." in problem.reason


@pytest.mark.parametrize(
    ("tags", "pmid"),
    [
        ("L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=med19&NEWS=N&AN=91000001", "91000001"),
        ("UR  - https://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=ppez&AN=91000001\nID  - 12", "91000001"),
        ("ID  - 91000001\nL2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=emed3&AN=91000001", ""),
        ("DB  - Ovid MEDLINE(R)\nID  - 3009", ""),
        ("U1  - 91000001 [PMID]", "91000001"),
        ("U1  - 91000001", ""),
    ],
)
def test_ovid_s_numbers_are_pmids_only_in_medline(read, tags, pmid):
    assert read(f"TY  - JOUR\nTI  - One\n{tags}\nER  -\n")[0][0].pmid == pmid


@pytest.mark.parametrize(
    ("database", "pmid", "mesh"), [("Ovid MEDLINE(R)", "91000001", ["Cough"]), ("Embase", "", [])]
)
def test_only_medline_s_subject_headings_are_mesh(read, database, pmid, mesh):
    text = f"VN  - Ovid Technologies\nDB  - {database}\nUI  - 91000001\nTI  - One\nMH  - Cough\n"
    (article,), _ = read(text)
    assert (article.pmid, list(map(str, article.mesh))) == (pmid, mesh)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Crohn&#039;s &amp;amp; <i>E. coli</i>", "Crohn's & E. coli"),
        ("R&D; p<0.05 and a>b &notin", "R&D; p<0.05 and a>b &notin"),
    ],
)
def test_html_is_taken_out_of_titles(read, written, title):
    assert read(f"TY  - JOUR\nTI  - {written}\nER  -\n")[0][0].title == title


def test_a_second_type_line_is_no_record(read):
    (book,), problems = read("TY  - BOOK\nTY  - THES\nTI  - One\nER  -\n")
    assert (book.reference_type, problems) == ("BOOK", [])


@pytest.mark.parametrize("title", ["{One}\n", '"One" ', "{{One}}\n"])
def test_bibtex_that_lacks_a_comma_or_has_a_line_that_starts_with_an_at(read, title):
    text = f"@article{{a,\n title = {title} year = 2020\n abstract = {{Of\n @ward (n = 4).}}\n}}\n"
    (article,), problems = read(text)
    assert (article.title, article.year, article.abstract) == ("One", 2020, "Of @ward (n = 4).")
    assert not problems


def test_asreview_s_notes_are_no_part_of_the_record(tmp_path):
    notes = ("ASReview_relevant", 'asreview_note: "the \\"dose\\""', "ASReview_validate_irrelevant")
    (tmp_path / "a.ris").write_text(
        "TY  - JOUR\nTI  - One\nN1  - " + "\nN1  - ".join(notes) + "\nER  -\n"
    )
    (entry,) = read_file(tmp_path / "a.ris")
    assert entry.extras == {"ASReview": "relevant", "asreview_note": 'the "dose"'}
    assert entry.article.source_notes == ()


@pytest.mark.parametrize(
    "keywords",
    [
        "KW  - Humans; Melatonin [*therapeutic use]",
        "DB  - MEDLINE\nKW  - Humans\nKW  - Melatonin therapeutic use",
    ],
)
def test_headings_are_found_as_central_and_ebsco_write_them(read, keywords):
    (article,), problems = read(f"TY  - JOUR\nTI  - Naps\n{keywords}\nER  - \n")
    assert not problems
    assert [heading.name for heading in article.mesh] == ["Humans", "Melatonin"]


def test_ovid_s_remarks_and_codes_stay_out_of_the_fields(read):
    text = (
        "TY  - JOUR\nTI  - Naps. [Review] [45 refs]\nIS  - 0401664, du5\n"
        "M3  - Journal Article. Research Support, U.S. Gov't, P.H.S. Review.\nER  - \n"
    )
    (article,), problems = read(text)
    assert not problems
    assert (article.title, article.issue) == ("Naps.", "")
    assert article.publication_types[0] == "Journal Article"
