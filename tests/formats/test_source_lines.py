"""Journal, year, volume, issue and pages that come as one line."""

import pytest

from citesieve.formats.source_lines import source_parts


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
