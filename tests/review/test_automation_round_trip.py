import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli
from citesieve.project.project import Project
from citesieve.review.output.exporting import export_articles
from citesieve.review.screening.decisions import exclude_by_automation
from citesieve.state.seat import outcomes
from citesieve.state.selection import Which
from tests import invented


@pytest.mark.parametrize("name", ["all.csv", "all.ris"])
def test_a_stop_and_a_filter_come_back_apart(project, tmp_path, name):
    invented.add(project, invented.articles(3))
    exclude_by_automation(project, [1], "filter")
    exclude_by_automation(project, [2], "stop")
    export_articles(project, tmp_path / name, Which.ALL)
    again = tmp_path / "again.citesieve"
    CliRunner().invoke(cli, ["import", str(again), str(tmp_path / name), "--labels"])
    with Project(again) as restored:
        decided = outcomes(restored).decided
        assert {a: each.automation[0].detail for a, each in decided.items()} == {
            1: "filter",
            2: "stop",
        }
