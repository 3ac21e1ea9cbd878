"""A filter's figures in sentences, the same in the window and on the command line."""

from citesieve.evaluation.rates import lower_bound_text
from citesieve.learning.costs import balanced_ratio, cost_ratio, keep_rates
from citesieve.learning.recipes import Sampling
from citesieve.learning.settings import FIELD_NAMES, Settings
from citesieve.reporting.claim_text import NOT_A_FAIR_SAMPLE, loss_sentence
from citesieve.state.exclusion import Exclusion
from citesieve.state.filters import FilterSummary
from citesieve.state.samples import Sample
from citesieve.wording import counted


def caveat(summary: FilterSummary) -> str:
    """Why the held-out figures may not describe this project's unread articles, if so."""
    if summary.imported:
        return (
            "The filter was tested on another project's articles, and these figures describe those."
        )
    return "" if summary.is_fair else NOT_A_FAIR_SAMPLE


def plain_name(settings: Settings) -> str:
    """For a filter that was given none in the window."""
    target = settings.target_recall
    aim = f"Keep {100 * target:g}% of includes" if target else f"A miss costs {settings.utility:g}"
    return aim if settings.recipe is Settings().recipe else f"{aim} ({settings.recipe})"


def answer_sentence(summary: FilterSummary) -> str:
    figures = summary.figures
    return (
        f"Tested on decided articles that it had not learned from, it found {figures.found:,} of "
        f"{counted(figures.includes, 'include')} and would have spared "
        f"{1 - figures.share_to_read:.0%} of the reading."
    )


def bound_sentence(summary: FilterSummary) -> str:
    """What may be claimed beyond the tested articles."""
    figures, target = summary.figures, summary.settings.target_recall
    if not summary.is_fair:
        return "Its recall on the unread articles is not known."
    bound = lower_bound_text(figures.recall_lower_bound)
    found = f"On articles like these, recall is at least {bound} with 95% confidence."
    if target is None:
        return found
    if not figures.more_includes_needed:
        return f"{found} That supports the target of {100 * target:g}%."
    more = counted(figures.more_includes_needed, "more include")
    return f"{found} To claim {100 * target:g}% it needs {more}, with none of them missed."


def recall_sentence(summary: FilterSummary) -> str:
    found, includes = summary.figures.found, counted(summary.figures.includes, "include")
    return f"Held out, it kept {found:,} of {includes}. {bound_sentence(summary)}"


def auc_sentence(summary: FilterSummary) -> str:
    aucs = summary.figures.fold_aucs
    return f"Mean AUC {summary.figures.auc:.3f} (folds {min(aucs):.3f} to {max(aucs):.3f})."


def choice_sentence(summary: FilterSummary) -> str:
    """What the polynomial recipe chose; nothing for the others."""
    if summary.choice is None:
        return ""
    folds = ", ".join(f"({one.degree}, {one.cost:g})" for one in summary.fold_choices)
    final = f"({summary.choice.degree}, {summary.choice.cost:g})"
    return f"Degree and C in folds 1 to 5: {folds}. In the final model: {final}."


def settings_sentence(summary: FilterSummary) -> str:
    settings = summary.settings
    parts = [f"Recipe {settings.recipe}", f"U_r {settings.utility:g}"]
    if settings.prevalence:
        parts.append(f"expected prevalence {100 * settings.prevalence:.3g}%")
    if settings.alpha_used < 1:
        parts.append(f"α {settings.alpha_used:g}")
    if settings.recipe.definition.takes_samples:
        parts.append(counted(settings.resamples, "resample"))
    if settings.gate:
        parts.append(f"gate {settings.gate}")
    parts += [f"seed {settings.seed}", f"threshold {summary.threshold:.3g}"]
    fields = ", ".join(FIELD_NAMES[name] for name in settings.fields_used)
    return f"{', '.join(parts)}. Fields: {fields}."


def origin_sentence(summary: FilterSummary) -> str:
    origin, figures = summary.provenance, summary.figures
    stage = "full-text" if origin.stage == "full_text" else "title and abstract"
    place = f" in {origin.project} ({origin.question})" if summary.imported else ""
    return (
        f"Trained on {origin.created[:10]}{place} from {counted(figures.includes, 'include')} "
        f"and {counted(figures.excludes, 'exclude')} ({stage} decisions)."
    )


def exclusion_sentences(plan: Exclusion) -> list[str]:
    staying = {
        "without an abstract": plan.without_abstract,
        "without the MeSH headings or publication types that the filter relies on": (
            plan.without_indexing
        ),
        "in the random sample": plan.in_sample,
        "that the random sample does not speak for": plan.outside_sample,
    }
    reasons = [f"{count:,} {reason}" for reason, count in staying.items() if count]
    if not plan.unread:
        return ["No article is waiting: each has been screened, or excluded by automation."]
    sentences = [
        f"“{plan.filter_name}” would exclude {len(plan.articles):,} of "
        f"{counted(plan.unread, 'unread article')}."
    ]
    if plan.articles:
        sentences.append(loss_sentence(plan.loss))
    if reasons:
        sentences.append(f"Below the threshold but left for a person: {'; '.join(reasons)}.")
    return sentences


def sample_sentence(sample: Sample) -> str:
    if sample.unread:
        return (
            f"{len(sample.unread):,} of the {len(sample.articles):,} articles in the random sample "
            "are still to be screened."
        )
    share = "" if sample.prevalence is None else f" ({sample.prevalence:.1%})"
    return (
        f"The random sample holds {counted(len(sample.includes), 'include')} in "
        f"{counted(len(sample.articles), 'article')}{share}."
    )


def sampling_sentence(settings: Settings, includes: int, excludes: int) -> str:
    """What the settings make of these decisions, before any gate; nothing without both kinds."""
    if not includes or not excludes:
        return ""
    ratio = cost_ratio(settings.utility, settings.prevalence, includes, excludes)
    if not settings.recipe.definition.takes_samples:
        return f"w_r = {ratio:.2f}. This recipe takes no samples; w_r sets its threshold."
    rates = keep_rates(ratio)
    positives = f"P_r(+) = {rates.include:.4g}, " if rates.include < 1 else ""
    chances = f"{positives}P_r(−) = {rates.exclude:.4g}, w_r = {ratio:.2f}."
    sampled, evened = ratio, ""
    if settings.recipe.definition.sampling is Sampling.UP_TO_BALANCE:
        sampled = balanced_ratio(ratio, includes, excludes)
        evened = ", evened out to half excludes" if sampled < ratio else ""
    size = keep_rates(sampled).sample_size(includes, excludes)
    return (
        f"{chances} Each sample holds about {size:,.0f} of your {includes + excludes:,} "
        f"decisions{evened}."
    )
