"""How often the stopping test misses its target when the articles come in random order."""

import numpy as np
from scipy.stats import binomtest

from citesieve.evaluation.stopping import first_stop
from tests.benchmarks.screening_corpora import corpora

SHUFFLES = 500


def main():
    chance = np.random.default_rng(0)
    missed, saved = [], []
    for name, _, labels in corpora():
        for _ in range(SHUFFLES):
            order = chance.permutation(labels)
            stop = first_stop(len(order), order, ranked=False)
            missed.append(order[:stop].sum() < 0.95 * order.sum())
            saved.append(1 - stop / len(order))
        print(f"{name:25} missed {np.mean(missed[-SHUFFLES:]):5.1%}", flush=True)
    low, high = binomtest(int(sum(missed)), len(missed)).proportion_ci()
    print(
        f"Recall below 95% in {np.mean(missed):.1%} ({low:.1%} to {high:.1%}) of {len(missed):,} "
        f"runs; mean work saved {np.mean(saved):.1%}"
    )


if __name__ == "__main__":
    main()
