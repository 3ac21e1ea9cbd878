"""Evaluations in the words of a reviewer, and what each statistic means."""

from collections.abc import Sequence

from citesieve.evaluation.comparison import Outcome
from citesieve.evaluation.performance import Performance
from citesieve.evaluation.rates import Estimate, percent_text
from citesieve.evaluation.results import (
    BooleanResult,
    Evaluation,
    Holding,
    QuestionSummary,
    StudyKind,
    Validation,
)
from citesieve.wording import counted

_LARGE_GAIN = 0.1
HOLDING_WORDS = {Holding.HELD: "Yes", Holding.FELL: "No", Holding.TOO_FEW: "Too few to tell"}

HELP = {
    "AUC": "The chance that a random include scores above a random exclude: 0.5 is guessing and "
    "1 is perfect. The mean over the folds, with its 95% interval.",
    "Fold range": "The lowest and highest AUC among the folds.",
    "Recall": "The share of the includes that the filter finds; also called sensitivity.",
    "Sensitivity": "The share of the includes that the filter finds, with its 95% interval.",
    "Specificity": "The share of the excludes that the filter spares you, with its 95% interval.",
    "Precision": "The share of includes among the articles that the filter gives you to read.",
    "Reading load": "The share of the tested articles that the filter gives you to read.",
    "Normalised utility": "(U_r × includes found − excludes read) ÷ (U_r × all includes). "
    "1 is perfect, and 0 is no better than reading nothing.",
    "Matched on": "The learned filter's threshold is moved until this rate is at least the "
    "Boolean filter's. The other rate is then compared.",
    "Gain": "Learned minus Boolean in the compared rate, in percentage points, with a paired "
    "95% interval. Only an interval that leaves out 0 is a clear difference.",
    "Held up": "Yes when the 95% intervals of both AUC and recall rule out a fall of more than 5 "
    "points from the cross-validated figures. No when either clearly fell further.",
    "U_r": "How many irrelevant articles you would read to avoid missing one relevant article.",
}
STUDIES = {
    StudyKind.UTILITY: (
        "What should a miss cost?",
        "A higher cost (U_r) finds more includes and gives you more to read. Take the lowest value "
        "whose recall you can accept.",
    ),
    StudyKind.SYSTEMS: (
        "The five systems",
        "Ways of telling an SVM that a miss costs more than a false alarm, all on the same terms. "
        "Only the rejection recipe gives the five exactly as published.",
    ),
    StudyKind.ALPHA: (
        "Term selection (α)",
        "Whether keeping only the terms that pass a chi-square test helps on your articles.",
    ),
    StudyKind.RESAMPLES: (
        "Number of resamples",
        "More voting members make the filter depend less on the luck of its samples.",
    ),
}
TOPIC_CAVEAT = (
    "Such filters look for a study design, so beating them on a topic's decisions proves little."
)


def auc_text(auc: Estimate) -> str:
    return f"{auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})"


def fold_range_text(performance: Performance) -> str:
    return f"{min(performance.fold_aucs):.3f} to {max(performance.fold_aucs):.3f}"


def reading_sentence(evaluation: Evaluation, point: int | None = None) -> str:
    """What a threshold would have meant for the tested articles."""
    performance = evaluation.performance
    operating = performance.at(point)
    counts = operating.counts
    sentence = (
        f"Of these {len(performance.scores):,} decided articles you would have read "
        f"{counts.selected:,}, and missed {counts.false_negatives:,} of the "
        f"{counts.includes:,} included."
    )
    if performance.prevalence is None or not evaluation.is_fair:
        return sentence
    includes = 1000 * performance.prevalence
    missed = includes * counts.false_negatives / counts.includes
    return (
        f"{sentence} At the expected prevalence, that is {1000 * operating.reading_load:,.0f} "
        f"read and {missed:.1f} of {includes:.1f} missed per 1,000 articles."
    )


def threshold_sentence(performance: Performance, point: int) -> str:
    if point == performance.own_point:
        return f"The filter's own threshold: scores above {performance.threshold:.2f}."
    scores = f"Scores from {performance.curve.scores[point - 1]:.2f} up" if point else "No article"
    return f"{scores}. This only explores; to keep a threshold, train with a target recall."


def verdict_sentence(validation: Validation) -> str:
    auc, recall = validation.auc_check, validation.recall_check
    includes = counted(validation.test.performance.curve.includes, "include")
    verdict = {
        Holding.HELD: "The filter held up",
        Holding.FELL: "The filter did not hold up",
        Holding.TOO_FEW: f"The test had {includes}, too few to tell whether the filter held up",
    }[validation.holding]
    return (
        f"{verdict}: at its frozen threshold, recall was {percent_text(recall.found)} against "
        f"{recall.promised:.1%} expected, and AUC was {auc_text(auc.found)} against "
        f"{auc.promised:.3f} (95% intervals; a fall of up to 5 points is tolerated)."
    )


def purpose_sentence(booleans: Sequence[BooleanResult]) -> str:
    """What the published filters among these are for."""
    purpose = booleans[0].purpose.partition(". ")[0].rstrip(".") if booleans else ""
    return purpose and f"{purpose}. {TOPIC_CAVEAT}"


def width_sentence(booleans: Sequence[BooleanResult]) -> str:
    """Why a large gain can be no clear difference."""
    rows = (row for boolean in booleans for row in boolean.comparisons)
    is_wide = any(row.outcome is Outcome.UNCLEAR and row.gain.value > _LARGE_GAIN for row in rows)
    return (
        "A large gain stays unclear where the matched threshold hangs on a few articles: "
        "one more include with a low score would undo it."
    ) * is_wide


def nothing_to_compare(evaluation: Evaluation) -> str:
    if evaluation.booleans:
        return "There are no saved queries to compare with. Save one on the Articles page."
    return "The articles that trained this filter are not in this project. Validate it instead."


def boolean_warnings(booleans: Sequence[BooleanResult]) -> list[str]:
    return list(dict.fromkeys(warning for boolean in booleans for warning in boolean.warnings))


def validation_warnings(validation: Validation, booleans: Sequence[BooleanResult]) -> list[str]:
    return [*validation.test.caveats, *boolean_warnings(booleans)]


def overview_warnings(summaries: Sequence[QuestionSummary]) -> list[str]:
    warnings: list[str] = []
    for question, evaluation, validation in summaries:
        own: Sequence[str] = evaluation.caveats if evaluation else ()
        if validation:
            own = validation_warnings(validation, validation.test.booleans_of(validation.category))
        if own:
            warnings.append(f"{question}. {' '.join(own)}")
    return warnings
