"""The convolutions that turn samples into frames in wav2vec2 and its kin, as matrix products.

They run a second of audio at a time, which stays in the processor's cache. The library's own hold
6 MB for each second of the clip, several times over.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from audit_app.engines import kernels

_FRAMES_AT_ONCE = 50


class Convolutions(nn.Module):
    """Stands in for a model's `feature_extractor`, for one clip at a time."""

    def __init__(self, library: Any) -> None:
        super().__init__()
        self._layers = list(library.conv_layers)
        self._weights = [kernels.pack(layer.conv.weight.mT.flatten(1)) for layer in self._layers]
        strides = [layer.conv.stride[0] for layer in self._layers]
        self._hop = math.prod(strides)
        self._reach = 1 + sum(
            (layer.conv.kernel_size[0] - 1) * math.prod(strides[:depth])
            for depth, layer in enumerate(self._layers)
        )

    def forward(self, values: Tensor) -> Tensor:
        (samples,) = values[..., None]
        products = [
            (weight, layer.conv.bias) for weight, layer in zip(self._weights, self._layers, strict=True)
        ]
        if isinstance(getattr(self._layers[0], "layer_norm", None), nn.GroupNorm):
            products[0] = _with_group_norm(self._layers[0], samples)
        length = (_FRAMES_AT_ONCE - 1) * self._hop + self._reach
        # oneDNN compiles a kernel for each new size, so samples that make no frame are left off.
        samples = samples[: len(samples) - (len(samples) - self._reach) % self._hop]
        starts = range(0, len(samples) - self._reach + 1, _FRAMES_AT_ONCE * self._hop)
        return torch.cat([self._frames(samples[start : start + length], products) for start in starts]).T[
            None
        ]

    def _frames(self, hidden: Tensor, products: list[tuple[Tensor, Tensor | None]]) -> Tensor:
        for layer, (weight, bias) in zip(self._layers, products, strict=True):
            normed = isinstance(getattr(layer, "layer_norm", None), nn.LayerNorm)
            folded = not normed and kernels.is_gelu(layer.activation)
            hidden = kernels.linear(_windows(hidden, layer.conv), weight, bias, folded)
            if not folded:
                hidden = layer.activation(layer.layer_norm(hidden) if normed else hidden)
        return hidden


def _windows(hidden: Tensor, convolution: nn.Conv1d) -> Tensor:
    """From time by channels, one row for each place of the kernel."""
    return hidden.unfold(0, convolution.kernel_size[0], convolution.stride[0]).mT.flatten(1).contiguous()


def _with_group_norm(layer: Any, samples: Tensor) -> tuple[Tensor, Tensor]:
    """The first layer's weight and bias, with each channel's normalisation over the whole clip folded in.

    A channel is linear in the samples, so its mean and variance follow from theirs.
    """
    windows, weight, norm = _windows(samples, layer.conv).double(), layer.conv.weight[:, 0], layer.layer_norm
    variance = (weight.double() @ windows.T.cov(correction=0) * weight).sum(-1)
    scaled = weight * (norm.weight / (variance + norm.eps).sqrt())[:, None]
    return scaled.float(), (norm.bias - scaled @ windows.mean(0)).float()
