from audit_app import Project
from audit_app.gui.fixes.trying import TryFix
from audit_app.gui.tables import TableView
from tests import tiny_models


def test_a_corrector_is_trained_and_its_effect_is_shown(auditor, stressed, tmp_path):
    tiny_models.byt5(tmp_path / "byt5")
    auditor.open(stressed)
    page = auditor.go("Fixes", "Try a fix").findChild(TryFix)
    page.settings.system.select("beta")
    page.settings.model.setText(str(tmp_path / "byt5"))
    page.settings.epochs.setValue(1)
    auditor.press("Start")
    auditor.until(lambda: len(auditor.session.overview.scored) == 3)
    auditor.settle()
    (fix,) = page.made.rows.table.rows
    assert page.loss.points

    auditor.press("Before and after")
    auditor.settle()
    shown = auditor.find(TableView, fix["name"]).rows.table.rows[0]
    with Project.open(stressed) as project:
        expected = project.compare("beta", fix["name"]).iloc[0]
    assert (shown["rate_before"], shown["rate_after"], shown["speakers"]) == (
        expected.rate_a,
        expected.rate_b,
        expected.speakers,
    )
    assert shown["speakers"] < 12
