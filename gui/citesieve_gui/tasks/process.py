"""The window's end of one worker process."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.reduction import ForkingPickler

from PySide6.QtCore import QObject, Signal

from citesieve_gui.tasks.worker import serve


class WorkerProcess(QObject):
    """Sends and receives on threads of its own, so a full pipe never holds up the window."""

    received = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self._released = threading.Event()
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def send(self, message: object) -> None:
        self._sender.submit(self._pipe.send_bytes, ForkingPickler.dumps(message))

    def _listen(self) -> None:
        # RuntimeError: the application has gone, and this object with it.
        with suppress(RuntimeError):
            try:
                while True:
                    kind, payload = self._pipe.recv()
                    if kind == "released":
                        self._released.set()
                    else:
                        self.received.emit((self, kind, payload))
            except (EOFError, OSError):
                self._released.set()
                self.received.emit((self, "died", None))

    def release_project(self) -> bool:
        """Have an idle worker close its project; False if it has not done so promptly."""
        self._released.clear()
        self.send("release")
        return self._released.wait(0.5)

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._sender.shutdown(wait=False)
