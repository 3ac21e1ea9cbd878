"""Trial registrations, and the papers that only cite one."""

from dataclasses import replace

import pytest

from citesieve.text.registrations import trials_of
from tests.formats.layouts import PAPER, TRIALS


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
    ("lines", "is_registration"),
    [
        ("TY  - JOUR\nAU  - Quill, A", False),
        ("TY  - THES\nAU  - Quill, Ada", False),
        ("TY  - JOUR\nDO  - 10.5555/poster.1", False),
        ("TY  - DBASE\nA2  - Harbour University", True),
        ("TY  - JOUR\nAU  - Harbour University", True),
    ],
)
def test_a_link_to_a_register_does_not_make_a_report_the_registration(read, lines, is_registration):
    text = f"{lines}\nTI  - Footbaths\nUR  - https://clinicaltrials.gov/study/NCT09000001\nER  - \n"
    (article,), problems = read(text)
    assert not problems
    assert bool(article.registration) == is_registration
    assert trials_of(article) == {"NCT09000001"} and not article.editors
