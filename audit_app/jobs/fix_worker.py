"""The process that trains a fix's model, corrects with it, or tags names. It never opens the project."""

import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from audit_app.errors import AuditError
from audit_app.jobs.channel import Channel, Closed, channel_to_parent
from audit_app.jobs.messages import Refused
from audit_app.jobs.settling import settling_in
from audit_app.mitigate.orders import Course, Step, Trained, UsePrompt, UseTagger, UseTrained


def _train(course: Course, channel: Channel) -> Trained | None:
    from audit_app.mitigate import corrector, recognisers, training

    def go_on(step: Step) -> bool:
        """A parent that has cancelled, or died, has hung up."""
        try:
            channel.send(step)
            return channel.receive()
        except Closed:
            return False

    learners: dict[str, Any] = {"whisper": recognisers.WhisperLearner, "ctc": recognisers.CtcLearner}
    training.seed(course)
    learner = learners.get(course.model.family, corrector.CorrectorLearner)(course)
    return training.train(course, learner, go_on)


def _load(order: UseTrained | UsePrompt | UseTagger) -> tuple[Callable[[Any], object], object]:
    """How to answer a batch, and what to say of the model."""
    if isinstance(order, UseTagger):
        from audit_app.mitigate.names.tagger import Tagger

        tagger = Tagger(order.model)
        return tagger.tag, tagger.revision
    if isinstance(order, UseTrained):
        from audit_app.mitigate.corrector import TrainedCorrector

        corrector: Any = TrainedCorrector(order)
    else:
        from audit_app.mitigate.prompting import PromptedCorrector

        corrector = PromptedCorrector(order)
    return corrector.correct, corrector.provenance


def _serve(channel: Channel) -> None:
    while True:
        match channel.receive():
            case Course() as course:
                channel.send(_train(course, channel))
            case UseTrained() | UsePrompt() | UseTagger() as order:
                with settling_in():
                    answer, description = _load(order)
                channel.send(description)
            case batch:
                channel.send(answer(batch))


def _explained(error: Exception) -> str | None:
    if isinstance(error, AuditError):
        return str(error)
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return "The model does not fit in memory. Choose a smaller one, or, to train it, more accumulation."
    return None


if __name__ == "__main__":
    parent = channel_to_parent()
    try:
        with suppress(Closed):
            _serve(parent)
    except Exception as error:
        traceback.print_exc()
        if cause := _explained(error):
            with suppress(Closed):
                parent.send(Refused(cause))
        os._exit(1)
    os._exit(0)  # a library's threads must not keep the process alive
