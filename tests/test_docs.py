"""The manual has to describe the product that is here."""

import re
from dataclasses import replace

import click
import pytest

import citesieve
from citesieve.cli.main import cli
from citesieve.project.events import KINDS
from citesieve.state.selection import Which
from citesieve_gui.commands import MENUS
from tests import invented
from tests.shared_data import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    context, everything = click.Context(cli), " ".join(p.read_text("utf-8") for p in PAGES)
    for name in cli.list_commands(context):
        assert f"| `{name} " in page("command-line.md")
        for parameter in cli.get_command(context, name).params:
            for option in filter(lambda text: text.startswith("--"), parameter.opts):
                assert option in everything, f"{name} {option}"


def test_every_event_kind_and_public_name_is_documented():
    assert [kind for kind in KINDS if f"`{kind}`" not in page("project-format.md")] == []
    for name in citesieve.__all__:
        assert getattr(citesieve, name).__name__ == name
        assert f"- `{name}" in page("python.md")


def test_the_python_example_runs(project, tmp_path, monkeypatch, capsys):
    kinds = {True: ("Randomized Controlled Trial",), False: ("Letter",)}
    numbered = enumerate(invented.articles(50), 1)
    typed = [replace(a, publication_types=kinds[invented.is_relevant(n)]) for n, a in numbered]
    invented.add(project, typed)
    folder = tmp_path / "example"
    folder.mkdir()
    citesieve.export_articles(project, folder / "pubmed.nbib", Which.ALL)
    monkeypatch.chdir(folder)
    exec(re.search(r"```python\n(.*?)```", page("python.md"), re.DOTALL)[1], {})
    assert capsys.readouterr().out == "10\n"
    assert len(list(citesieve.read_articles(folder / "scored.csv"))) == 50
    assert citesieve.export_articles(project, folder / "all.ris", "all")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_and_menu_entries_exist(path):
    text = path.read_text(encoding="utf-8")
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ]
    entries = {
        f"{menu} > {command.title}".replace("&", "").rstrip("…")
        for menu, commands in MENUS.items()
        for command in filter(None, commands)
    }
    named = re.findall(r"\*\*((?:File|Edit|Searches|Review|Team|Help) [>›▸→] [^*]+?)…?\*\*", text)
    assert set(named) <= entries
