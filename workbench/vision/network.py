"""Tokens from a frozen vision transformer. It needs the optional `deep` extra.

Torch is imported on first use, so that the rest of the workbench starts without it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from inspect import signature
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.vision.resize import resize

_IMAGENET_MEAN = (0.485, 0.456, 0.406)
_IMAGENET_STD = (0.229, 0.224, 0.225)
_loading = threading.Lock()


@dataclass(frozen=True)
class _Network:
    module: Any
    patch: int
    mean: Array
    std: Array
    options: dict[str, bool]


def unavailable() -> str | None:
    """Why networks can't run here, or None if they can."""
    if find_spec("torch") and find_spec("transformers"):
        return None
    return (
        "The deep kernels need PyTorch and Transformers. "
        'Run `make install-deep` or `pip install ".[deep]"`.'
    )


def image_tokens(image: Array, model: str, longest: int) -> tuple[Array, Array]:
    """The float32 class token (d,) and patch tokens (rows, cols, d) of an RGB image.

    `model` is a Hugging Face name or a folder. The image is resized, up or down, to about
    `longest` pixels and to whole patches, so the tokens tile it exactly. A call uses one core.
    """
    with _loading:
        network = _load(model)
    import torch

    scale = longest / max(image.shape[:2]) / network.patch
    rows, cols = (max(1, round(side * scale)) for side in image.shape[:2])
    resized = resize(image, rows * network.patch, cols * network.patch)
    pixels = torch.from_numpy((resized / np.float32(255) - network.mean) / network.std)

    module = network.module
    with _one_core(), torch.inference_mode():
        batch = pixels.permute(2, 0, 1)[None].to(module.device, module.dtype)
        tokens = module(pixel_values=batch, **network.options).last_hidden_state[0]
        tokens = tokens.float().cpu().numpy()
    if len(tokens) <= rows * cols:
        raise _incompatible(model)
    # Any register tokens lie between the class token and the patches.
    return tokens[0].copy(), tokens[-rows * cols :].reshape(rows, cols, -1)


@contextmanager
def _one_core() -> Iterator[None]:
    """The workbench's pool already fills the cores. OpenMP keeps this count for each thread."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@cache
def _load(model: str) -> _Network:
    if reason := unavailable():
        raise WorkbenchError(reason)
    from transformers import AutoModel, ImageProcessingMixin

    try:
        settings, _ = ImageProcessingMixin.get_image_processor_dict(model)
        module = AutoModel.from_pretrained(model, trust_remote_code=False)
    except Exception as error:  # the hub, the file formats and the model classes share no base
        cause = str(error).strip().partition("\n")[0]
        raise WorkbenchError(
            f"Could not load the model {model!r}. Give a Hugging Face name (its first use needs "
            f"a connection), or a folder with the weights and preprocessor_config.json. {cause}"
        ) from error

    patch = getattr(module.config, "patch_size", None)
    if not isinstance(patch, int) or hasattr(module.config, "window_size"):
        raise _incompatible(model)
    # DINOv2 adapts its position code to any image size by itself; a plain ViT has to be asked.
    must_ask = "interpolate_pos_encoding" in signature(module.forward).parameters
    return _Network(
        module=module.to(*_device_and_precision()).eval(),
        patch=patch,
        mean=np.array(settings.get("image_mean", _IMAGENET_MEAN), np.float32),
        std=np.array(settings.get("image_std", _IMAGENET_STD), np.float32),
        options={"interpolate_pos_encoding": True} if must_ask else {},
    )


def _device_and_precision() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.float32
    # bfloat16 is faster only in hardware. Older releases of torch don't report it.
    reported = hasattr(torch.cpu, "get_capabilities")
    has_bfloat16 = reported and torch.cpu.get_capabilities().get("avx512_bf16")
    return "cpu", torch.bfloat16 if has_bfloat16 else torch.float32


def _incompatible(model: str) -> WorkbenchError:
    return WorkbenchError(
        f"The model {model!r} is not a vision transformer with a class token and one token for "
        "each patch. Use one like facebook/dinov2-small."
    )
