"""The `search` and `mesh` commands."""

from pathlib import Path

import click

from citesieve.cli.common import (
    FILE,
    json_option,
    opened,
    progress_bar,
    project_argument,
    question_option,
    show_result,
    warn,
)
from citesieve.evaluation.rates import percent_text
from citesieve.review.assessing import queries
from citesieve.review.sources.descriptors import load_descriptors
from citesieve.state.queries import named_query, score_query, search
from citesieve.wording import counted

_RATES = ("sensitivity", "specificity", "precision")


@click.command("search")
@project_argument
@click.argument("query", required=False)
@click.option("--filter", "name", help="A published filter (therapy-broad) or a saved query.")
@click.option("--score", is_flag=True, help="Score the query against the decisions.")
@click.option("--list", "listing", is_flag=True, help="List the articles that match.")
@click.option("--save", metavar="NAME", help="Keep the query in the project under this name.")
@question_option
@json_option
def search_command(
    project_path: Path,
    query: str | None,
    name: str | None,
    score: bool,
    listing: bool,
    save: str | None,
    question: str | None,
    as_json: bool,
) -> None:
    """Count the articles that match QUERY, in PubMed's syntax, or a filter, or both."""
    if not (query or "").strip() and not name:
        raise click.UsageError("Give a query, or --filter with a name such as therapy-broad.")
    with opened(project_path, question, writing=save is not None) as project:
        text = named_query(project, name) if name else str(query)
        if name and query:
            text = f"{query} AND ({text})"
        scored = score_query(project, text) if score else None
        matches = scored.matches if scored else search(project, text)
        if save is not None:
            queries.save_query(project, save, text)
        result: dict[str, object] = {"count": len(matches.articles), "warnings": matches.warnings}
        lines = [f"{len(matches.articles):,} of {len(project.catalog.articles):,} articles match."]

        def describe(key: str, articles: list[int]) -> None:
            rows = [
                {"article": article, "pmid": read.pmid, "title": read.title}
                for article, read in zip(articles, project.read_articles(articles), strict=True)
            ]
            result[key] = rows
            lines.append(f"{key.replace('_', ' ').capitalize()}: {len(rows):,}")
            lines.extend("\t".join(map(str, row.values())) for row in rows)

        if scored:
            result |= scored.counts._asdict()
            for rate in _RATES:
                estimate = getattr(scored.counts, rate)
                result[rate] = estimate.value if estimate else None
                lines.append(f"{rate.capitalize()}: {percent_text(estimate)}")
            describe("missed_includes", scored.missed)
        if listing:
            describe("articles", sorted(matches.articles))
    for warning in matches.warnings:
        warn(warning)
    show_result(result, as_json, "\n".join(lines))


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@json_option
def mesh(path: Path, as_json: bool) -> None:
    """Load the entry terms of NLM's descriptor file, for all your projects' queries."""
    with progress_bar() as progress:
        terms = load_descriptors(path, progress)
    show_result({"terms": terms}, as_json, f"Loaded {counted(terms, 'further MeSH term')}.")
