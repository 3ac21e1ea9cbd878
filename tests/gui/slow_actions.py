"""Actions for the worker process that take as long as a test needs."""

import time

from citesieve.article import Verdict
from citesieve.review.decisions import decide


def decide_then_hang(project, progress):
    with project.action():
        decide(project, [1], Verdict.INCLUDE)
        progress("Hanging")
        time.sleep(600)


def echo(project, value):
    return value


def divide_by_zero(project):
    return 1 / 0
