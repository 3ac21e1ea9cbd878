import json

import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli
from tests import invented


@pytest.fixture
def search(project):
    invented.decide_truthfully(project, invented.add(project, invented.articles(10)))
    project.close()
    return lambda *given: CliRunner().invoke(cli, ["search", str(project.path), *given, "--json"])


def test_search_counts_scores_and_saves(search):
    assert json.loads(search("humans[mh]", "--save", "People").stdout)["count"] == 2
    scored = json.loads(search("2001:2005[dp]", "--filter", "People", "--score").stdout)
    assert (scored["count"], scored["sensitivity"], scored["specificity"]) == (1, 0.5, 1.0)
    assert [missed["pmid"] for missed in scored["missed_includes"]] == ["99000010"]


@pytest.mark.parametrize(
    ("given", "said"),
    [(["a AND (b"], "character 7"), (["--filter", "nope"], "therapy-broad"), ([], "Give a query")],
)
def test_a_failed_search_is_one_plain_line(search, given, said):
    result = search(*given)
    assert result.exit_code != 0
    assert said in result.stderr
    assert result.stderr.count("\n") == 1


def test_duplicates_are_listed_by_record_number(tmp_path):
    row = "Footbaths for night cramp in invented crews,Tern C,Harbour Med,2020,12,"
    table = tmp_path / "records.csv"
    rows = [
        "title,authors,journal,year,volume,pages",
        "Other,Gull A,Ferry J,2019,1,2",
        row + "34",
        row + "34",
        row + "S7",
    ]
    table.write_text("\n".join(rows))
    result = CliRunner().invoke(cli, ["duplicates", str(table), "--json"])
    assert json.loads(result.stdout) == {"certain": [[2, 3]], "possible": [[2, 3, 4]]}
