"""The running task's progress and its Cancel button."""

from PySide6.QtWidgets import QProgressBar, QWidget

from citesieve_gui.tasks.runner import runner
from citesieve_gui.widgets.basics import button, label, row

_STEPS = 1000


class TaskBar(QWidget):
    """Hidden while nothing runs. A modal dialog that runs tasks needs one of its own."""

    def __init__(self) -> None:
        super().__init__()
        self._runner = runner("tasks")
        self._step = label(wrap=False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(160, 12)
        self.cancel = button("Cancel", self._cancel)
        self.setLayout(row(None, self._step, self._bar, self.cancel))
        self._runner.progressed.connect(self._show_progress)
        self._runner.state_changed.connect(self._show_state)
        self.hide()

    def _cancel(self) -> None:
        if self._runner.running is not None:
            self._runner.cancel(self._runner.running)

    def _show_progress(self, step: str, done: int, total: int) -> None:
        self._step.setText(f"{step[:70]}…")
        self._bar.setRange(0, _STEPS if total else 0)
        self._bar.setValue(min(_STEPS, _STEPS * done // total) if total else 0)

    def _show_state(self) -> None:
        task = self._runner.running
        self.cancel.setEnabled(task is not None and not (task.cancelled or task.committed))
        self.setVisible(task is not None)
