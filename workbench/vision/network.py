"""Tokens from a frozen vision transformer. It needs the optional `deep` extra.

Torch is imported on first use, so that the rest of the workbench starts without it.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from inspect import signature
from typing import Any

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.vision.architectures import TWO_TOWERS, require_verified
from workbench.vision.descriptor import FeatureOptions, ImageReader
from workbench.vision.resize import resize

DESCRIPTOR_NAMES = frozenset({"deep", "fine-deep"})
"""The descriptors that run a network."""

_IMAGENET_MEAN = (0.485, 0.456, 0.406)
_IMAGENET_STD = (0.229, 0.224, 0.225)
_NOT_LOADED = (
    "Could not load the model {!r}. Give a Hugging Face name (its first use needs a connection), "
    "or a folder with the weights, config.json and preprocessor_config.json."
)
_loading = threading.Lock()


@dataclass(frozen=True)
class _Network:
    module: Any
    model_type: str
    patch: int
    mean: Array
    std: Array


def unavailable() -> str | None:
    """Why networks can't run here, or None if they can."""
    if find_spec("torch") and find_spec("transformers"):
        return None
    return (
        "The deep kernels need PyTorch and Transformers. "
        'Run `make install-deep` or `pip install ".[deep]"`.'
    )


def check(model: str) -> None:
    """Load and try a network now, so that one that can't be read is refused before long work.

    Parameters
    ----------
    model : str
        A Hugging Face name or a folder.

    Raises
    ------
    WorkbenchError
        If it can't be loaded, lacks weights, or is not of a verified type.
    """
    with _loading:
        require_verified(model, _model_type(model))  # before any weights are downloaded
        _load(model)


def fit(images: Sequence[ImageReader], options: FeatureOptions, progress: Progress) -> Arrays:
    """A `Descriptor.fit` that learns nothing, and lets no training begin unless `check` passes."""
    check(options.deep_model)
    return {}


def image_tokens(
    image: Array, model: str, longest: int, *, any_type: bool = False
) -> tuple[Array, Array]:
    """A network's last layer of tokens for an image. A call uses one core.

    Parameters
    ----------
    image : ndarray of shape (height, width, 3)
        RGB, as uint8.
    model : str
        A Hugging Face name or a folder.
    longest : int
        The image is resized, up or down, to about this many pixels on its longest side and to
        whole patches, so the tokens tile it exactly.
    any_type : bool, default=False
        Read a type that is not verified too, as a run that was saved with one must.

    Returns
    -------
    summary : ndarray of shape (d,)
        The class token, as float32.
    patches : ndarray of shape (rows, cols, d)
        Each patch's token, as float32.

    Raises
    ------
    WorkbenchError
        As `check` does.
    """
    if not any_type:
        check(model)
    with _loading:
        network = _load(model)
    scale = longest / max(image.shape[:2]) / network.patch
    rows, cols = (max(1, round(side * scale)) for side in image.shape[:2])
    return _tokens(network, image, rows, cols)


def _tokens(network: _Network, image: Array, rows: int, cols: int) -> tuple[Array, Array]:
    import torch

    resized = resize(image, rows * network.patch, cols * network.patch)
    pixels = torch.from_numpy((resized / np.float32(255) - network.mean) / network.std)
    weight = next(network.module.parameters())
    options: dict[str, Any] = {}
    # DINOv2 adapts its position code to any image size by itself; a plain ViT has to be asked.
    if "interpolate_pos_encoding" in signature(network.module.forward).parameters:
        options["interpolate_pos_encoding"] = True
    if network.model_type == "vit_mae":  # it sorts its patches by this, which is otherwise random
        options["noise"] = torch.arange(rows * cols, device=weight.device)[None].float()
    with _one_core(), torch.inference_mode():
        batch = pixels.permute(2, 0, 1)[None].to(weight.device, weight.dtype)
        output = network.module(pixel_values=batch, return_dict=True, **options)
        tokens = output.last_hidden_state[0].float().cpu().numpy()
    # Any register or distillation tokens lie between the class token and the patches.
    return tokens[0].copy(), tokens[1:][-rows * cols :].reshape(rows, cols, tokens.shape[1])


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
def _model_type(model: str) -> str:
    if reason := unavailable():
        raise WorkbenchError(reason)
    from transformers import PretrainedConfig

    with _explained(_NOT_LOADED.format(model)):
        return PretrainedConfig.get_config_dict(model)[0]["model_type"]


@cache
def _load(model: str) -> _Network:
    model_type = _model_type(model)
    from transformers import ImageProcessingMixin

    with _explained(_NOT_LOADED.format(model)):
        mean, std = _normalisation(ImageProcessingMixin.get_image_processor_dict(model)[0])
        module = _image_encoder(model, model_type).to(*_device_and_precision()).eval()
    with _explained(
        f"The model {model!r} ({model_type}) must take RGB images of any shape in square patches."
    ):
        network = _Network(module, model_type, int(module.config.patch_size), mean, std)
        _tokens(network, np.zeros((1, 1, 3), np.uint8), 2, 3)
    return network


@contextmanager
def _explained(advice: str) -> Iterator[None]:
    try:
        yield
    except WorkbenchError:
        raise
    except Exception as error:  # the hub, the file formats and the model classes share no base
        cause = str(error).strip().partition("\n")[0]
        raise WorkbenchError(f"{advice} ({type(error).__name__}: {cause})") from error


def _image_encoder(model: str, model_type: str) -> Any:
    from transformers import AutoModel

    every_patch = {"mask_ratio": 0.0} if model_type == "vit_mae" else {}
    module, report = AutoModel.from_pretrained(
        model, trust_remote_code=False, output_loading_info=True, **every_patch
    )
    tower = "vision_model" if model_type in TWO_TOWERS else ""
    encoder = module.get_submodule(tower)
    # Transformers fills absent weights with random ones. Poolers and mask tokens go unused here.
    absent = [
        name
        for name, _ in encoder.named_parameters(tower)
        if name in report["missing_keys"] and "pooler" not in name and "mask_token" not in name
    ]
    if absent:
        raise WorkbenchError(
            f"The model {model!r} lacks {len(absent)} of the weights that its config.json calls "
            f"for, such as {absent[0]}."
        )
    return encoder


def _normalisation(settings: dict[str, Any]) -> tuple[Array, Array]:
    """The mean and deviation, for pixels from 0 to 1, that do what the model's processor does."""
    gain = 255 * (
        settings.get("rescale_factor", 1 / 255) if settings.get("do_rescale", True) else 1
    )
    mean, std = settings.get("image_mean", _IMAGENET_MEAN), settings.get("image_std", _IMAGENET_STD)
    if not settings.get("do_normalize", True):
        mean, std = 0, 1
    return np.array(mean, np.float32) / gain, np.array(std, np.float32) / gain


def _device_and_precision() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.float32
    # bfloat16 is faster only in hardware. Older releases of torch don't report it.
    reported = hasattr(torch.cpu, "get_capabilities")
    has_bfloat16 = reported and torch.cpu.get_capabilities().get("avx512_bf16")
    return "cpu", torch.bfloat16 if has_bfloat16 else torch.float32
