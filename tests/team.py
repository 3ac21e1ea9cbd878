"""Copies of one project, as colleagues hold them."""

from contextlib import ExitStack

import pytest

from citesieve.project.project import Project
from citesieve.review.team.colleagues import Handover, make_blind_copy
from citesieve.review.team.merging import merge_files


@pytest.fixture
def hand_over(project, tmp_path):
    """Gives the colleague's open copy."""
    with ExitStack() as copies:

        def copy(name, *arguments, **options):
            path = tmp_path / f"{name} {len(project.log.events)}.citesieve"
            make_blind_copy(project, path, Handover(name, *arguments, **options))
            return copies.enter_context(Project(path))

        yield copy


def merge(target, *sources):
    return merge_files(target, [source.path for source in sources])
