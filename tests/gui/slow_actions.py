"""Actions for the worker process that take as long as a test needs."""

import time

from citesieve.article import Verdict
from citesieve.review.screening.decisions import decide
from tests import invented


def decide_then_hang(project, progress):
    with project.action():
        decide(project, [1], Verdict.INCLUDE)
        progress("Hanging")
        time.sleep(600)


def hang(project):
    time.sleep(600)


def add_and_decide(project, count):
    with project.action():
        invented.decide_truthfully(project, invented.add(project, invented.articles(count)))


def echo(project, value):
    return value


def divide_by_zero(project):
    return 1 / 0
