"""Forms that add a recogniser which the catalogue lacks."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from audit_app.engines.services.providers import PROVIDERS
from audit_app.gui.controls import button, captioned, entry, row
from audit_app.gui.forms import choose_folder, form
from audit_app.gui.session import QUICK, Session

Added = Callable[[str], Any]


def add_model(parent: QWidget, added: Added) -> None:
    name = entry("Hugging Face id or folder", "such as openai/whisper-small")
    browse = button(
        "Folder…",
        lambda: choose_folder(name, "Choose the model's folder", lambda path: name.setText(str(path))),
    )
    explanation = "Any model of a family in the catalogue works. Its own code is never run."
    form(parent, "Add a model", explanation, [row(name, browse)], "Add", lambda: added(name.text().strip()))


def add_service(parent: QWidget, session: Session, provider: str, added: Added) -> None:
    session.ask(
        "gui.answers.systems:stored_keys",
        then=lambda stored: _service_form(parent, session, provider, stored, added),
        lane=QUICK,
    )


def _service_form(parent: QWidget, session: Session, provider: str, stored: set[str], added: Added) -> None:
    service = PROVIDERS[provider]
    is_command = provider == "command"
    model = entry("Command" if is_command else "Model")
    example = service.example.partition(":")[2]
    model.setText(example if is_command else example.partition(",")[0])
    options = {
        each.name: entry(
            each.name.capitalize() + ("" if each.required else " (optional)"), each.help, each.help
        )
        for each in service.options
    }
    keys = {
        name: entry(name, "Stored. Type here to replace it." if name in stored else "")
        for name in service.keys + service.optional_keys
    }
    for each in keys.values():
        each.setEchoMode(QLineEdit.EchoMode.Password)

    def accepted() -> None:
        settings = [f"{name}={each.text().strip()}" for name, each in options.items() if each.text().strip()]
        written = f"{provider}:{','.join([model.text().strip(), *settings])}"
        typed = {name: each.text() for name, each in keys.items() if each.text()}
        session.ask(
            "gui.answers.systems:store_keys", provider, typed, then=lambda _: added(written), lane=QUICK
        )

    explanation = (
        "It is given each clip as a WAV file in place of {audio}, and prints the transcript. No "
        "shell is used."
        if is_command
        else (
            "Keys go to this computer's keyring, never into the project. You will be asked before any "
            "audio is sent."
        )
    )
    fields = [captioned(each) for each in (model, *options.values(), *keys.values())]
    form(parent, service.title, explanation, fields, "Add", accepted)
