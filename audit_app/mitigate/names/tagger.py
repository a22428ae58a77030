"""A token-classification model, loaded in a worker process."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers

from audit_app.engines import files, kernels
from audit_app.engines.runtime import best_device
from audit_app.engines.workers import keep_freed_memory
from audit_app.errors import AuditError
from audit_app.mitigate.names.decoding import Decoder
from audit_app.text.terms.entities import Entity

_LONGEST_WINDOW = 256
_TOKENS_AT_ONCE = 512


class Tagger:
    def __init__(self, model: str) -> None:
        keep_freed_memory()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._network, report = transformers.AutoModelForTokenClassification.from_pretrained(
                model, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
            )
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise AuditError(
                f"{model} cannot be loaded as a tagger ({cause}). Give the Hugging Face id or the folder of "
                "a token-classification model, such as dslim/bert-base-NER, and check the connection."
            ) from error
        config = self._network.config
        self._decoder = Decoder([config.id2label[label] for label in range(config.num_labels)])
        if report["missing_keys"] or not self._decoder.finds_anything:
            raise AuditError(
                f"{model} was not trained to tag people, places or organisations. Choose a model with the "
                "labels PER, LOC and ORG, such as dslim/bert-base-NER."
            )
        self._network.to(best_device()).eval()
        self._window = min(_LONGEST_WINDOW, self._tokenizer.model_max_length)
        cached = None if Path(model).is_dir() else files.cached_folder(model)
        self.revision = cached.name if cached else files.content_hash(Path(model))

    def tag(self, texts: Sequence[str]) -> list[list[Entity]]:
        """A long text is read in overlapping windows, each token in the one that gives it most context."""
        encoded = self._tokenizer(
            list(texts),
            truncation=True,
            max_length=self._window,
            stride=self._window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        best: list[dict[tuple[int, int], tuple[int, np.ndarray]]] = [{} for _ in texts]
        windows = zip(encoded["overflow_to_sample_mapping"], encoded["offset_mapping"], strict=True)
        for (text, offsets), rows in zip(windows, self._probabilities(encoded["input_ids"]), strict=True):
            for place, (start, end) in enumerate(offsets):
                context = min(place, len(offsets) - 1 - place)
                if end > start and context > best[text].get((end, start), (-1,))[0]:
                    best[text][end, start] = context, rows[place]
        return [self._decoded(text, tokens) for text, tokens in zip(texts, best, strict=True)]

    def _decoded(self, text: str, tokens: dict[tuple[int, int], tuple[int, np.ndarray]]) -> list[Entity]:
        if not (order := sorted(tokens)):
            return []
        ends = np.array([end for end, _ in order])
        return self._decoder.entities(text, ends, np.array([tokens[token][1] for token in order]))

    @torch.inference_mode()
    def _probabilities(self, windows: list[list[int]]) -> list[np.ndarray]:
        """Windows of like length go together, so that little is padded."""
        waiting, found = (
            sorted(range(len(windows)), key=lambda at: -len(windows[at])),
            dict[int, np.ndarray](),
        )
        while waiting:
            size = _TOKENS_AT_ONCE // len(windows[waiting[0]])
            places, waiting = waiting[:size], waiting[size:]
            batch = self._tokenizer.pad(
                {"input_ids": [windows[at] for at in places]}, padding_side="right", return_tensors="pt"
            )
            with kernels.rerouted(device := self._network.device):
                logits = self._network(**batch.to(device)).logits
            found |= zip(places, logits.softmax(-1).cpu().numpy(), strict=True)
        return [found[at] for at in range(len(windows))]
