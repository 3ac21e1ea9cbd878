"""What comes next on the Screen page, kept up to date by the ranking worker."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from citesieve.errors import CiteSieveError
from citesieve.project.events import Origin
from citesieve.review.screening import place
from citesieve.state.queue import (
    ORIGIN_OF,
    Order,
    Subset,
    fixed_order,
    sample_test,
    saved_ranking,
    saved_subset,
)
from citesieve.state.seat import outcomes
from citesieve.state.workload import is_piloting
from citesieve_gui.session import Session
from citesieve_gui.tasks import deferred
from citesieve_gui.tasks.operation import Operation, on_project
from citesieve_gui.tasks.runner import Task

_KEPT_AHEAD = 50

T = TypeVar("T")


class Queue(QObject):
    """At most one request is under way; changes meanwhile are answered by a single new one."""

    ordered = Signal()
    progressed = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.order = Order.RANKED
        self.problem = ""
        self.reasons: dict[int, list[tuple[str, float]]] = {}
        self.subset: Subset | None = None
        self._ahead: Sequence[int] = saved_ranking(session.project)
        self._start = 0
        self._shown: int | None = None
        self._under_way = self._outdated = False
        self._seat = (session.project.question, session.project.reviewer)
        session.closing.connect(self._keep_ranking)

    def _keep_ranking(self) -> None:
        project = self._session.project
        if self.order == Order.RANKED and self._seat == (project.question, project.reviewer):
            # Without it the next opening merely waits for a new ranking.
            with suppress(CiteSieveError):
                place.save_ranking(project, self._ahead[self._start : self._start + _KEPT_AHEAD])

    @property
    def is_ranking(self) -> bool:
        return self.order == Order.RANKED and self._under_way

    def choose(self, order: Order) -> None:
        """Also starts over, for when articles have been added or decisions taken back."""
        project = self._session.project
        if order != Order.RANKED or self.order != Order.RANKED:
            self._ahead = ()
        self.order, self.problem, self._start = order, "", 0
        self.subset = saved_subset(project)
        if order != Order.RANKED:
            try:
                self._ahead = fixed_order(project, order)
            except CiteSieveError as error:
                self.problem = str(error)

    def forget_ranking(self) -> None:
        if self.order == Order.RANKED:
            self._ahead, self._start = (), 0

    def waits(self) -> Callable[[int], bool]:
        project = self._session.project
        if self.order == Order.SAMPLE:
            return sample_test(project)
        if self.order != Order.SUBSET or self.subset is None:
            return outcomes(project).waits
        view, reviewer, since = outcomes(project), project.reviewer, self.subset.since

        def undecided_since(article: int) -> bool:
            mine = view[article].by(reviewer)
            return mine is None or mine.event.id <= since

        return undecided_since

    def pilot(self) -> list[int]:
        """What still waits of it. It comes before every order that is not a chosen few."""
        project = self._session.project
        view = outcomes(project)
        if self.order in (Order.SAMPLE, Order.SUBSET):
            return []
        return project.catalog.in_order(filter(view.waits, view.assigned.pilot))

    @property
    def is_paused(self) -> bool:
        """What is decided between a pilot and the main round would be in everyone's sight."""
        is_chosen = self.order in (Order.SAMPLE, Order.SUBSET)
        return not is_chosen and is_piloting(self._session.project)

    def origin_of(self, article: int | None) -> Origin:
        return Origin.SAMPLE if article in self.pilot() else ORIGIN_OF[self.order]

    def following(self, shown: int | None) -> int | None:
        waits = self.waits()
        if first := next((article for article in self.pilot() if article != shown), None):
            return first
        if self.is_paused:
            return None
        while self._start < len(self._ahead) and not waits(self._ahead[self._start]):
            self._start += 1
        rest = (self._ahead[place] for place in range(self._start, len(self._ahead)))
        return next((article for article in rest if article != shown and waits(article)), None)

    def update(self, shown: int | None) -> None:
        self._shown, self._outdated = shown, self._under_way
        if not self._under_way:
            self._under_way = True
            self._ask(on_project(deferred.screening_progress), self._take_progress)

    def _ask(self, operation: Operation[T], take: Callable[[T], None]) -> None:
        def finish(_: Task, result: Any, error: CiteSieveError | None) -> None:
            if not isValid(self):
                return
            if error is None:
                take(result)
            else:
                self.problem, self._under_way = str(error), False
                self.ordered.emit()

        self._session.ranking.submit(Task("The ranking", self._session.request(operation), finish))

    def _take_progress(self, progress: object) -> None:
        if self.order == Order.RANKED:
            self._ask(on_project(deferred.rank, self._shown), self._take_ranking)
        else:
            self._finish()
        self.progressed.emit(progress)

    def _take_ranking(self, ranking: deferred.Ranking) -> None:
        if self.order == Order.RANKED:
            self._ahead, self.reasons = ranking
            self._start, self.problem = 0, ""
        self._finish()
        self.ordered.emit()

    def _finish(self) -> None:
        self._under_way = False
        if self._outdated:
            self.update(self._shown)
