"""One vector an image from a frozen DINOv2 network (Oquab et al., 2023)."""

import threading
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from siftlab.arrays import Array, Arrays
from siftlab.errors import InputError

# The preprocessing that the published weights expect.
SHORTER_SIDE = 256
CROP = 224
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)

_loading = threading.Lock()


def describe(image: Array, *, model: str) -> Arrays:
    """The class token at unit length, as `vector`. `model` is a Hugging Face name or a folder."""
    with _loading:
        network = _load(model)
    import torch

    # The limit holds for the calling thread alone; more threads would change the last bits.
    torch.set_num_threads(1)
    with torch.inference_mode():
        token = network(torch.from_numpy(preprocess(image))).pooler_output[0].numpy()
    return {"vector": token / np.linalg.norm(token)}


def preprocess(image: Array) -> Array:
    """Resize, crop the centre and standardise: float32, 1 x 3 x 224 x 224."""
    picture = Image.fromarray(image).convert("RGB")
    # Resizing just the crop spares a long thin image a huge intermediate.
    side = min(picture.size) * CROP / SHORTER_SIDE
    left, top = (picture.width - side) / 2, (picture.height - side) / 2
    crop = picture.resize(
        (CROP, CROP), Image.Resampling.BICUBIC, box=(left, top, left + side, top + side)
    )
    pixels = (np.asarray(crop, np.float32) / 255 - MEAN) / DEVIATION
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None])


@cache
def _load(model: str) -> Any:
    try:
        import torch
        import transformers
    except ImportError as error:
        raise InputError(
            f"dinov2 needs {error.name}, from siftlab[dinov2]: pip install '.[dinov2]' in a clone"
        ) from error
    transformers.logging.disable_progress_bar()
    try:
        return transformers.Dinov2Model.from_pretrained(
            model, dtype=torch.float32, use_safetensors=True
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{model}: the DINOv2 model cannot be loaded: {cause}") from error
