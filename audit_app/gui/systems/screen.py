"""The Systems screen."""

from functools import partial

from PySide6.QtWidgets import QMenu

from audit_app.audit.table import Table
from audit_app.engines.services.providers import PROVIDERS
from audit_app.gui.controls import button, card, column, confirm, entry, label, row
from audit_app.gui.forms import choose_file
from audit_app.gui.screen import Screen
from audit_app.gui.session import FILES, LISTS, Session
from audit_app.gui.systems.adding import add_model, add_service
from audit_app.gui.systems.catalogue import Catalogue
from audit_app.gui.systems.run_panel import RunPanel
from audit_app.gui.tables import TableView

_FIELDS = "system source conditions transcripts failed speed latency device revision"


class SystemsScreen(Screen):
    needs_results = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.catalogue, self.run_panel, self._own = (
            Catalogue(),
            RunPanel(session),
            TableView("Systems in this project", 4),
        )
        self.catalogue.changed.connect(lambda: self.run_panel.choose(self.catalogue.ticked))
        search = entry("Search", "Search")
        search.setMaximumWidth(220)
        search.textChanged.connect(self.catalogue.narrow)
        add = button(
            "Add",
            look="menu",
            explanation="Another model, a cloud service, a program, or a file of transcripts.",
        )
        add.setMenu(self._adding_menu())
        choosing = card(row(label("Recognisers", "heading"), None, search, add), self.catalogue, margin=12)
        remove = button(
            "Remove…", self._remove, "quiet", explanation="Remove the selected system and its transcripts."
        )
        self._own_card = card(row(label("In this project", "heading"), None, remove), self._own, margin=12)
        self._own_card.hide()
        left = column(choosing, self._own_card, gap=12)
        left.setStretch(0, 1)
        self.set_content(row(left, self.run_panel, gap=12))

    def refresh(self, live: bool) -> None:
        session = self.session
        if not (live and session.running):
            session.ask(
                "gui.answers.systems:catalogue", then=self.catalogue.offer, lane=LISTS, topic=self.catalogue
            )
            self.run_panel.choose(self.catalogue.ticked)
        for name in session.overview.models:
            self.catalogue.add(name, tick=False)
        session.ask("audit.inventory:systems", then=self._show_own, lane=LISTS, topic=self)

    def _show_own(self, table: Table) -> None:
        filled = [field for field in _FIELDS.split() if any(each[field] is not None for each in table.rows)]
        self._own.show_table(Table.of(" ".join(filled), table.rows))
        self._own_card.setVisible(bool(table.rows))

    def _adding_menu(self) -> QMenu:
        menu, session = QMenu(self), self.session
        menu.addAction("Another model or folder…", lambda: add_model(self, self.catalogue.add))
        menu.addAction(
            "A file of transcripts…",
            lambda: choose_file(self, "Choose a file of transcripts", session.transcripts_chosen.emit),
        )
        menu.addSeparator()
        for name, service in PROVIDERS.items():
            menu.addAction(f"{service.title}…", partial(add_service, self, session, name, self.catalogue.add))
        menu.addSeparator()
        detail = "NeMo models run in an environment of their own. Building it downloads a few gigabytes."
        build = partial(session.start, "Setting up NeMo", "gui.answers.systems:set_up_nemo")
        menu.addAction("Set up NeMo…", lambda: confirm(self, "Set up NeMo?", detail, "Set up", build))
        return menu

    def _remove(self) -> None:
        for name in [each["system"] for each in self._own.selected_rows()]:
            remove = partial(
                self.session.start, "Removing", "audit.upkeep.removal:remove_system", name, lane=FILES
            )
            return confirm(
                self,
                f"Remove {name}?",
                "Its transcripts and their reviews go too. This cannot be undone.",
                "Remove",
                remove,
            )
        self.session.said.emit("Select a system first.", False)
