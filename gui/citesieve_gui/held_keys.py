"""Recognising a held key where the system does not say that it repeats."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication

# No finger lifts and strikes a key again this fast.
_REPEAT_GAP_MILLISECONDS = 2


class HeldKeys(QObject):
    """Some X servers and remote desktops send each repeat as a plain release and press, which
    would decide one article after another unseen. Such a press may still type and scroll."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._released = (0, 0)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def _watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.KeyRelease:
            self._released = (event.key(), event.timestamp())
            return False
        key, time = self._released
        if event.key() != key or not 0 <= event.timestamp() - time <= _REPEAT_GAP_MILLISECONDS:
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        focused = QApplication.focusWidget()
        typing = focused and focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        return bool(event.text()) and not typing
