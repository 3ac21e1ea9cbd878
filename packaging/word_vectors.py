"""Rebuild the ranker's word vectors. No screening decision goes into them.

    pip install . huggingface_hub onnxruntime "tokenizers<1"
    python packaging/word_vectors.py PUBMED_FILE

Each word piece gets the vector whose sums best imitate the all-MiniLM-L6-v2 model on the file's
titles and on the MeSH headings. A piece that these never use keeps the model's vector for it alone.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from citesieve.formats.reading import read_articles
from citesieve.learning.arrays import Floats
from citesieve.mesh.vocabulary import headings
from environment import ROOT

MODEL = "Xenova/all-MiniLM-L6-v2"
TARGET = ROOT / "resources/citesieve_resources/ranking/word-vectors.npz"
DIMENSIONS = 128
LONGEST_TEXT = 48
SHRINKAGE = 0.25
START, END = 101, 102


def download(name: str) -> str:
    return str(import_module("huggingface_hub").hf_hub_download(MODEL, name))


def embed(texts: Sequence[list[int]]) -> Floats:
    """Texts of one length run together, which needs no padding."""
    model = import_module("onnxruntime").InferenceSession(download("onnx/model.onnx"))
    vectors = np.zeros((len(texts), 384))
    by_length = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    for _, alike in groupby(by_length, key=lambda row: len(texts[row])):
        rows = list(alike)
        for batch in np.array_split(rows, len(rows) // 256 + 1):
            ids = np.array([[START, *texts[row], END] for row in batch])
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[batch] = model.run(None, given)[0].mean(axis=1)
    return vectors


def fit(texts: Sequence[list[int]], pieces: int) -> Floats:
    wanted, alone = normalize(embed(texts)), normalize(embed([[p] for p in range(pieces)]))
    wanted, alone = wanted - wanted.mean(axis=0), alone - alone.mean(axis=0)
    axes = np.linalg.svd(np.vstack([wanted, alone]), full_matrices=False)[2][:DIMENSIONS].T
    wanted, alone = wanted @ axes, alone @ axes
    lengths = np.array([len(text) for text in texts])
    entries = np.repeat(lengths**-0.5, lengths), np.concatenate(texts), np.cumsum([0, *lengths])
    uses = csr_array(entries, shape=(len(texts), pieces))
    uses.sum_duplicates()
    ridge = Ridge(SHRINKAGE, fit_intercept=False, solver="sparse_cg")
    return np.asarray(alone + ridge.fit(uses, wanted - uses @ alone).coef_.T)


def main(source: Path) -> None:
    tokenizer = import_module("tokenizers").Tokenizer.from_file(download("tokenizer.json"))
    tokenizer.no_padding()
    texts = [article.title for article in read_articles(source)]
    texts += sorted(heading.replace("_", " ") for heading in headings())
    encoded = tokenizer.encode_batch(texts, add_special_tokens=False)
    table = fit(
        [text.ids[:LONGEST_TEXT] for text in encoded if text.ids], tokenizer.get_vocab_size()
    )

    numbers = tokenizer.get_vocab()
    pieces = sorted(piece for piece in numbers if re.fullmatch("(##)?[a-z0-9]+", piece))
    table = table[[numbers[piece] for piece in pieces]]
    step_sizes = np.abs(table).max(axis=1) / 15
    np.savez_compressed(
        TARGET,
        pieces=np.frombuffer(" ".join(pieces).encode(), dtype=np.uint8),
        steps=np.rint(table / step_sizes[:, None]).astype(np.int8),
        step_sizes=step_sizes.astype(np.float32),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
