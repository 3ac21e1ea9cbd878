import json
import re

import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli
from citesieve.evaluation.claims import Drawn, most_outside
from citesieve.project.project import Project
from citesieve.review.questions import change_protocol
from tests import invented


@pytest.fixture
def path(tmp_path):
    with Project.create(tmp_path / "review.citesieve") as project:
        invented.add(project, invented.articles(80))
        invented.decide_truthfully(project, range(1, 51))
        change_protocol(project, utility=4.0)
    return project.path


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def result_of(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_train_saves_a_filter_that_apply_and_load_accept(path, tmp_path):
    saved, records = tmp_path / "mine.filter", tmp_path / "new.ris"
    trained = result_of("train", path, "--recipe", "rejection", "--seed", 3, "--save", saved)
    assert (trained["recipe"], trained["utility"], trained["seed"]) == ("rejection", 4, 3)
    assert trained["auc"] > 0.9
    records.write_text("TY  - JOUR\nTI  - Footbath for cramp\nER  - \n")
    applied = result_of("apply", saved, records, "--out", tmp_path / "out.csv")
    assert (applied["records"], len(applied["warnings"])) == (1, 2)
    assert result_of("filter", "load", path, saved)["name"] == "Rejection, U_r 4 (2)"
    assert run("filter", "use", path, trained["name"]).exit_code == 0
    assert [one["in_use"] for one in result_of("filter", "list", path)["filters"]] == [True, False]
    assert run("filter", "save", path, trained["name"], tmp_path / "again").exit_code == 0
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_train_tells_what_each_fold_chose_and_what_a_target_needs(path):
    with Project(path) as project:
        invented.decide_truthfully(project, range(51, 81))
    text = run("train", path, "--recipe", "polynomial", "--target-recall", 0.95).stdout
    assert len(re.findall(r"\([12], (?:0.1|1|2)\)", text)) == 6
    assert "To claim 95% it needs 43 more includes" in text


def test_exclude_only_shows_its_plan_until_confirmed(path):
    run("train", path, "--resamples", 3)
    shown = result_of("filter", "exclude", path)
    assert (shown["articles"], shown["excluded"]) == (24, 0)
    assert result_of("filter", "exclude", path, "--yes")["excluded"] == 24


def test_no_loss_is_given_until_a_sample_is_screened(path, tmp_path):
    trained = result_of("train", path, "--resamples", 3, "--target-recall", 0.95)
    assert (trained["recall_lower_bound"], trained["describes_unread"]) == (None, False)
    shown = result_of("filter", "exclude", path)
    assert (shown["expected_loss"], shown["loss_upper_bound"]) == (None, None)

    sheet = tmp_path / "sample.csv"
    drawn = result_of("filter", "sample", path, "--size", 12, "--out", sheet)
    rows = "".join(f"{99_000_000 + article},0\n" for article in drawn["articles"])
    assert len(sheet.read_text().splitlines()) == 13
    sheet.write_text(f"pmid,label\n{rows}")
    run("label", path, sheet, "--decisions")
    shown = result_of("filter", "exclude", path)
    assert shown["expected_loss"] == 0
    assert shown["loss_upper_bound"] == most_outside(Drawn(drawn["population"], 12, 0))


@pytest.mark.parametrize("stated", [False, True])
def test_imported_decisions_are_a_sample_only_on_the_reviewer_s_word(tmp_path, stated):
    table, path = tmp_path / "decided.csv", tmp_path / "new.citesieve"
    rows = [
        f"{a.title},{a.abstract},{int(invented.is_relevant(n)) if n <= 60 else ''}\n"
        for n, a in enumerate(invented.articles(120), 1)
    ]
    table.write_text("title,abstract,label\n" + "".join(rows))
    run("import", path, table, "--labels", *["--random-sample"] * stated)
    assert result_of("train", path, "--resamples", 3, "--utility", 4)["describes_unread"] == stated
    shown = result_of("filter", "exclude", path)
    assert (shown["loss_upper_bound"] is not None) == stated
    assert ("by the reviewers' account" in shown["basis"]) == stated


@pytest.mark.parametrize(
    "option", [("--utility", "nan"), ("--resamples", 4), ("--fields", "colour"), ("--gate", "a[")]
)
def test_a_bad_setting_is_one_plain_line(path, option):
    result = run("train", path, *option)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
