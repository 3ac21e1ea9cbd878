"""From a file's bytes to its text: encodings and zips."""

import pytest

from citesieve import limits
from citesieve.errors import CiteSieveError
from tests.formats.layouts import TRIALS, zipped
from tests.formats.samples import SAMPLES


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
