"""DINOv2 features, on a tiny untrained network: nothing is downloaded."""

import sys

import numpy as np
import pytest
from PIL import Image
from skimage import data

from siftlab.errors import InputError
from siftlab.features import dinov2
from siftlab.parallel import parallel_map


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A network and the folder that holds it."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    config = transformers.Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2)
    network, folder = transformers.Dinov2Model(config).eval(), tmp_path_factory.mktemp("dinov2")
    network.save_pretrained(folder)
    return network, str(folder)


def test_preprocessing_is_resize_then_centre_crop():
    image = data.coffee()  # 400 x 600
    resized = np.asarray(Image.fromarray(image).resize((384, 256), Image.Resampling.BICUBIC))
    expected = (resized[16:240, 80:304] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    np.testing.assert_allclose(dinov2.preprocess(image)[0], expected.transpose(2, 0, 1), atol=0.02)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (40, 30)])
def test_a_grey_image_of_any_shape_is_read_as_three_equal_channels(shape):
    grey = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    pixels = dinov2.preprocess(grey)
    assert pixels.shape == (1, 3, 224, 224)
    np.testing.assert_array_equal(pixels, dinov2.preprocess(np.dstack([grey] * 3)))


def test_the_vector_is_the_class_token_at_unit_length(tiny):
    import torch

    network, folder = tiny
    hidden = network(torch.from_numpy(dinov2.preprocess(data.coffee()))).last_hidden_state
    token = hidden[0, 0].detach().numpy()
    vector = dinov2.describe(data.coffee(), model=folder)["vector"]
    assert vector.dtype == np.float32
    np.testing.assert_allclose(vector, token / np.linalg.norm(token), atol=1e-6)


def test_threads_change_nothing(tiny):
    def vector(image):
        return dinov2.describe(image, model=tiny[1])["vector"]

    images = [data.coffee(), data.camera(), data.chelsea()]
    np.testing.assert_array_equal(*(list(parallel_map(vector, images, n)) for n in (1, 3)))


def test_a_folder_without_a_model_is_named(tiny, tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path.name}: the DINOv2 model cannot be loaded"):
        dinov2.describe(data.camera(), model=str(tmp_path))


def test_a_missing_library_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"needs torch.*siftlab\[dinov2\]"):
        dinov2.describe(data.camera(), model=str(tmp_path))
