"""A list of articles by title, which reads only the rows on show."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QListView

from citesieve.project.project import Project

_TOP = QModelIndex()
Index = QModelIndex | QPersistentModelIndex


class _Titles(QAbstractListModel):
    def __init__(self, describe: Callable[[int], str], parent: QListView) -> None:
        super().__init__(parent)
        self._describe = describe
        self._rows: dict[int, str] = {}
        self.articles: Sequence[int] = ()

    def replace(self, articles: Sequence[int]) -> None:
        self.beginResetModel()
        self.articles, self._rows = articles, {}
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.articles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if index.row() not in self._rows:
            self._rows[index.row()] = self._describe(self.articles[index.row()])
        return self._rows[index.row()]


class ArticleList(QListView):
    def __init__(self, project: Project, name: str) -> None:
        super().__init__(uniformItemSizes=True, alternatingRowColors=True)
        self.setAccessibleName(name)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._project = project
        self._titles = _Titles(self._describe, self)
        self.setModel(self._titles)

    @property
    def articles(self) -> Sequence[int]:
        return self._titles.articles

    def show_articles(self, articles: Sequence[int]) -> None:
        self._titles.replace(articles)

    def _describe(self, article: int) -> str:
        read = self._project.article(article)
        title = " ".join(read.title[:300].split()) or "(No title)"
        return f"{read.year}  {title}" if read.year else title
