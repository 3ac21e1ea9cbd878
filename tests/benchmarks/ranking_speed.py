"""From a decision to the new order and the stopping test, at 2,500 and 100,000 articles."""

import random
import resource
import time
from dataclasses import replace

import numpy as np

from citesieve.evaluation.stopping import stopping_test
from citesieve.ranking.ranker import Hints, Ranker
from tests.benchmarks.screening_corpora import PeerRecipe, corpora

HINTS = Hints("Randomised trials in adults", ("randomi*", "double blind"), ("rats", "case report"))


def grown(size):
    """Real records, and past their number new ones spliced from halves of two abstracts."""
    real = [
        pair for _, articles, labels in corpora() for pair in zip(articles, labels, strict=True)
    ]
    chance, pairs = random.Random(0), real[:size]
    while len(pairs) < size:
        (first, label), (second, _) = chance.sample(real, 2)
        spliced = (
            first.abstract[: len(first.abstract) // 2]
            + second.abstract[len(second.abstract) // 2 :]
        )
        pairs.append((replace(first, abstract=spliced), label))
    return zip(*pairs, strict=True)


def milliseconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return 1000 * (time.process_time() - start)


def measure(size, decisions):
    articles, labels = grown(size)
    start = time.process_time()
    ranker = Ranker(articles)
    print(f"{size:,} articles, {decisions:,} decisions, CPU time")
    print(f"  reading the articles, once: {time.process_time() - start:.1f} s")
    rows = random.Random(0).sample(range(size), decisions)
    states = [{row: labels[row] for row in rows[: decisions - back]} for back in range(15)]
    print(f"  first order, with the keyword search: {milliseconds(ranker.rank, {}, HINTS):.0f} ms")
    times = [milliseconds(ranker.rank, state, HINTS) for state in states]
    print(f"  new order: median {np.median(times):.0f} ms, longest {max(times):.0f} ms")
    print(f"  why it ranks here: {milliseconds(ranker.explain, 0):.0f} ms")
    run = list(states[0].values())
    test = milliseconds(stopping_test, size, len(run), sum(run), run)
    print(f"  stopping test: {test:.0f} ms")
    if size <= 10_000:
        peer = PeerRecipe(articles)
        times = [milliseconds(peer.rank, state) for state in states]
        print(f"  the peer's model alone, new order: median {np.median(times):.0f} ms")


def main():
    measure(2_500, 2_000)
    measure(100_000, 5_000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Peak memory, the articles included: {peak:,.0f} MB")


if __name__ == "__main__":
    main()
