import json

from click.testing import CliRunner

from citesieve.cli.main import cli


def fetch(*arguments):
    return CliRunner().invoke(cli, ["fetch", *map(str, arguments), "--json"])


def test_count_search_list_update_and_complete(pubmed, tmp_path, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "invented-key")
    path, listed = tmp_path / "new.citesieve", tmp_path / "pmids.txt"
    counted = fetch(path, "zzqxv", "--count")
    assert json.loads(counted.stdout)["count"] == 30
    assert "zzqxv" in counted.stderr
    assert not path.exists()
    assert json.loads(fetch(path, "aspirin").stdout)["added"] == 30

    pubmed.pmids += [20_000_001, 20_000_002]
    listed.write_text("20000001\n30000000\n")
    result = json.loads(fetch(path, "--pmids", listed).stdout)
    assert (result["added"], result["missing"]) == (1, ["30000000"])
    assert json.loads(fetch(path, "--update").stdout)["read"] == 1
    assert json.loads(fetch(path, "--complete").stdout)["completed"] == 0
    assert {asked["api_key"] for asked in pubmed.requests} == {"invented-key"}


def test_failures_are_one_line(tmp_path, pubmed_offline):
    for arguments, words in ((["aspirin"], "cannot be reached"), (["a", "--update"], "one of")):
        result = fetch(tmp_path / "new.citesieve", *arguments)
        assert result.exit_code != 0
        assert words in result.stderr
        assert result.stderr.count("\n") == 1
        assert not (tmp_path / "new.citesieve").exists()
