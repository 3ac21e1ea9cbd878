"""What librarians send, written here from invented papers in each source's layout."""

import io
import json
import random
import zipfile
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from citesieve import limits
from citesieve.article import Article
from citesieve.errors import CiteSieveError
from citesieve.formats import sheets, tables
from citesieve.formats.entries import Entry
from citesieve.formats.reading import read_articles, read_file
from citesieve.formats.source_lines import source_parts
from citesieve.formats.writing import write_file
from citesieve.text.registrations import trials_of
from tests.formats.samples import SAMPLES

PAPER = Article(
    "Footbaths at sea",
    "Crews slept.",
    ("Quill, Ada", "Roe, Kit"),
    "Harbour Medicine",
    2021,
    doi="10.5555/hm.7",
    volume="4",
    issue="2",
    pages="10-19",
)
COMPARED = ("title", "abstract", "authors", "journal", "year", "doi", "volume", "issue", "pages")


def each(template, between="", head="", foot="", authors=("", "; ", "")):
    def write(papers):
        records = (
            template.format(
                a=a,
                n=number,
                authors=authors[0] + authors[1].join(a.authors) + authors[2],
                source=f"{a.journal}. {a.volume}({a.issue}):{a.pages}, {a.year} Jan.",
            )
            for number, a in enumerate(papers, 1)
        )
        return head + between.join(records) + foot

    return write


def as_csl(papers):
    return json.dumps(
        [
            {
                "type": "article-journal",
                "title": a.title,
                "abstract": a.abstract,
                "author": [
                    dict(zip(("family", "given"), n.split(", "), strict=True)) for n in a.authors
                ],
                "container-title": a.journal,
                "issued": {"date-parts": [[a.year, 3]]},
                "DOI": a.doi,
                "volume": int(a.volume),
                "issue": a.issue,
                "page": a.pages,
            }
            for a in papers
        ]
    )


WRITERS = {
    "refworks": each(
        "RT Journal Article\nSR 1\nA1 {authors}\nT1 {a.title}\nJF {a.journal}\nYR {a.year}\n"
        "IS {a.issue}\nvo {a.volume}\nOP {a.pages}\nAB {a.abstract}\nDO {a.doi}\n\n"
    ),
    "cochrane": each(
        "Record #{n} of 9\nID: CN-0990000{n}\n{authors}TI: {a.title}\nSO: {a.journal}\n"
        "YR: {a.year}\nVL: {a.volume}\nNO: {a.issue}\nPG: {a.pages}\nDOI: {a.doi}\n"
        "AB: {a.abstract}\n",
        authors=("AU: ", "\nAU: ", "\n"),
    ),
    "ovid-tagged": each(
        "<{n}. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 60000000{n}\n{authors}"
        "TI  - {a.title}\nSO  - {source}\nAB  - {a.abstract}\nDO  - https://dx.doi.org/{a.doi}\n\n",
        authors=("AU  - ", " [Author]\nAU  - ", "\n"),
    ),
    "ovid-labelled": each(
        "<{n}>\nAuthor\n  {authors} 2\nTitle\n  {a.title}\nSource\n  {source}\nAbstract\n"
        "  {a.abstract}\nDOI Number\n  {a.doi}\n\n",
        authors=("", " 1;  ", ""),
    ),
    "cnki": each(
        "SrcDatabase-来源库: 期刊\nTitle-题名: {a.title}\nAuthor-作者: {authors};\n"
        "Source-文献来源: {a.journal}\nSummary-摘要: {a.abstract}\nYear-年: {a.year}\n"
        "Volume-卷: {a.volume}\nPeriod-期: {a.issue}\nPageCount-页码: {a.pages}\n"
        "DOI-DOI: {a.doi}\n\n"
    ),
    "ebsco": each(
        '<rec resultID="{n}"><header shortDbName="ccm" uiTerm="1400000{n}"><controlInfo><jinfo>'
        '<jtl>{a.journal}</jtl></jinfo><pubinfo><dt year="{a.year}">Jan</dt><vid>{a.volume}</vid>'
        '<iid>{a.issue}</iid></pubinfo><artinfo><ui type="doi">{a.doi}</ui><pages>{a.pages}</pages>'
        "<tig><atl>{a.title}</atl></tig><aug>{authors}</aug><ab>{a.abstract}</ab></artinfo>"
        "</controlInfo></header></rec>",
        head="<records>",
        foot="</records>",
        authors=("<au>", "</au><au>", "</au>"),
    ),
    "embase-source": each(
        '"{a.title}","{authors}","{a.journal} ({a.year}) {a.volume}:{a.issue} ({a.pages}). '
        'Date of Publication: 1 Jan {a.year}","{a.abstract}",{a.doi}\n',
        head="Title,Author Names,Source,Abstract,DOI\n",
    ),
    "html-table": each(
        "<tr><td>{a.title}<td>{authors}</td><td>{source}</td><td>{a.abstract}</td>"
        "<td>{a.doi}</td></tr>",
        head="<html><table><tr><th>Title</th><th>Author</th><th>Source</th>"
        "<th>Summary</th><th>DOI</th></tr>",
        foot="</table></html>",
    ),
    "csl": as_csl,
}
TRIALS = {
    "ictrp": "<?xml version='1.0'?><Trials_downloaded_from_ICTRP><Trial><TrialID>NCT09900001"
    "</TrialID><Public_title>Two tablets</Public_title><Condition>Cramp</Condition></Trial>"
    "</Trials_downloaded_from_ICTRP>",
    "gov": "NCT Number,Study Title,Conditions,Sponsor\nNCT09900001,Two tablets,Cramp,Salt Trust\n",
    "central": "TY  - JOUR\nAN  - CN-09900001\nAU  - Nct\nTI  - Two tablets\n"
    "JA  - https://clinicaltrials.gov/show/NCT09900001\nER  -\n",
    "who-link": "TY  - JOUR\nTI  - Two tablets\n"
    "JO  - https://trialsearch.who.int/Trial2.aspx?TrialID=NCT09900001\nER  -\n",
}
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


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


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
    ("line", "parts"),
    [
        (
            "Sea (Oslo) (2020) 10:1 Article Number: 77. Date of Publication: 2020",
            "Sea (Oslo) 2020 10 1 77",
        ),
        (
            "Sea (2020) 10 Supplement 2 (S7-S8). Date of Publication: 2020",
            "Sea 2020 10 Supplement 2 S7-S8",
        ),
        ("Sea (2020). Date of Publication: 2020", "Sea 2020"),
        ("Sea. 25 (1) (pp 67-73), 2016. Date of Publication: Jan 2016.", "Sea 25 1 67-73 2016"),
        ("Sea. Vol.25(1), Jan 2016, pp. 67-73.", "Sea 25 1 2016 67-73"),
        ("J. Sea Med. 25(1):67-73, 2016 Jan.", "J. Sea Med 25 1 67-73 2016"),
        ("Sea. 2016 Jan 5.", "Sea 2016"),
        ("Proceedings of the 2016 Sea Congress", ""),
    ],
)
def test_a_source_line_is_taken_apart(line, parts):
    assert " ".join(source_parts(line).values()) == parts


@pytest.mark.parametrize("name", TRIALS)
def test_a_registration_keeps_its_number(read, name):
    (trial,), problems = read(TRIALS[name])
    assert (trial.title, trial.registration, problems) == ("Two tablets", "NCT09900001", [])


def test_a_paper_only_cites_a_registration(read):
    (listed,), _ = read("Title,Authors,NCT Number\nTwo tablets,Quill A,NCT09900001\n")
    assert (listed.registration, listed.trial_numbers) == ("", ("NCT09900001",))
    cited = replace(PAPER, abstract="(nct 09900001; EudraCT no. 2020-000001-11; NCT099000012)")
    assert trials_of(cited) == {"NCT09900001", "EUCTR2020-000001-11"}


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
    ("encoding", "title"),
    [
        ("gb18030", "温水足浴对老年人睡眠质量的影响"),
        ("cp932", "高齢者の睡眠に対する足浴の効果について"),
        ("cp1251", "Тёплые ванны для ног и сон у пожилых"),
        ("euc-kr", "족욕이 노인의 수면에 미치는 효과"),
    ],
)
def test_other_scripts_are_decoded(read, encoding, title):
    assert read(f"title,year\n{title},2019\n".encode(encoding))[0][0].title == title


def test_the_reviewer_s_encoding_wins_and_a_stray_byte_is_reported(read):
    assert (
        read("title\nSen w Łodzi\n".encode("cp1250"), encoding="cp1250")[0][0].title
        == "Sen w Łodzi"
    )
    articles, (problem,) = read("title\nCafé\n".encode() + b"F\xfcr\n", encoding="utf-8")
    assert ([a.title for a in articles], problem.place) == (["Café", "F\ufffdr"], "line 3")


def test_a_zip_gives_its_exports_and_names_the_rest(read):
    files = {"b/a.ris": SAMPLES["ris"], "c.txt": TRIALS["gov"], "readme.txt": "Dear colleague"}
    articles, (problem,) = read(zipped(files | {"__MACOSX/._a.ris": "\0"}))
    assert articles == read(SAMPLES["ris"])[0] + read(TRIALS["gov"])[0]
    assert problem.reason.startswith("readme.txt was left out")
    with pytest.raises(CiteSieveError, match=r"export\.dat/d\.ris cannot be read"):
        read(zipped(files | {"d.ris": "Dear colleague"}))


def test_a_zip_that_expands_past_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(CiteSieveError, match="unpacks to more than 10,000 bytes"):
        read(zipped({f"{n}.ris": SAMPLES["ris"] + " " * 4000 for n in range(3)}))


@pytest.mark.parametrize("pages", ["Dec-19", "13-May", "2019-12-01", "01/12/2019"])
def test_pages_that_excel_made_a_date_get_a_warning(read, pages):
    _, (problem,) = read(f"title,pages\nOne,{pages}\nTwo,12-19\n")
    assert problem == ("line 2", f"a spreadsheet has made a date, “{pages}”, of the pages", False)


def test_a_sheet_at_or_past_excel_s_last_row_gets_a_warning(tmp_path, monkeypatch):
    for module in (sheets, tables):
        monkeypatch.setattr(module, "LAST_SHEET_ROW", 3)
    path = tmp_path / "a.xlsx"
    (remark,) = sheets.write_table(path, ["title"], [["One"], ["Two"], ["Three"]])
    assert "The rest are on further sheets" in remark
    assert "rows may have been lost" in list(read_file(path))[-1].reason


def test_a_chapter_leaves_in_the_tags_that_other_programs_read(tmp_path):
    chapter = replace(
        PAPER,
        reference_type="CHAP",
        editors=("Editor, Eve",),
        publisher="Nowhere Press",
        place="Utrecht",
        isbns=("978-0-00-000000-2",),
        url="https://example.org/a",
        links=("https://example.org/b",),
        languages=("Dutch",),
        pmid="99000001",
        accession="L600000001",
    )
    write_file(path := tmp_path / "out.ris", [Entry(chapter)], [])
    lines = [line for line in path.read_text().splitlines() if not line.startswith("U5")]
    assert {"TY  - CHAP", "A2  - Editor, Eve", "U2  - L600000001"} <= set(lines)
    assert list(read_articles(path)) == [chapter]
    path.write_text("\n".join(lines))
    assert list(read_articles(path)) == [replace(chapter, accession="99000001")]


def read_text(tmp_path, name, text):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    return list(read_articles(path))


@pytest.mark.parametrize(
    ("lines", "is_registration"),
    [
        ("TY  - JOUR\nAU  - Quill, A", False),
        ("TY  - THES\nAU  - Quill, Ada", False),
        ("TY  - JOUR\nDO  - 10.5555/poster.1", False),
        ("TY  - DBASE\nA2  - Harbour University", True),
        ("TY  - JOUR\nAU  - Harbour University", True),
    ],
)
def test_a_link_to_a_register_does_not_make_a_report_the_registration(
    tmp_path, lines, is_registration
):
    text = f"{lines}\nTI  - Footbaths\nUR  - https://clinicaltrials.gov/study/NCT09000001\nER  - \n"
    (article,) = read_text(tmp_path, "one.ris", text)
    assert bool(article.registration) == is_registration
    assert trials_of(article) == {"NCT09000001"} and not article.editors


@pytest.mark.parametrize(
    "keywords",
    [
        "KW  - Humans; Melatonin [*therapeutic use]",
        "DB  - MEDLINE\nKW  - Humans\nKW  - Melatonin therapeutic use",
    ],
)
def test_headings_are_found_as_central_and_ebsco_write_them(tmp_path, keywords):
    (article,) = read_text(tmp_path, "one.ris", f"TY  - JOUR\nTI  - Naps\n{keywords}\nER  - \n")
    assert [heading.name for heading in article.mesh] == ["Humans", "Melatonin"]


def test_ovid_s_remarks_and_codes_stay_out_of_the_fields(tmp_path):
    text = (
        "TY  - JOUR\nTI  - Naps. [Review] [45 refs]\nIS  - 0401664, du5\n"
        "M3  - Journal Article. Research Support, U.S. Gov't, P.H.S. Review.\nER  - \n"
    )
    (article,) = read_text(tmp_path, "one.ris", text)
    assert (article.title, article.issue) == ("Naps.", "")
    assert article.publication_types[0] == "Journal Article"


@pytest.mark.parametrize(
    ("source", "journal", "year", "pages"),
    [
        (
            "Roe, Kit [Ed]. (2018). On naps, 1950-2000. (pp. 1-9). xii, 50 pp.",
            "On naps",
            2018,
            "1-9",
        ),
        ("Naps. Conference: 3rd Meeting, 2019. Leeds. 4(1) (pp A18), 2020.", "Naps", 2020, "A18"),
        ("J. Naps. Vol.15(3):2001-2010p, 2019.", "J. Naps", 2019, "2001-2010"),
    ],
)
def test_ovid_s_other_source_lines(source, journal, year, pages):
    parts = source_parts(source)
    assert parts["journal"].startswith(journal) and "Conference" not in parts["journal"]
    assert (parts["year"], parts["pages"]) == (str(year), pages)
