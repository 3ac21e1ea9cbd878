import gzip
import io
import zipfile
from dataclasses import replace

import pytest

from citesieve import limits
from citesieve.article import Heading, Qualifier, Verdict
from citesieve.errors import CiteSieveError
from citesieve.formats import source
from citesieve.formats.pubmed_xml import parse_pubmed_xml
from citesieve.formats.reading import read_articles, read_file, read_labelled
from tests.formats.samples import SAMPLES, TITLE

TEXT_FORMATS = [name for name in SAMPLES if "xml" not in name]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_citation(read, name):
    (article,), problems = read(SAMPLES[name])
    assert not problems
    assert (article.title, article.year, article.journal) == (TITLE, 2018, "Harbour Medicine")
    assert (article.volume, article.issue, article.pages) == ("7", "2", "10-19")
    assert (article.pmid, article.doi) == ("99000011", "10.5555/hm.7")
    assert article.authors == ("Brûlevent, Ida", "Marrow, Tam")
    assert article.abstract == "AIM: To test sea air.\nRESULTS: Coughs fell."


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: gzip.compress(text.rstrip().encode()),
    ],
    ids=["utf-16", "cp1252", "windows", "old-mac", "double-spaced", "gzip"],
)
def test_the_way_a_file_was_saved_changes_nothing(read, name, saved):
    assert read(saved(SAMPLES[name])) == read(SAMPLES[name])


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_joined_exports_keep_their_records_apart(read, name):
    assert read(f"\ufeff{SAMPLES[name]}" * 3)[0] == read(SAMPLES[name])[0] * 3


def test_both_pubmed_formats_keep_the_indexing(read):
    (tagged,), _ = read(SAMPLES["medline"])
    (xml,) = parse_pubmed_xml(io.BytesIO(SAMPLES["pubmed-xml"].encode()))
    assert xml.mesh == (
        Heading(
            "Cough",
            "D003371",
            False,
            (Qualifier("etiology", "Q000209"), Qualifier("prevention & control", "Q000517", True)),
        ),
        Heading("Air", "D000388", True),
    )
    assert list(map(str, tagged.mesh)) == list(map(str, xml.mesh))
    assert replace(tagged, mesh=()) == replace(xml, mesh=())
    assert (xml.print_date, xml.electronic_date) == ("2018-03", "2018-01-27")
    assert (xml.substances, xml.registry_numbers) == (("Sodium Chloride",), ("7647-14-5",))
    assert xml.is_retracted


def test_xml_loads_no_dtd_and_defines_no_entity(read, tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a DTD")
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{(tmp_path / "broken.dtd").as_uri()}"'
    text = SAMPLES["pubmed-xml"].replace("Zoë", "Zo&euml;")
    assert read(text.replace("?>", f"?>{doctype}>"))[0][0].title == TITLE
    with pytest.raises(CiteSieveError, match="entities"):
        read(text.replace("?>", f'?>{doctype} [<!ENTITY euml "e">]>'))


@pytest.mark.parametrize(
    ("name", "tag"), [("pubmed-xml", "PubmedArticle"), ("endnote-xml", "record")]
)
def test_xml_records_that_straddle_chunks_come_once_and_whole(read, name, tag):
    text = SAMPLES[name]
    record = text[text.index(f"<{tag}>") : text.index(f"</{tag}>")] + f"</{tag}>"
    assert read(text.replace(record, record * 200))[0] == read(text)[0] * 200


def test_ris_that_passed_through_a_word_processor(read):
    text = SAMPLES["ris"].replace("N2  - ", "N2  – ").replace("T1  - ", "T1\xa0 -\xa0")
    assert read(text) == read(SAMPLES["ris"])


def test_odd_symbols_do_not_change_the_encoding(read):
    title = "Müller \x1b â‰¥ ±±§§"
    assert read(f"TY  - JOUR\nTI  - {title}\nER  -\n")[0][0].title == title


def test_ris_ignores_what_lies_between_records(read):
    text = "1.\nTY  - JOUR\nTI  - One\nER  -\nLink: x\nN1  - Database: Embase\n\n2.\n"
    articles, _ = read(text + "TI  - Two\nTY  - JOUR\nKW  - a\nb\nER  -\n")
    assert [(a.title, a.keywords, a.source_notes) for a in articles] == [
        ("One", (), ()),
        ("Two", ("a", "b"), ()),
    ]


def test_ris_without_end_tags_keeps_every_record_and_says_so(read):
    articles, (problem,) = read("TY  - JOUR\nTI  - One\n\nTY  - JOUR\nTI  - Two\n")
    assert [article.title for article in articles] == ["One", "Two"]
    assert problem.place == "line 4"
    assert "cut short" in problem.reason


@pytest.mark.parametrize(
    ("tags", "pmid"),
    [
        ("AN  - 12345678\nDB  - Embase", ""),
        ("AN  - 12345678", ""),
        ("AN  - MEDLINE:12345678", "12345678"),
        ("ID  - 12345678\nDB  - Ovid MEDLINE(R)", "12345678"),
        ("C2  - 12345678\nDB  - Scopus", "12345678"),
        ("N1  - Comment in: Harb Med. 2019. PMID: 12345678", ""),
    ],
)
def test_a_number_is_a_pmid_only_on_evidence(read, tags, pmid):
    assert read(f"TY  - JOUR\nTI  - One\n{tags}\nER  -\n")[0][0].pmid == pmid


@pytest.mark.parametrize(
    ("keywords", "mesh"),
    [
        (["Cough/*therapy", "Humans", "sea air"], ["Cough/*therapy", "Humans"]),
        (["*Cough/dt [Drug Therapy]", "sea air"], ["*Cough/drug therapy"]),
        (["Cough", "HIV/AIDS"], []),
        (["*asthma/dt [Drug Therapy]"], []),
    ],
)
def test_mesh_is_recovered_from_the_keywords_of_an_indexed_record(read, keywords, mesh):
    (article,), _ = read("TY  - JOUR\nTI  - One\nKW  - " + "\n".join(keywords) + "\nER  -\n")
    assert list(map(str, article.mesh)) == mesh
    assert list(article.keywords) == keywords[len(mesh) :]


def test_a_broken_bibtex_entry_is_reported_and_harms_no_other(read, tmp_path):
    text = "@article{a,\n title={50% of \\$5 \\& $\\alpha$ cells}}\n@article{b,\n title={Open\n"
    articles, (problem,) = read(text + "@book{a, title={Last}, author={{Salt and Sea Trust}}}\n")
    assert [article.title for article in articles] == ["50% of $5 & α cells", "Last"]
    assert articles[1].authors == ("Salt and Sea Trust",)
    assert (problem.place, problem.lost) == ("line 3", True)
    with pytest.raises(CiteSieveError, match="line 3"):
        list(read_articles(tmp_path / "export.dat"))


@pytest.mark.parametrize(
    "text",
    [
        "99000001\n99000002\n10.5555/a\n",
        "PMID\n99000001\nPMID: 99000002\nhttps://doi.org/10.5555/A\n",
        "99000001, 99000002, doi:10.5555/a",
        "1. 99000001\n2. https://pubmed.ncbi.nlm.nih.gov/99000002/\n3. 10.5555/a.",
    ],
)
def test_lists_of_identifiers(read, text):
    articles, problems = read(text)
    assert [a.pmid or a.doi for a in articles] == ["99000001", "99000002", "10.5555/a"]
    assert not problems


def archive():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        file.writestr("articles.ris", SAMPLES["ris"])
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1", ".xlsx"),
        (archive()[:60], "damaged"),
        (b"<html><body>Sign in</body></html>", "web page"),
        (
            b"1. Harb Med. 2020;1:2.\n\nSea air.\n\nCoughs fell.\n\nPMID: 99000001\n",
            "Format: PubMed",
        ),
        (b"Dear colleague\nhere is the search\n", "RIS"),
        (b"TITLE,Sea air\nAUTHOR NAMES,Li W.\nPUBLICATION YEAR,2018\nDOI,10.5555/a\n", "by column"),
        (b"title,abstract\n", "no records"),
        (gzip.compress(SAMPLES["ris"].encode())[:-20], "cut short"),
        (SAMPLES["pubmed-xml"].encode()[:-30], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsuitable_file_is_refused_with_advice(read, content, advice):
    with pytest.raises(CiteSieveError, match=f"export.dat.*{advice}"):
        read(content)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_FIELD_CHARACTERS", "MAX_RECORDS"]
)
def test_input_past_a_limit_is_refused(read, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 0 if limit == "MAX_RECORDS" else 50)
    with pytest.raises(CiteSieveError, match=r"(over|more than) \d+ "):
        read(gzip.compress(SAMPLES[name].replace("Coughs", "x" * 70_000).encode()))


def test_an_endless_line_is_refused(read):
    with pytest.raises(CiteSieveError, match="line 2"):
        read(gzip.compress(b"TY  - JOUR\nTI  - " + b"x " * source.MAX_RECORD_SIZE, 1))


@pytest.mark.parametrize("filler", [b"\n", b"stray words\n"])
@pytest.mark.parametrize("name", ["ris", "medline", "bibtex"])
def test_a_flood_of_lines_is_refused(read, name, filler):
    with pytest.raises(CiteSieveError, match="over"):
        read(gzip.compress(SAMPLES[name].encode() + filler * 600_000, 1))


def test_a_line_of_an_abstract_does_not_end_a_ris_record(read):
    (article,), _ = read("TY  - JOUR\nAB  - Tumours were\nER - positive.\nTI  - One\nER  -\n")
    assert (article.title, article.abstract) == ("One", "Tumours were ER - positive.")


def test_a_labelled_file_keeps_untitled_rows_in_place(tmp_path):
    path = tmp_path / "labelled.csv"
    path.write_text("title,abstract,Label\nOne,,1.0\n,Untitled,no\nThree,,\n")
    articles, verdicts = read_labelled(path)
    assert [article.title for article in articles] == ["One", "", "Three"]
    assert verdicts == [Verdict.INCLUDE, Verdict.EXCLUDE, None]
    path.write_text("title,abstract,label\nOne,,-1\n")
    with pytest.raises(CiteSieveError, match="line 2: “-1”"):
        read_labelled(path)


@pytest.mark.parametrize(
    ("opening", "record", "closing"),
    [
        ("", "TY  - JOUR\nTI  - Sea air\nER  - \n", ""),
        ("", "PMID- 99000001\nTI  - Sea air\n\n", ""),
        ("", "@article{a, title = {Sea air}}\n", ""),
        ("<xml><records>", "<record><abstract>Sea air</abstract></record>", "</records></xml>"),
        ("title,year\n", '"Sea\nair",unknown\n\n', ""),
        ("", "99000001\n\n", ""),
    ],
)
def test_too_many_records_are_refused_unread(read, tmp_path, monkeypatch, opening, record, closing):
    monkeypatch.setattr(limits, "MAX_RECORDS", 20)
    assert len(read(opening + record * 20 + closing)[0]) == 20
    (path := tmp_path / "more.gz").write_bytes(
        gzip.compress((opening + record * 30 + closing).encode())
    )
    with pytest.raises(CiteSieveError, match="over 20 records"):
        next(read_file(path))
