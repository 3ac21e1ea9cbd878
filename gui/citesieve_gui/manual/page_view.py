"""One page of the manual, typeset from its Markdown."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from citesieve_gui.theme import colours
from citesieve_resources.manual_pages import FOLDER, page_text

_PICTURE_WIDTH = 720
_LINE_HEIGHT = 120


def anchor_of(heading: str) -> str:
    """As GitHub makes it, so that one link serves in both places."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.page = ""
        self.setAccessibleName("Page of the manual")
        self.setMinimumWidth(_PICTURE_WIDTH + 70)
        self.document().setDocumentMargin(24)
        self.document().setUndoRedoEnabled(False)

    def show_page(self, name: str, anchor: str = "") -> None:
        self.page = name
        self.setMarkdown(page_text(name))
        self._space_text()
        self._rule_tables()
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(int(top) - 8)
                break

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | None:
        """Qt would show a picture at full size, or shrink it coarsely."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        ratio = self.devicePixelRatio()
        picture = QImage(str(FOLDER / QUrl(name).path())).scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        return picture

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Links and rules keep the colours that they were typeset in.
        if event.type() == QEvent.Type.PaletteChange and self.page:
            place = self.verticalScrollBar().value()
            self.show_page(self.page)
            self.verticalScrollBar().setValue(place)

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _space_text(self) -> None:
        for block in self._blocks():
            cursor, spacing = QTextCursor(block), block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
            elif spacing.nonBreakableLines():
                spacing.setNonBreakableLines(False)
                spacing.setBackground(QColor(colours().window))
            elif "\N{OBJECT REPLACEMENT CHARACTER}" not in block.text():
                proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
                spacing.setLineHeight(_LINE_HEIGHT, proportional)
            cursor.setBlockFormat(spacing)

    def _rule_tables(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                rules = table.format()
                rules.setBorder(1)
                rules.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                rules.setBorderBrush(QColor(colours().line))
                rules.setBorderCollapse(True)
                rules.setCellPadding(5)
                rules.setTopMargin(6)
                rules.setBottomMargin(8)
                rules.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                table.setFormat(rules)
