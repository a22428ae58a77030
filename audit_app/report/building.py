"""From a study to the one model that every format is written from."""

from datetime import date

from audit_app.errors import AuditError
from audit_app.jobs.progress import Monitor
from audit_app.report.model import Report, Section
from audit_app.report.options import SECTIONS
from audit_app.report.privacy import refuse_pointing
from audit_app.report.sections import (
    data,
    examples,
    fixes,
    groups,
    hallucinations,
    methods,
    names,
    stress,
    summary,
)
from audit_app.report.sections.material import Material

_WRITERS = {
    "data": data.data,
    "groups": groups.by_group,
    "stress": stress.stress,
    "hallucinations": hallucinations.hallucinations,
    "names": names.names,
    "fixes": fixes.fixes,
    "examples": examples.examples,
    "notes": examples.notes,
    "methods": methods.methods,
}


def build_report(material: Material, monitor: Monitor) -> Report:
    monitor.report("Scoring")
    if not material.results:
        raise AuditError("Nothing in this selection has been scored. Run a system, or import transcripts.")
    refuse_pointing(material.views, material.axes)
    monitor.report("Testing the findings")
    page_one, sections = list(summary.summary(material)), []
    if further := [each for each in material.findings.entries if each not in page_one]:
        sections.append(Section("findings", "Further findings", [*further]))
    for done, (key, write) in enumerate(_WRITERS.items()):
        blocks = []
        for block in () if key in material.options.without else write(material):
            monitor.report("Writing the sections", done, len(_WRITERS))
            blocks.append(block)
        if blocks:
            sections.append(Section(key, SECTIONS[key], blocks))
    today = date.today().isoformat()
    return Report(material.options, today, material.hash, page_one, sections, material.warnings)
