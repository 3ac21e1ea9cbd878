"""The manual's window: contents, search and Back."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from citesieve_gui.manual.page_view import PageView
from citesieve_gui.pages import PageName
from citesieve_gui.widgets.basics import button, column, label, named, panel, row
from citesieve_gui.widgets.placing import centred
from citesieve_resources.manual_pages import CONTENTS, page_text, page_title

_ABOUT_PAGE = {
    PageName.ARTICLES: "import-export",
    PageName.SCREEN: "screening",
    PageName.FULL_TEXT: "full-text",
    PageName.REPORT: "report",
    PageName.TRAIN: "training",
    PageName.EVALUATE: "evaluation",
}


def show_manual(parent: QWidget, at: PageName | None) -> None:
    manual = parent.findChild(ManualWindow) or ManualWindow(parent)
    manual.go_to(_ABOUT_PAGE.get(at or PageName.OVERVIEW, "guide"))
    manual.show()
    manual.raise_()
    manual.activateWindow()


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("CiteSieve manual")
        self._visited: list[tuple[str, int]] = []
        self._entries: dict[str, QListWidgetItem] = {}
        self.view = PageView()
        self.view.anchorClicked.connect(self._follow)
        self.search = named(QLineEdit(placeholderText="Search the manual"), "Search the manual")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.found = label(role="muted")
        self.found.hide()
        self.contents = named(QListWidget(), "Contents")
        self._list_contents()
        self.contents.currentItemChanged.connect(self._show_chosen)
        self.back = button("Back", self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        side = panel(
            column(row(self.back, self.search), self.found, self.contents, stretch=self.contents)
        )
        side.setFixedWidth(260)
        self.setLayout(row(side, self.view, margin=12, stretch=self.view))
        self.setGeometry(centred(self, 1120, 660))
        self.view.setFocus()

    def go_to(self, name: str, anchor: str = "") -> None:
        if self.view.page:
            self._visited.append((self.view.page, self.view.verticalScrollBar().value()))
        self._show(name, anchor)

    def _show(self, name: str, anchor: str = "") -> None:
        self.view.show_page(name, anchor)
        self.contents.setCurrentItem(self._entries[name])
        self.back.setEnabled(bool(self._visited))

    def _list_contents(self) -> None:
        for group, names in CONTENTS.items():
            heading = QListWidgetItem(group, self.contents)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            bold = heading.font()
            bold.setBold(True)
            heading.setFont(bold)
            for name in names:
                self._entries[name] = QListWidgetItem(f"   {page_title(name)}", self.contents)
                self._entries[name].setData(Qt.ItemDataRole.UserRole, name)
        self.contents.setSpacing(2)

    def _show_chosen(self, entry: QListWidgetItem | None) -> None:
        name = entry and entry.data(Qt.ItemDataRole.UserRole)
        if name and name != self.view.page:
            self.go_to(name)
            self.view.find(self._sought())

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            self.go_to(link.path().removesuffix(".md") or self.view.page, link.fragment())
        else:
            QDesktopServices.openUrl(link)

    def _go_back(self) -> None:
        name, place = self._visited.pop()
        self._show(name)
        self.view.verticalScrollBar().setValue(place)

    def _sought(self) -> str:
        return self.search.text().strip()

    def _pages_found(self) -> list[str]:
        sought = self._sought().casefold()
        return [name for name in self._entries if sought in page_text(name).casefold()]

    def _narrow(self) -> None:
        names = self._pages_found()
        for name, entry in self._entries.items():
            entry.setHidden(name not in names)
        self.found.setText("Enter finds the next place." if names else "No page has these words.")
        self.found.setVisible(bool(self._sought()))
        self.view.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        names = self._pages_found()
        if self._sought() and names and not self.view.find(self._sought()):
            later = names.index(self.view.page) + 1 if self.view.page in names else 0
            self._show(names[later % len(names)])
            self.view.find(self._sought())
