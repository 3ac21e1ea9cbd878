"""Merging the records of one article: unasked where that is certain, else on a reviewer's word."""

from collections.abc import Iterable, Sequence

from citesieve.errors import CiteSieveError
from citesieve.matching.citation import Citation, citation
from citesieve.matching.groups import Groups, Matcher, Pair, join_by_pmid
from citesieve.progress import Progress, silent, tracked
from citesieve.project.log import Draft, Event, Kind
from citesieve.project.project import Project

# More copies of one article than any search brings: a larger selection is a slip.
_MAX_MERGED_AT_ONCE = 50


def merge_certain(
    project: Project, new_record_ids: Iterable[int], progress: Progress = silent
) -> int:
    """Link the new records to their certain duplicates, and give the number of links."""
    new = frozenset(new_record_ids)
    groups = _groups(project)
    pmids = project.text_index.pmids()
    links = dict.fromkeys(join_by_pmid(groups, pmids, new), "pmid")
    # Different PMIDs never merge unasked, so where all have one there is nothing to compare.
    if len(pmids) < len(project.records):
        matcher = Matcher(_citations(project, progress), groups)
        links |= dict.fromkeys(matcher.join_certain(matcher.graded(new, progress)), "match")
    project.append(*(_event(project, Kind.LINK, pair, by) for pair, by in links.items()))
    return len(links)


def possible_duplicates(project: Project, progress: Progress = silent) -> list[Pair]:
    """Pairs of records whose articles may be one, and that nobody has ruled on."""
    catalog = project.catalog
    citations = _citations(project, progress)
    matcher = Matcher(citations, _groups(project))
    graded = project.memo(
        "graded pairs", len(project.records), lambda: matcher.graded(progress=progress)
    )
    return [
        pair
        for pair in matcher.open_pairs(graded)
        if all(catalog.article_of[record] in catalog.article_set for record in pair)
    ]


def is_open(project: Project, pair: Pair) -> bool:
    """Whether the articles of two records are neither merged nor known to differ."""
    article_of = project.catalog.article_of
    first, second = (article_of[record] for record in pair)
    return first != second and not _between(project, Kind.DISTINCT, {first, second})


def merge(project: Project, records: Sequence[int]) -> int:
    """Make one article of the articles of these records, and give its id. All decisions stay."""
    with project.action("merge duplicates"):
        articles = sorted({project.catalog.article_of[record] for record in records})
        if len(articles) < 2:
            raise CiteSieveError("Choose at least two articles to merge.")
        if len(articles) > _MAX_MERGED_AT_ONCE:
            raise CiteSieveError(
                f"Merging makes one article of all those chosen, so choose {_MAX_MERGED_AT_ONCE} "
                "at most, and only copies of the same one."
            )
        overruled = _between(project, Kind.DISTINCT, set(articles))
        links = [_event(project, Kind.LINK, (articles[0], a), "reviewer") for a in articles[1:]]
        project.append(links[0]._replace(supersedes=overruled), *links[1:])
    return articles[0]


def mark_distinct(project: Project, pair: Pair) -> None:
    """Record that two articles differ, so that they are never offered or merged again."""
    with project.action("mark as not duplicates"):
        if len({project.catalog.article_of[record] for record in pair}) < 2:
            raise CiteSieveError("These records are merged. Unmerge them instead.")
        project.append(_event(project, Kind.DISTINCT, pair, "reviewer"))


def unmerge(project: Project, article: int, record: int | None = None) -> None:
    """Take one record out of an article, or by default part them all.

    Each decision stays with the record that it was made on.
    """
    with project.action("unmerge records"):
        members = list(project.catalog.members(article))
        if len(members) < 2 or record not in (None, *members):
            raise CiteSieveError("That is not a merged record.")
        links = _between(project, Kind.LINK, {article})
        staying = [member for member in members if member != record] if record else []
        parted = [(record, staying[0])] if record else _pairs(members)
        project.append(
            Draft(Kind.UNLINK, project.records.uuid_of[record or article], {}, supersedes=links),
            *(_event(project, Kind.LINK, (staying[0], other), "reviewer") for other in staying[1:]),
            *(_event(project, Kind.DISTINCT, pair, "reviewer") for pair in parted),
        )


def part_disputed(project: Project) -> None:
    """Where one copy merged what another ruled different, they stay apart: that loses no study."""
    article_of = project.catalog.article_of
    apart = [_ends(project, event) for event in project.log.standing(Kind.DISTINCT)]
    disputed = {
        article_of[one] for one, other in apart if article_of.get(one, 0) == article_of.get(other)
    }
    groups = Groups(apart=apart)
    # In an order that every copy shares, the certain links first.
    links = sorted(
        _between(project, Kind.LINK, disputed), key=lambda e: (e.data["by"] == "reviewer", e.uuid)
    )
    for link in links:
        one, other = _ends(project, link)
        if groups.are_open(one, other):
            groups.join(one, other)
        elif groups.leader(one) != groups.leader(other):
            project.append(Draft(Kind.UNLINK, link.subject, {}, supersedes=[link]))


def merged_articles(project: Project) -> list[int]:
    """The articles with more than one record, in import order."""
    return sorted(project.catalog.article_set.intersection(project.catalog.merged))


def _pairs(members: list[int]) -> list[Pair]:
    return [
        (record, other)
        for place, record in enumerate(members)
        for other in members[place + 1 : place + _MAX_MERGED_AT_ONCE]
    ]


def _event(project: Project, kind: Kind, pair: Pair, by: str) -> Draft:
    first, second = (project.records.uuid_of[record] for record in pair)
    return Draft(kind, first, {"other": second, "by": by})


def _ends(project: Project, event: Event) -> Pair:
    id_of = project.records.id_of
    return id_of.get(event.subject, 0), id_of.get(event.data["other"], 0)


def _between(project: Project, kind: Kind, articles: set[int]) -> list[Event]:
    """The standing events of a kind with both ends in these articles."""
    catalog = project.catalog
    members = {record for article in articles for record in catalog.members(article)}
    return [
        event
        for record in sorted(members)
        for event in project.log.standing(kind, project.records.uuid_of[record])
        if _ends(project, event)[1] in members
    ]


def _groups(project: Project) -> Groups:
    apart = (_ends(project, event) for event in project.log.standing(Kind.DISTINCT))
    return Groups(project.catalog.merged.values(), apart)


def _citations(project: Project, progress: Progress) -> dict[int, Citation]:
    """Records never change, so each is read once while the project is open."""
    known: dict[int, Citation] = project.memo("citations", None, dict)
    unread = range(len(known) + 1, len(project.records) + 1)
    read = tracked(project.read_records(unread), progress, "Looking for duplicates", len(unread))
    known.update(zip(unread, map(citation, read), strict=True))
    return known
