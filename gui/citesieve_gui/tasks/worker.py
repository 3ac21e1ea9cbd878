"""The worker process: runs `review` functions on its own connection to the project.

A process rather than a thread, because Cancel must be able to stop a fit inside libsvm, and
because Python-heavy work in a thread would starve the window of the interpreter lock.
"""

import gc
import os
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from citesieve.errors import Cancelled, CiteSieveError
from citesieve_gui.tasks.operation import Operation

if TYPE_CHECKING:
    from citesieve.project.file import Ticket
    from citesieve.project.project import Project

_PROGRESS_SECONDS = 0.05


class Request(NamedTuple):
    """The operation works on the project at `path`, if it needs one.

    One that runs beside the reviewer's decisions cannot ask to commit: the window may be waiting
    for the file, and so unable to answer.
    """

    operation: Operation[Any]
    path: Path | None = None
    question: str = ""
    ticket: "Ticket | None" = None
    asks_to_commit: bool = True


class Worker:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._project: Project | None = None
        self._last_report = ("", 0.0)

    def serve(self) -> None:
        while True:
            message = self._pipe.recv()
            if message == "release":
                self._release()
                self._pipe.send(("released", None))
            elif isinstance(message, Request):
                self._answer(message)

    def _answer(self, request: Request) -> None:
        try:
            self._pipe.send(("done", self._call(request)))
        except CiteSieveError as error:
            # Subclasses need not be rebuildable from `args`, which plain pickling assumes.
            self._pipe.send(("refused", (type(error), error.args, vars(error))))
        except MemoryError:
            message = "The computer ran out of memory, so nothing was changed."
            self._pipe.send(("refused", (CiteSieveError, (message,), {})))
        except Exception:
            self._pipe.send(("crashed", traceback.format_exc()))

    def _call(self, request: Request) -> Any:
        project = None
        if request.path is not None and request.operation.needs_project:
            project = self._open(request.path, request.ticket)
            project.question_override = request.question
            project.before_commit = self._ask_to_commit if request.asks_to_commit else lambda: None
        return request.operation.call(project, self._report)

    def _open(self, path: Path, ticket: "Ticket | None") -> "Project":
        # The window imports this module before it is on screen.
        from citesieve.project.project import Project

        if self._project is None or self._project.path != path:
            self._release()
            self._project = Project(path, lock=False)
        if ticket is not None:
            self._project.file.work_for(ticket)
        self._project.sync()
        return self._project

    def _release(self) -> None:
        if self._project is not None:
            self._project.close()
            self._project = None

    def _report(self, step: str, done: int = 0, total: int = 0) -> None:
        last_step, last_time = self._last_report
        if step == last_step and time.monotonic() - last_time < _PROGRESS_SECONDS:
            return
        self._last_report = (step, time.monotonic())
        if self._pipe.poll() and self._pipe.recv() == "cancel":
            raise Cancelled
        self._pipe.send(("progress", (step, done, total)))

    def _ask_to_commit(self) -> None:
        """The window grants either this or a Cancel, never both."""
        self._pipe.send(("commit", None))
        if self._pipe.recv() != "commit":
            raise Cancelled


def serve(pipe: Connection) -> None:
    if hasattr(os, "nice"):
        os.nice(2)
    # A full collection walks every cached term, which can take a second.
    gc.set_threshold(20_000, 20, 100)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        Worker(pipe).serve()
