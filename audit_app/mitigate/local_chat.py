"""A language model on this machine, spoken to in its own chat format."""

from collections.abc import Sequence

from jinja2 import TemplateError

from audit_app.engines.contract import ModelSpec
from audit_app.errors import AuditError
from audit_app.mitigate.greedy import Tokens
from audit_app.mitigate.orders import Correction, Question
from audit_app.mitigate.prompting import Conversation
from audit_app.mitigate.writer import Writer


class LocalChat:
    def __init__(self, spec: ModelSpec) -> None:
        self._name, self._writer = spec.source, Writer(spec)
        if self._writer.causal and not self._writer.tokenizer.chat_template:
            raise AuditError(f"{spec.source} has no chat format. Choose its instruction-tuned version.")
        self.provenance = self._writer.provenance

    def reply(self, conversations: Sequence[Conversation], questions: Sequence[Question]) -> list[Correction]:
        return self._writer.answer([self._tokens(each) for each in conversations], questions)

    def _tokens(self, conversation: Conversation) -> Tokens:
        if not self._writer.causal:
            lines = (turn["content"] + "\nCorrected:" * (turn["role"] == "user") for turn in conversation)
            return self._writer.tokens("\n".join(lines), whole=True)
        try:
            return self._writer.tokenizer.apply_chat_template(
                conversation, add_generation_prompt=True, enable_thinking=False, return_dict=False
            )
        except TemplateError as error:
            raise AuditError(f"{self._name} refuses this prompt ({error}). Choose another model.") from error
