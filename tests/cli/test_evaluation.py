import json

import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli
from tests.evaluation.invented import add_decided

QUICK = ["--utility", "3", "--resamples", "3"]


@pytest.fixture
def run(project):
    add_decided(project, 100)
    project.close()

    def invoke(command, *arguments):
        return CliRunner().invoke(cli, [command, str(project.path), *map(str, arguments)])

    return invoke


def printed(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_evaluate_gives_the_mean_auc_and_the_pooled_utility(run, tmp_path):
    result = printed(run("evaluate", *QUICK, "--json", "--plot", tmp_path / "roc.svg"))
    assert result["auc"] == pytest.approx(sum(result["fold_aucs"]) / 5)
    utility = (3 * result["true_positives"] - result["false_positives"]) / (3 * 25)
    assert result["normalized_utility"] == pytest.approx(utility)
    assert "Therapy, broad" in (tmp_path / "roc.svg").read_text(encoding="utf-8")
    assert "you would have read" in run("evaluate", *QUICK).stdout


def test_compare_matches_sensitivity_and_then_specificity(run):
    broad, narrow = printed(run("compare", "--category", "therapy", *QUICK, "--json"))["rows"]
    assert (broad["filter"], narrow["filter"]) == ("therapy-broad", "therapy-narrow")
    assert broad["learned"]["sensitivity"] >= broad["boolean"]["sensitivity"]
    assert narrow["learned"]["specificity"] >= narrow["boolean"]["specificity"]


def test_a_validation_reaches_the_overview(run):
    made = printed(run("validate", "--from", "2017", "--category", "etiology", *QUICK, "--json"))
    assert made["prospective"]["includes"] + made["prospective"]["excludes"] == 30
    assert printed(run("overview", "--json"))["questions"][0]["validation"] == made
    assert "Etiology, broad" in run("overview").stdout


def test_studies_print_a_row_for_each_setting(run):
    assert len(printed(run("study", "alpha", *QUICK, "--json"))["rows"]) == 3
    for name in ("A", "B"):
        run("train", *QUICK, "--name", name)
    assert [row["name"] for row in printed(run("study", "filters", "--json"))["rows"]] == ["A", "B"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["validate"], "Give one of"),
        (["validate", "--from", "2017", "--sample"], "Give one of"),
        (["validate", "--search", "7"], "no search 7"),
        (["evaluate", "--filter", "A", "--seed", "1"], "leave out --seed"),
        (["evaluate", "--plot", "roc.gif"], ".png, .svg or .pdf"),
        (["compare", "--category", "saved", *QUICK], "no saved queries"),
        (["study", "filters"], "Train one first"),
    ],
)
def test_a_failure_is_one_plain_line(run, arguments, words):
    result = run(*arguments)
    assert result.exit_code != 0
    assert [words in line for line in result.stderr.splitlines()] == [True]
    assert not result.stdout
