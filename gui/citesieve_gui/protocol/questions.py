"""Several questions over the same articles."""

from citesieve.project.events import QuestionNamed
from citesieve.review.questions import switch_question
from citesieve_gui.session import Session
from citesieve_gui.widgets.basics import label
from citesieve_gui.widgets.dialog import ProjectDialog
from citesieve_gui.widgets.names import NameList, Naming

_NAMING = Naming(
    QuestionNamed, lambda project: project.question, switch_question, "Work on this one", "open"
)


class QuestionsDialog(ProjectDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Questions", 480)
        self.questions = NameList(self, _NAMING)
        about = (
            "A project can ask several questions of the same articles, such as treatment and "
            "diagnosis. Each has its own criteria, decisions and filters."
        )
        self.lay_out(label(about, "muted"), self.questions)


def manage_questions(session: Session) -> None:
    QuestionsDialog(session).open()
