"""A saved web page as an element tree."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

_WITHOUT_END_TAG = {"br", "hr", "img", "link", "meta"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in _WITHOUT_END_TAG:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        if tag not in _WITHOUT_END_TAG:
            self.tree.end(tag)

    def handle_data(self, text):
        self.tree.data(text)


def read_page(path):
    parser = _Parser()
    parser.feed(path.read_text("utf-8"))
    parser.close()
    return parser.tree.close()


def texts(page, path):
    return ["".join(element.itertext()) for element in page.iterfind(f".//{path}")]


def attribute_values(page, name):
    return [element.get(name) for element in page.iterfind(f".//*[@{name}]")]
