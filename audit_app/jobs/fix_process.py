"""The job's side of a fix's worker."""

from collections.abc import Callable
from contextlib import closing

from audit_app.jobs.model_process import ModelProcess
from audit_app.jobs.progress import Monitor
from audit_app.mitigate.orders import Course, Step, Trained

# A stopped training may take this long to end its step and save a checkpoint.
_CHECKPOINT_SECONDS = 180


def started(model: str) -> closing[ModelProcess]:
    return closing(ModelProcess("audit_app.jobs.fix_worker", model))


def train(course: Course, monitor: Monitor, on_step: Callable[[Step], None]) -> Trained:
    """However this ends once the steps have begun, the worker is given time to save a checkpoint."""
    with started(course.model.source) as process:
        answer = process.ask(course, monitor.check)
        try:
            while isinstance(answer, Step):
                on_step(answer)
                answer = process.ask(True, monitor.check)
        except BaseException:
            process.let_finish(_CHECKPOINT_SECONDS)
            raise
        return answer
