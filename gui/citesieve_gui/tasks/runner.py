"""Runs long tasks one after another in a worker process, with progress and Cancel."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from citesieve.errors import Cancelled, CiteSieveError
from citesieve_gui.tasks.process import WorkerProcess
from citesieve_gui.tasks.worker import Request

_GRACE_MILLISECONDS = 400


class WorkerFault(Exception):
    """An unexpected error in the worker; the message is its traceback."""


@dataclass(eq=False)
class Task:
    """`finish` is called once, with the result or else the error.

    After a commit, `catch_up` may give a job for a thread; the task runs until that is done.
    """

    title: str
    request: Request
    finish: Callable[["Task", Any, CiteSieveError | None], None]
    key: object = None
    holds_file: bool = False
    catch_up: Callable[[], Callable[[], None] | None] = lambda: None
    cancelled: bool = False
    committed: bool = False
    dropped: bool = False


class TaskRunner(QObject):
    progressed = Signal(str, int, int)
    state_changed = Signal()
    _caught_up = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: Task | None = None
        self._waiting: deque[Task] = deque()
        self._worker: WorkerProcess | None = None
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MILLISECONDS)
        self._grace.timeout.connect(self._kill_cancelled)
        self._caught_up.connect(self._end_caught_up, Qt.ConnectionType.QueuedConnection)

    @property
    def tasks(self) -> list[Task]:
        return [*filter(None, [self.running]), *self._waiting]

    def submit(self, task: Task) -> None:
        """Supersedes the earlier tasks that have the same key."""
        for earlier in self.tasks:
            if task.key is not None and earlier.key == task.key:
                earlier.dropped = True
                self.cancel(earlier)
        self._waiting.append(task)
        self._start_next()

    def cancel(self, task: Task) -> None:
        if task.committed or task.cancelled:
            return
        task.cancelled = True
        if task is self.running and self._worker is not None:
            self._worker.send("cancel")
            self._grace.start()
        elif task in self._waiting:
            self._waiting.remove(task)
            self._deliver(task, None, None)
        self.state_changed.emit()

    def release_project(self) -> None:
        """Drop all work and close the worker's connection. A transaction under way rolls back."""
        busy, self.running = self.running is not None, None
        self._waiting.clear()
        if self._worker is not None and (busy or not self._worker.release_project()):
            self.stop_worker()
        self.state_changed.emit()

    def stop_worker(self) -> None:
        self._grace.stop()
        if self._worker is not None:
            self._worker.kill()
            self._worker = None

    def _start_next(self) -> None:
        if self.running is None and self._waiting:
            if self._worker is None:
                self._worker = WorkerProcess()
                self._worker.received.connect(self._receive, Qt.ConnectionType.QueuedConnection)
            task = self._waiting.popleft()
            self._worker.send(task.request)
            self.running = task
            self.progressed.emit(task.title, 0, 0)
        self.state_changed.emit()

    def _receive(self, message: tuple[WorkerProcess, str, Any]) -> None:
        worker, kind, payload = message
        if worker is not self._worker:
            return
        if kind == "died":
            self.stop_worker()
        task = self.running
        if task is None:
            return
        if kind == "progress":
            self.progressed.emit(*payload)
        elif kind == "commit":
            task.committed = not task.cancelled
            worker.send("commit" if task.committed else "cancel")
            self.state_changed.emit()
        elif kind == "done" and task.committed and (job := task.catch_up()):
            self.progressed.emit("Loading the changes", 0, 0)
            threading.Thread(target=self._catch_up, args=(job, task, payload), daemon=True).start()
        else:
            self._end(task, payload if kind == "done" else None, _error(task, kind, payload))
            if kind == "crashed":
                raise WorkerFault(payload)

    def _catch_up(self, job: Callable[[], None], task: Task, result: Any) -> None:
        try:
            job()
        finally:
            self._caught_up.emit((task, result))

    def _end_caught_up(self, ending: tuple[Task, Any]) -> None:
        if ending[0] is self.running:
            self._end(*ending, None)

    def _kill_cancelled(self) -> None:
        if self.running is not None and self.running.cancelled:
            self.stop_worker()
            self._end(self.running, None, None)

    def _end(self, task: Task, result: Any, error: CiteSieveError | None) -> None:
        self._grace.stop()
        self.running = None
        try:
            self._deliver(task, result, error)
        finally:
            self._start_next()

    @staticmethod
    def _deliver(task: Task, result: Any, error: CiteSieveError | None) -> None:
        if task.cancelled:
            result, error = None, Cancelled(f"{task.title} was cancelled. Nothing was changed.")
        task.finish(task, result, error)


def _error(task: Task, kind: str, payload: Any) -> CiteSieveError | None:
    if kind == "done":
        return None
    if kind == "refused":
        error_type, arguments, attributes = payload
        error: CiteSieveError = error_type.__new__(error_type, *arguments)
        vars(error).update(attributes)
        return error
    cause = ", perhaps for lack of memory" if kind == "died" else ""
    return CiteSieveError(f"{task.title} stopped unexpectedly{cause}. Your decisions are safe.")


@cache
def runner(lane: str) -> TaskRunner:
    """One each for "tasks", "ranking", "reading" and "sync". A warm worker outlives its project."""
    return TaskRunner()
