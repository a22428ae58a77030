"""NeMo's CTC and transducer models: QuartzNet, Conformer, FastConformer and IndicConformer."""

from pathlib import Path
from typing import Any

import nemo
import numpy as np
import torch
from nemo.collections.asr.models import ASRModel
from omegaconf import OmegaConf, open_dict
from torch.nn.utils.rnn import pad_sequence

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import files, runtime
from audit_app.engines.batching import BatchedEngine, Said
from audit_app.engines.contract import ModelSpec
from audit_app.engines.nemo import indic

_TRAINING_ONLY = ("train_ds", "validation_ds", "test_ds")


class NemoEngine(BatchedEngine):
    """Each piece is encoded alone, because convolutions hear padding. A hybrid uses its transducer."""

    longest_seconds = 40.0

    def __init__(self, spec: ModelSpec, path: Path) -> None:
        self._archive = files.nemo_file(path)
        self._models: dict[str | None, Any] = {}
        with runtime.loading(spec, self._archive):
            self._config = ASRModel.restore_from(str(self._archive), return_config=True)
        with open_dict(self._config):
            for name in _TRAINING_ONLY:
                self._config.pop(name, None)
        runtime.check_sample_rate(spec, self._config.preprocessor.get("sample_rate", SAMPLE_RATE))
        self._is_transducer = "joint" in self._config
        super().__init__(
            spec, runtime.best_device(), "greedy transducer" if self._is_transducer else "greedy CTC"
        )
        self.versions["nemo"] = nemo.__version__
        self._model(spec.languages[0] if spec.languages else "")

    def hear(self, pieces: list[np.ndarray], language: str) -> list[Said]:
        model = self._model(language)
        heard = [model(**_signal(piece, self.device)) for piece in pieces]
        if not self._is_transducer:
            return [_read_frames(model, *each) for each in heard]
        encoded = pad_sequence([states[0].T for states, _ in heard], batch_first=True).mT
        runtime.check_numbers(encoded)
        lengths = torch.cat([length for _, length in heard])
        return [Said(each.text) for each in model.decoding.rnnt_decoder_predictions_tensor(encoded, lengths)]

    def _model(self, language: str) -> Any:
        """IndicConformer is one encoder with a head for each language."""
        head = language if indic.has_a_head_per_language(self._config) else None
        if head not in self._models:
            with runtime.loading(self.spec, self._archive):
                model = self._restore(head)
            if self._models:
                model.encoder = next(iter(self._models.values())).encoder
            self._models[head] = model.to(self.device)
        return self._models[head]

    def _restore(self, head: str | None) -> Any:
        config, connector = indic.one_language(self._config, head) if head else (self._config, None)
        model = ASRModel.restore_from(
            str(self._archive), config, torch.device("cpu"), save_restore_connector=connector
        )
        model.freeze()
        featurizer = model.preprocessor.featurizer
        featurizer.dither, featurizer.pad_to = 0.0, 0  # as NeMo's own `transcribe` sets them
        saved = model.cfg.decoding
        greedy = OmegaConf.merge(OmegaConf.to_container(saved), {"strategy": "greedy_batch"})
        model.change_decoding_strategy(greedy, verbose=False)
        return model


def _signal(audio: np.ndarray, device: torch.device) -> dict[str, torch.Tensor]:
    return {
        "input_signal": torch.tensor(audio, device=device)[None],
        "input_signal_length": torch.tensor([len(audio)], device=device),
    }


def _read_frames(model: Any, log_probabilities: torch.Tensor, length: torch.Tensor, _: Any) -> Said:
    (hypothesis,) = model.decoding.ctc_decoder_predictions_tensor(log_probabilities, length)
    best = log_probabilities[0, : int(length)].max(-1)
    return Said(hypothesis.text, runtime.spoken(best.values, best.indices, model.decoding.blank_id))


load = NemoEngine
