"""Replays the reviews as people work, in real projects, and counts the claims that were false.

A claim is false when more includes are left than its 95% bound, or a rule supports a recall that
was not reached. `--reviews N` takes every Nth review, and `--seed` draws other starts and samples.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from citesieve.article import Verdict
from citesieve.errors import CiteSieveError
from citesieve.evaluation.evidence import Rule
from citesieve.learning.settings import Settings
from citesieve.project.events import Origin
from citesieve.project.project import Project
from citesieve.ranking.ranker import Ranker
from citesieve.review.filters.training import train
from citesieve.review.screening import sampling
from citesieve.review.screening.decisions import decide
from citesieve.review.team import people
from citesieve.state.exclusion import plan_exclusion
from citesieve.state.progress import screening_progress
from tests import invented
from tests.benchmarks.screening_corpora import corpora

CHECKPOINTS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
SAMPLE = 150
SCREEN = "Includes left"
STOPS = {rule: f"Stop by the {rule}" for rule in (Rule.ESTIMATE, Rule.TEST, Rule.SAMPLE)}
LOSSES = ("Filter's loss", "After a sample", "Retrained on it")
TALLIES = defaultdict(Counter)


class Replay:
    """One review in a fresh project. Article ids are rows from 1."""

    def __init__(self, project, articles, labels, ranker, way, seed):
        self.project, self.articles, self.ranker, self.way = project, articles, ranker, way
        self.chance = random.Random(seed)
        self.truth = [Verdict.INCLUDE if label else Verdict.EXCLUDE for label in labels]
        self.read, self.own, self.present = set(), defaultdict(dict), 0
        self.has_stopped = set()

    def add(self, share=1.0):
        upto = round(share * len(self.articles))
        invented.add(self.project, self.articles[self.present : upto])
        self.present = upto

    def unread(self):
        return [row for row in range(self.present) if row not in self.read]

    def relevant(self, rows):
        return sum(self.truth[row] != Verdict.EXCLUDE for row in rows)

    def decide(self, rows, origin):
        with self.project.action():
            for row in rows:
                decide(self.project, [row + 1], self.truth[row], origin=origin)
                self.read.add(row)
                if self.truth[row] != Verdict.MAYBE:
                    self.own[self.project.reviewer][row] = self.truth[row] == Verdict.INCLUDE

    def pick_two(self):
        for verdict in (Verdict.INCLUDE, Verdict.EXCLUDE):
            if alike := [row for row in self.unread() if self.truth[row] == verdict]:
                self.decide([self.chance.choice(alike)], Origin.PICKED)

    def rank_to(self, share, origin=Origin.RANKED):
        wanted = min(round(share * len(self.articles)), self.present)
        while len(self.read) < wanted:
            known = self.own[self.project.reviewer]
            ranked = self.ranker.rank(known).tolist()
            ahead = [row for row in ranked if row < self.present and row not in self.read]
            self.decide(ahead[: min(1 + len(known) // 20, wanted - len(self.read))], origin)

    def rank_on(self):
        for share in CHECKPOINTS:
            if share * len(self.articles) > len(self.read):
                self.rank_to(share)
                self.look()

    def look(self):
        """What the Screen page says now. A rule's stop counts where it is first offered."""
        evidence = screening_progress(self.project).evidence
        left = self.relevant(self.unread())
        self.count(SCREEN, evidence.left.upper, left)
        for rule in STOPS:
            if evidence.meets(rule) and rule not in self.has_stopped:
                self.has_stopped.add(rule)
                found = self.relevant(self.read)
                self.count(STOPS[rule], found / 0.95 - found + 1e-9, left)

    def count(self, claim, bound, truth):
        tally = TALLIES[self.way, claim]
        tally["asked"] += 1
        tally["stated"] += bound is not None
        tally["false"] += bound is not None and truth > bound

    def exclude(self):
        """Train, and ask for the loss before and after a sample, and after training on that."""
        settings = Settings(target_recall=0.95, resamples=5)
        try:
            train(self.project, settings)
        except CiteSieveError:
            return
        if not (among := self.ask_loss(LOSSES[0])):
            return
        drawn = sampling.draw_sample(self.project, SAMPLE, self.chance.getrandbits(32), among)
        self.decide([article - 1 for article in drawn.unread], Origin.SAMPLE)
        self.ask_loss(LOSSES[1])
        train(self.project, settings)
        self.ask_loss(LOSSES[2])

    def ask_loss(self, claim):
        plan = plan_exclusion(self.project)
        if plan.articles:
            lost = self.relevant(article - 1 for article in plan.articles)
            self.count(claim, plan.loss.upper, lost)
            if plan.loss.expected is not None:
                TALLIES[self.way, claim].update(expected=plan.loss.expected, lost=lost)
        return plan.articles


def by_keyword(run):
    words = Counter(w for a in run.articles for w in set(a.abstract.lower().split()) if len(w) > 5)
    word = min(sorted(words), key=lambda w: abs(words[w] - 0.2 * len(run.articles)))
    return [row for row, a in enumerate(run.articles) if word in a.abstract.lower().split()]


def by_year(run):
    return sorted(run.unread(), key=lambda row: run.articles[row].year or 0)[: run.present // 3]


def at_random(run):
    return run.chance.sample(run.unread(), run.present // 3)


def ranked(run):
    run.pick_two()
    run.rank_on()


def ranked_with_maybes(run):
    for row, verdict in enumerate(run.truth):
        if run.chance.random() < (0.25 if verdict == Verdict.INCLUDE else 0):
            run.truth[row] = Verdict.MAYBE
    ranked(run)


def ranked_with_a_late_search(run):
    run.pick_two()
    run.rank_to(0.25)
    run.add()
    run.look()
    run.rank_on()


def ranked_in_turns(run):
    team = [run.project.reviewer, people.reviewer_named(run.project, "Colleague")]
    for turn in range(1, 17):
        people.switch_reviewer(run.project, team[turn % 2])
        if turn < 3:
            run.pick_two()
        run.rank_to(turn / 20)
        if turn % 4 in (0, 1):
            run.look()


def ranked_then_filtered(run):
    run.pick_two()
    run.rank_to(0.2)
    run.exclude()


def sampled_then_ranked(run):
    drawn = sampling.draw_sample(run.project, run.present // 5, run.chance.getrandbits(32))
    run.decide([article - 1 for article in drawn.articles], Origin.SAMPLE)
    run.look()
    run.rank_to(0.35)
    run.look()
    run.exclude()


def random_order(run):
    run.decide(at_random(run), Origin.RANDOM)
    run.look()
    run.exclude()


def imported(choose, then):
    def replay(run):
        if choose:
            run.decide(choose(run), Origin.IMPORTED)
        else:
            run.pick_two()
            run.rank_to(0.1, Origin.IMPORTED)
        run.look()
        then(run)

    return replay


WAYS = {
    "Ranked": ranked,
    "Ranked, a quarter of the includes as maybes": ranked_with_maybes,
    "Ranked, a quarter of the articles added late": ranked_with_a_late_search,
    "Ranked, two reviewers in turns": ranked_in_turns,
    "Ranked to 20%": ranked_then_filtered,
    "A random fifth, then ranked": sampled_then_ranked,
    "A third in random order": random_order,
}
for name, choose in {
    "top 10%": None,
    "by keyword": by_keyword,
    "by year": by_year,
    "at random": at_random,
}.items():
    WAYS[f"Imported {name}"] = imported(choose, Replay.exclude)
    WAYS[f"Imported {name}, then ranked"] = imported(choose, Replay.rank_on)


def show_tallies():
    """Each cell: false, of stated, of asked. A stop is only asked for where it is offered."""
    claims = [SCREEN, *STOPS.values(), *LOSSES]
    for (_, claim), tally in list(TALLIES.items()):
        TALLIES["All", claim].update(tally)

    def cell(way, claim):
        tally = TALLIES[way, claim]
        counts = ("false", "stated") if claim in STOPS.values() else ("false", "stated", "asked")
        return " / ".join(f"{tally[count]:,}" for count in counts) if tally["asked"] else ""

    print("| Way of working |", " | ".join(claims), "|")
    for way in [*WAYS, "All"]:
        print(f"| {way} |", " | ".join(cell(way, claim) for claim in claims), "|")
    for claim in LOSSES:
        tally = TALLIES["All", claim]
        print(f"{claim}: {tally['expected']:.0f} expected, {tally['lost']} lost")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name, articles, labels in list(corpora("*corpora"))[:: options.reviews]:
        # Some files list their includes first.
        rows = random.Random(options.seed).sample(range(len(labels)), len(labels))
        articles, labels = [articles[row] for row in rows], [labels[row] for row in rows]
        ranker = Ranker(articles)
        for way, replay in WAYS.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                Project.create(Path(folder) / "replay.citesieve") as project,
            ):
                run = Replay(project, articles, labels, ranker, way, f"{options.seed}{name}{way}")
                run.add(0.75 if replay is ranked_with_a_late_search else 1)
                replay(run)
        print("Replayed", name, flush=True)
    show_tallies()


if __name__ == "__main__":
    main()
