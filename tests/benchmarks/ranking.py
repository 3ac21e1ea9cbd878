"""The live ranker beside ASReview's recorded runs, and where the stopping test ends each run."""

import csv
import time

import numpy as np

from citesieve.evaluation.simulation import replay
from citesieve.ranking.ranker import Ranker
from tests.benchmarks.screening_corpora import CORPORA, corpora, is_drug_class_review, ratio_text


def main():
    with (CORPORA / "asreview.tsv").open(encoding="utf-8") as table:
        recorded = list(csv.DictReader(table, delimiter="\t"))
    print("| Review | Articles | Includes | Loss | ASReview | Ratio | WSS@95 | ASReview | Saved |")
    ratios, savings, runs = {}, [], []
    for name, articles, labels in corpora():
        ranker = Ranker(articles)
        peer = [run for run in recorded if run["corpus"] == name]
        pairs = [(int(run["included_row"]) - 1, int(run["excluded_row"]) - 1) for run in peer]
        own = [replay(ranker.rank, labels, pair) for pair in pairs]
        loss, wss, saved = np.mean([(run.loss, run.wss95, run.work_saved) for run in own], axis=0)
        peer_loss, peer_wss = np.array([(r["loss"], r["wss95"]) for r in peer], float).mean(axis=0)
        ratios[name] = loss / peer_loss
        savings.append((wss, peer_wss))
        runs += own
        print(
            f"| {name} | {len(labels):,} | {sum(labels)} | {loss:.3f} | {peer_loss:.3f} "
            f"| {ratios[name]:.2f} | {wss:.3f} | {peer_wss:.3f} | {saved:.0%} |",
            flush=True,
        )
    print("Loss ratio, all:", ratio_text(list(ratios.values())))
    for title, wanted in (("OHSU", True), ("other groups", False)):
        chosen = [ratio for name, ratio in ratios.items() if is_drug_class_review(name) == wanted]
        print(f"Loss ratio, {title}:", ratio_text(chosen))
    print("Mean WSS@95: {:.3f}, ASReview {:.3f}".format(*np.mean(savings, axis=0)))
    recalls = np.array([run.found_at_stop / run.includes for run in runs])
    print(
        f"Stopping: recall below 95% in {(recalls < 0.95).sum()} of {len(runs)} runs, lowest "
        f"{recalls.min():.1%}, mean work saved {np.mean([run.work_saved for run in runs]):.1%}"
    )
    print(f"CPU time: {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
