"""The places where an array can lie, and seeded images."""

import numpy as np
import pytest
import torch
from scipy import ndimage

NO_GPU = "no GPU that PyTorch can use"


class Place:
    def __init__(self, name):
        self.name = name
        self.on_gpu = name in ("cuda", "cupy")
        if self.on_gpu and not torch.cuda.is_available():
            pytest.skip(NO_GPU)
        self.cupy = pytest.importorskip("cupy") if name == "cupy" else None

    def put(self, array):
        array = np.array(array, order="C")
        if self.name == "numpy":
            return array
        return self.cupy.asarray(array) if self.cupy else torch.from_numpy(array).to(self.name)

    def get(self, result):
        """As NumPy's, having checked that it lies here."""
        if self.name == "numpy":
            assert type(result) is np.ndarray
            return result
        if self.cupy:
            assert type(result) is self.cupy.ndarray
            return result.get()
        assert result.device.type == self.name
        return result.detach().cpu().numpy()


@pytest.fixture(params=["numpy", "cpu", "cuda", "cupy"])
def place(request):
    return Place(request.param)


@pytest.fixture(params=["cpu", "cuda"])
def torch_place(request):
    return Place(request.param)


@pytest.fixture
def cuda():
    return Place("cuda")


@pytest.fixture(params=[(5, 37, 53), (2, 3, 64, 48), (1, 1), (2, 320, 417)], ids=str)
def grays(request):
    """Smooth hills with grain, in batches of several shapes."""
    return hills(request.param)


def hills(shape, seed=1):
    random = np.random.default_rng(seed)
    smooth = ndimage.gaussian_filter(random.normal(size=shape), (0,) * (len(shape) - 2) + (3, 3))
    return np.uint8((128 + 500 * smooth + random.normal(0, 12, shape)).clip(0, 255))


def each_image(function, *batches):
    """The function's answers, in the batch's leading axes."""
    flat = (batch.reshape(-1, *batch.shape[-2:]) for batch in batches)
    answers = np.array([function(*images) for images in zip(*flat, strict=True)])
    return answers.reshape(batches[0].shape[:-2] + answers.shape[1:])


def assert_same(got, right):
    np.testing.assert_array_equal(got, right, strict=True)
