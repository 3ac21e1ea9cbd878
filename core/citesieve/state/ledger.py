"""Everyone's decisions and notes, with nothing hidden.

Only the seat may read this, and it passes on what its reviewer may see. import-linter holds that.
"""

from collections.abc import Iterator
from typing import TypeVar

from citesieve.article import Stage
from citesieve.project.events import Consensus, Note, Origin, Ruling
from citesieve.project.log import Event
from citesieve.project.payload import Payload
from citesieve.project.project import Project
from citesieve.state.outcomes import Decision, Outcome, settle

K = TypeVar("K", bound=Payload)


class Ledger:
    def __init__(self, project: Project, question: str) -> None:
        self._log, self._catalog = project.log, project.catalog
        self._uuid_of, self._question = project.records.uuid_of, question

    def events(self, kind: type[K], article: int) -> Iterator[Event[K]]:
        """Undone and replaced ones too."""
        for record in self._catalog.members(article):
            for event in self._log.about(self._uuid_of[record]):
                if event.question == self._question and isinstance(event.payload, kind):
                    yield event

    def outcome(self, article: int, stage: Stage, needed: int) -> Outcome:
        human: list[Decision] = []
        automation: list[Decision] = []
        agreed: list[Decision] = []
        for event in self.events(Ruling, article):
            ruling = event.payload
            verdict = ruling.verdict
            if ruling.stage != stage or verdict is None or not self._log.stands(event):
                continue
            decision = Decision(verdict, ruling.reason, ruling.origin, ruling.detail, event)
            if isinstance(ruling, Consensus):
                agreed.append(decision)
            else:
                (automation if ruling.origin is Origin.AUTOMATION else human).append(decision)
        for decisions in (human, automation, agreed):
            if len(decisions) > 1:
                decisions.sort(key=lambda decision: decision.event.turn)
        return settle(tuple(human), tuple(automation), tuple(agreed), needed)

    def notes(self, article: int) -> dict[str, str]:
        """Reviewer's uuid to their note; those on merged duplicates are joined."""
        texts: dict[str, dict[str, None]] = {}
        for event in sorted(self.events(Note, article), key=lambda event: event.turn):
            if event.payload.text and self._log.stands(event):
                texts.setdefault(event.reviewer, {})[event.payload.text] = None
        return {reviewer: "\n".join(own) for reviewer, own in texts.items()}
