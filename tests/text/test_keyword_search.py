import random

import pytest

from citesieve.article import Article
from citesieve.ranking.ranker import Hints, Ranker
from citesieve.text.keyword_search import highlights

WORDS = [
    "Sjögren",
    "sjogren",
    "SJÖGREN",
    "Sjögren's",
    "double",
    "blind",
    "randomised",
    "randomized",
    "rat",
    "rats",
    "β-blocker",
    "beta",
    "TNFα",
    "5%",
    "percent",
    "½",
    "CD4+",
    "Straße",
    "strasse",
    "ﬁbrosis",
    "fibrosis",
    "café",
    "café",
    "Œdema",
    "干燥",
    "ran\xaddom",
]
GAPS = [" ", " ", "-", "–", ", ", ". ", "/", " (", "\xa0", "\n", "_", "™ "]


def marked(text, include, exclude=()):
    return [(text[start:end], side) for start, end, side in highlights(text, include, exclude)]


def test_keywords_are_phrases_with_wildcards():
    text = "Not randomised: a Double-blind operation in rats (CD4+) a.b"
    assert marked(text, ("random*", "double blind", "CD4+"), ("not random*", "rat", "a.c")) == [
        ("Not randomised", False),
        ("Double-blind", True),
        ("CD4", True),
    ]


@pytest.mark.parametrize(
    ("keyword", "written"),
    [
        ("sjogren", "Sjögren"),
        ("Sjögren", "SJOGREN"),
        ("cafe", "cafe\u0301"),
        ("beta block*", "β-blockers"),
        ("5 percent", "5%"),
        ("干燥", "干燥"),
    ],
)
def test_a_highlight_covers_the_words_as_they_are_written(keyword, written):
    assert marked(f"ﬁrst ½ Straße, {written}; then", [keyword]) == [(written, True)]


@pytest.mark.parametrize("seed", range(3))
def test_an_article_is_ranked_up_by_a_keyword_exactly_when_it_is_highlighted(seed):
    chance = random.Random(seed)

    def phrase(length):
        return "".join(word + chance.choice(GAPS) for word in chance.choices(WORDS, k=length))

    articles = [Article(title=phrase(3), abstract=phrase(chance.randint(0, 12))) for _ in range(40)]
    ranker = Ranker(articles)
    unhinted = ranker.rank({}).tolist()
    for _ in range(100):
        keyword = phrase(chance.randint(1, 2))
        if chance.random() < 0.4:
            cut = chance.randrange(len(keyword))
            keyword = f"{keyword[:cut]}*{keyword[cut + 3 :]}"
        lit = {
            row
            for row, article in enumerate(articles)
            if marked(article.title, [keyword]) or marked(article.abstract, [keyword])
        }
        ranked = ranker.rank({}, Hints(include_keywords=[keyword])).tolist()
        assert ranked == sorted(unhinted, key=lambda row: row not in lit), keyword
