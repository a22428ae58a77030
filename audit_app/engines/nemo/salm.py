"""Canary-Qwen and NeMo's other speech-augmented language models."""

from pathlib import Path

import nemo
import numpy as np
import torch
from nemo.collections.common.prompts import PromptFormatter
from nemo.collections.speechlm2.models import SALM
from safetensors.torch import load_model
from transformers import GenerationConfig

from audit_app.engines import files, runtime
from audit_app.engines.contract import ModelSpec
from audit_app.engines.generative.llm import LlmEngine, Prompt

# Each would load other weights, by a path that the model's author chose.
_TRAINING_ONLY = ("pretrained_perception_from_s2s", "pretrained_s2s_model", "init_from_checkpoint")


class SalmEngine(LlmEngine):
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        config = files.read_settings(folder / "config.json")
        config.update(dict.fromkeys(_TRAINING_ONLY))
        backbone = files.backbone_folder(folder, config["pretrained_llm"])
        config |= {
            "pretrained_llm": str(backbone),
            "tokenizer_path": str(folder if (folder / "tokenizer_config.json").is_file() else backbone),
            "pretrained_weights": False,
            "trust_remote_code": False,
        }
        with runtime.loading(spec, folder):
            salm = SALM(config)
            missing, _ = load_model(salm, folder / "model.safetensors", strict=False)
            salm.to(runtime.best_device(), torch.float32).eval().requires_grad_(False)
        runtime.check_complete(spec, set(missing).intersection(dict(salm.named_parameters())))
        runtime.check_sample_rate(spec, salm.sampling_rate)
        llm = salm.llm.get_base_model() if "lora" in config else salm.llm
        llm.model.embed_tokens = salm.embed_tokens  # NeMo keeps them apart, for training
        llm.generation_config = GenerationConfig(
            bos_token_id=salm.text_bos_id, eos_token_id=salm.text_eos_id, pad_token_id=salm.text_pad_id
        )
        super().__init__(spec, llm, salm.tokenizer.tokenizer)
        self.versions = {"nemo": nemo.__version__, "tokenizer": backbone.name}
        turn = {"role": "user", "content": spec.settings["prompt"] + salm.audio_locator_tag}
        formatter = PromptFormatter.resolve(config["prompt_format"])(salm.tokenizer)
        self._salm, self._tokens = salm, formatter.encode_dialog([turn])["input_ids"]

    def prompt(self, audio: np.ndarray, language: str) -> Prompt:
        samples = torch.tensor(audio, device=self.device)[None]
        length = torch.tensor([len(audio)], device=self.device)
        sound, frames = self._salm.perception(input_signal=samples, input_signal_length=length)
        return self.embedded(self._tokens, self._salm.audio_locator_tag_id, sound[0, : int(frames)])


load = SalmEngine
