import datetime
import io

import pytest
from openpyxl import Workbook

from citesieve.errors import CiteSieveError
from citesieve.formats import sheets, tables
from citesieve.formats.columns import UnknownColumns
from citesieve.formats.reading import read_file

CLEAN = "title,year,pmid\nSea air,2018,99000001\nSalt baths,2019,99000002\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My search, run in May\n\n" + CLEAN,
        "Title\n" + CLEAN,
        CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace("title,year,pmid", " Article Title ,PUBLICATION_YEAR,PubMed ID"),
        CLEAN.replace("2018", "2018.0").replace("99000001", "99000001.0"),
        CLEAN.replace("2018", '"2,018"').replace("99000001", '"99,000,001"'),
        CLEAN.replace("2018", "２０１８").replace("99000001", "9.9000001E+07"),
        CLEAN.replace("pmid\n", "pmid\n-,-,-\n"),
        CLEAN.replace("2018", "3/4/2018").replace("99000001", '="99000001"'),
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(text) == read(CLEAN)


def test_totals_and_remarks_are_no_records(read):
    articles, problems = read(CLEAN + "Total,,2\nExported on Monday\n")
    assert articles == read(CLEAN)[0]
    assert [problem.place for problem in problems] == ["line 4", "line 5"]


def test_a_value_that_a_spreadsheet_ruined_is_named_not_guessed(read):
    articles, problems = read(CLEAN.replace("99000001", "9.9E+07").replace("2019", "3/4/19"))
    assert (articles[0].pmid, articles[1].year) == ("", None)
    assert [str(problem) for problem in problems] == [
        "line 2: “9.9E+07” is no PMID and was left out",
        "line 3: “3/4/19” is no Year and was left out",
    ]


def test_a_row_with_too_many_cells_is_unreadable_not_shifted(read):
    articles, (problem,) = read(CLEAN.replace("Sea air", "Sea, air"))
    assert [article.title for article in articles] == ["Salt baths"]
    assert (problem.place, problem.lost) == ("line 2", True)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_stray_quotes_never_join_rows(read, delimiter):
    rows = ["title|abstract|year", '"Quiet" cabins|Slept.|2015', 'Two|"Open|2016', "Three|Ok.|2017"]
    articles, _ = read("\n".join([*rows, 'A 5"|Ok.|2018']).replace("|", delimiter))
    assert [a.title for a in articles] == ['"Quiet" cabins', "Two", "Three", 'A 5"']
    assert [a.year for a in articles] == [2015, 2016, 2017, 2018]


def test_a_file_cut_inside_a_quoted_cell_is_refused(read):
    with pytest.raises(CiteSieveError, match="line 3"):
        read('title,abstract,year\nOne,Ok.,2015\nTwo,"Cut sho')


def test_a_table_with_no_known_header_at_all(read):
    text = "My papers\n\nPaper;When\nSea air;2018\nSalt baths;2019\n"
    articles, _ = read(text, {"title": "Paper", "year": "When"})
    assert [(a.title, a.year) for a in articles] == [("Sea air", 2018), ("Salt baths", 2019)]


def test_unknown_headers_need_a_choice(read):
    text = "Paper,What it says,DOI\nSea air for the coughs of ferry crews,Coughs fell.,10.5555/a\n"
    with pytest.raises(UnknownColumns, match="“Paper”"):
        read(text)
    (article,), _ = read(text, {"title": "paper", "abstract": "What it says"})
    assert (article.abstract, article.doi) == ("Coughs fell.", "10.5555/a")
    with pytest.raises(UnknownColumns, match="no column “Name”"):
        read(text, {"title": "Name"})


@pytest.mark.parametrize(
    ("cell", "authors"),
    [
        ("Li W, Dou Z.", ("Li W", "Dou Z.")),
        ("Li, W., Dou, Z.", ("Li, W.", "Dou, Z.")),
        ("Li, W. and Dou, Z.", ("Li, W.", "Dou, Z.")),
        ("van Dam, Jan Willem", ("van Dam, Jan Willem",)),
        ("Le Brun M, van Dam J", ("Le Brun M", "van Dam J")),
        ("['Li, W.', 'Dou, Z.']", ("Li, W.", "Dou, Z.")),
    ],
)
def test_authors_in_one_cell(read, cell, authors):
    assert read(f'title,authors\nOne,"{cell}"\n')[0][0].authors == authors


def test_a_workbook_is_read_from_the_sheet_with_the_articles(read):
    workbook = Workbook()
    workbook.active.append(["About this search"])
    for name in ("Results", "More"):
        sheet = workbook.create_sheet(name)
        for row in (["Export"], [], ["Title", "Year", "PMID"], ["Sea air", 2018, 99000001.0]):
            sheet.append(row)
        sheet.append(["Salt baths", datetime.datetime(2019, 3, 4), "99000002", "no header"])
    saved = io.BytesIO()
    workbook.save(saved)
    articles, (problem,) = read(saved.getvalue())
    assert articles == read(CLEAN)[0]
    assert problem.place == "sheet “More”"


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Sea air,2018\nSalt baths,2019\n", "Column 1"),
        ("Sea air;10.1234/a\nSalt baths;10.1234/b\n", "Column 1"),
        (f"Sea air\t{'It did them good. ' * 5}\nSalt baths\tSo did these.\n", "Column 1"),
        ("Sea air,2018,Letter\nSalt baths,2019,Abstract\n", "Column 1"),
        ("Paper,When\nSea air,2018\nSalt baths,2019\n", "Paper"),
        ("0,1\nSea air,2018\nSalt baths,2019\n", "0"),
    ],
)
def test_a_first_row_is_a_header_only_if_it_is_no_record(read, text, column):
    articles, problems = read(text, {"title": column})
    assert ([article.title for article in articles], problems) == (["Sea air", "Salt baths"], [])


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
