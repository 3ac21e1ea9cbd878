import pytest
from hypothesis import given
from hypothesis import strategies as st

from citesieve.entrez.queries import build_query, parse_pmids
from citesieve.errors import CiteSieveError


def test_a_query_is_built_from_the_parts_given():
    assert build_query(" a OR b ", ["", " "]) == "a OR b"
    assert build_query("a OR b", ['"BMJ"', "N Engl  J Med"], "1998-7", "1999.08.31", True) == (
        '(a OR b) AND ("BMJ"[Journal] OR "N Engl J Med"[Journal]) AND '
        '("1998/07"[dp] : "1999/08/31"[dp]) AND hasabstract'
    )
    assert build_query(start="2020/05", end="2020") == '("2020/05"[dp] : "2020"[dp])'
    assert build_query(start="2020") == '("2020"[dp] : "3000"[dp])'


@pytest.mark.parametrize(
    ("start", "end"), [("03/04/2020", ""), ("2021-02-30", ""), ("last year", ""), ("2021", "2020")]
)
def test_a_doubtful_date_range_is_refused(start, end):
    with pytest.raises(CiteSieveError, match="date"):
        build_query(start=start, end=end)


@given(
    st.lists(st.integers(1_000, 99_999_999), min_size=1),
    st.sampled_from(["\n", "\r\n\r\n", ",", ", ", ";", "\t", " ", " OR "]),
    st.sampled_from(
        ["{}", "PMID: {}", "pmid:{}", '"{}"', "{}.0", "{}[uid]", "pubmed.ncbi.nlm.nih.gov/{}/"]
    ),
)
def test_lists_as_people_paste_them(pmids, separator, form):
    text = "PMID\n" + separator.join(map(form.format, pmids))
    assert parse_pmids(text) == list(dict.fromkeys(map(str, pmids)))


@pytest.mark.parametrize("line", ["PMC123456", "10.1000/182", "1.2346E+07", "Smith 2020"])
def test_a_number_that_may_not_be_a_pmid_is_refused_with_its_line(line):
    with pytest.raises(CiteSieveError, match="line 2"):
        parse_pmids(f"12345678\n{line}")
