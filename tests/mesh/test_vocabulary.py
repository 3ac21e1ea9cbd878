import gzip
from importlib.resources import files

import pytest

from citesieve.mesh import vocabulary
from citesieve.mesh.bundle import bundle
from citesieve.text.folding import name_key, words
from citesieve.text.stopwords import stopwords


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Sjögren's β-blocker", "sjogren s beta blocker"),
        ("Straße, Łódź; ﬁbre™", "strasse lodz fibre"),
        ("ΤΝFα 5 µg", "taunufalpha 5 mug"),
        ("Cre\u0301tin an\u00adti", "cretin anti"),
        ("针灸x", "针 灸 x"),
    ],
)
def test_text_is_folded_as_in_pubmed(text, folded):
    assert words(text) == folded.split()


def test_headings_explode_through_every_tree():
    assert {"humans", "mice"} < vocabulary.explode_heading("animals")
    assert vocabulary.explode_heading("male") == {"male"}
    assert vocabulary.explode_heading("randomized_controlled_trial") == {
        "randomized_controlled_trial",
        "equivalence_trial",
        "pragmatic_clinical_trial",
    }


def test_subheadings_explode_by_position_in_the_tree():
    assert "poisoning" in vocabulary.explode_qualifier("therapeutic_use")
    assert "toxicity" not in vocabulary.explode_qualifier("therapeutic_use")
    assert vocabulary.qualifiers()["pc"] == name_key("prevention & control")


def test_entry_terms_and_identifiers_name_their_heading():
    assert vocabulary.heading_for("temephos") == "temefos"
    assert vocabulary.heading_for("a_later_name", "D000002") == "temefos"
    assert vocabulary.heading_for("no_such_heading") is None
    assert len(stopwords()) == 133


def test_the_bundled_vocabulary_is_what_its_source_gives(shared, tmp_path):
    bundle(shared / "reference", tmp_path)
    made = list(tmp_path.iterdir())
    assert len(made) == 4
    for table in made:
        shipped = files("citesieve_resources") / "vocabulary" / table.name
        assert gzip.decompress(table.read_bytes()) == gzip.decompress(shipped.read_bytes())
