"""The Review screen."""

from audit_app.gui.controls import column
from audit_app.gui.figure_list import FigureList
from audit_app.gui.review.queue import ReviewQueue
from audit_app.gui.screen import Screen, tabs
from audit_app.gui.session import Session


class ReviewScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.suspects, self.references = (
            ReviewQueue(session, references=False),
            ReviewQueue(session, references=True),
        )
        pages = {
            "Suspected hallucinations": self.suspects,
            "Suspect references": self.references,
            "Suspected and confirmed rates": FigureList(session, "invention:hallucinations"),
        }
        self.set_content(column(tabs("What to review", pages)))
