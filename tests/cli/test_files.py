import json

import pytest
from click.testing import CliRunner

from citesieve.cli.main import cli


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("pmid,title,label\n1,One,1\n2,Two,0\n2,Two,0\n3,Three,\n")

    def run(line, succeeds=True):
        result = CliRunner().invoke(cli, [*line.split(), "--json"], catch_exceptions=False)
        assert (result.exit_code == 0) == succeeds, result.output
        return json.loads(result.stdout) if succeeds else result.stderr

    return run


def test_import_then_export(run, tmp_path):
    imported = run("import p a.csv --labels")
    assert [imported[key] for key in ("read", "duplicates", "added")] == [4, 1, 3]
    assert run("export p in.txt")["exported"] == 1
    run("export p rest.txt --which unscreened")
    assert (tmp_path / "rest.txt").read_text() == "3\n"
    assert run("import p a.csv --keep-duplicates")["added"] == 4


def test_labels_are_left_alone_unless_asked_for(run):
    run("import p a.csv")
    assert run("status p")["included"] == 0
    assert run("label p a.csv --decisions")["exclude"] == 1
    assert run("status p")["included"] == 1


def test_label_from_a_list(run, tmp_path):
    run("import p a.csv")
    (tmp_path / "key.txt").write_text("3\n99\n")
    assert run("label p key.txt --check")["not_found"] == ["line 2: PMID 99 is not in the project"]
    assert run("status p")["included"] == 0
    run("label p key.txt --exclude-others")
    assert [run("status p")[key] for key in ("included", "excluded")] == [1, 2]


def test_columns_and_labels_can_be_named(run, tmp_path):
    (tmp_path / "b.csv").write_text("Paper,Mine\nSea air,keep\nSalt baths,drop\n")
    assert "“Paper”" in run("import p b.csv --labels", succeeds=False)
    start = "import p b.csv --column title=Paper --label-column mine --map keep=include"
    assert "--map 'drop=" in run(start, succeeds=False)
    run(f"{start} --map drop=exclude")
    assert run("status p")["excluded"] == 1


def test_a_failure_is_one_line_and_leaves_no_project(run, tmp_path):
    assert run("import p a.csv absent.ris", succeeds=False).count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
    run("import p a.csv")
    assert ".ris (RIS)" in run("export p out.pdf", succeeds=False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--bogus", "No such option"),
        ("import p a.csv --reviewer Tam", "add --labels"),
        ("label p a.csv --stage full_text", "add --decisions"),
        ("report p r.html --diagram d.txt", ".svg"),
        ("report p r.html --audit d.txt", ".xlsx"),
    ],
)
def test_a_mistaken_option_is_one_line_and_changes_nothing(run, tmp_path, line, words):
    run("import p a.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    message = run(line, succeeds=False)
    assert words in message and message.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
