"""ks.load: a user's .cu file as a function."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kernelscope as ks
import numpy as np
import pytest
import torch
from conftest import Place, assert_same, each_image, hills
from numpy.lib.stride_tricks import sliding_window_view

USER_KERNEL = Path(__file__).parents[2] / "app/user_kernel"

HEAD = "#define KERNELSCOPE_FORMAT 2\n#include <kernelscope.cuh>\n"

# out = in * gain[x % 3] + other, with the gains doubled by set-up.
SCALE = """
__constant__ float gain[3];
__global__ void twice(const float* given, float* made) { made[threadIdx.x] = 2 * given[threadIdx.x]; }
__global__ void scale(const float* in, const unsigned short* other, float* out, int width) {
  const int i = blockIdx.y * width + blockIdx.x;
  out[i] = in[i] * gain[blockIdx.x % 3] + other[i];
}
constexpr void describe(ks::Operation& op) {
  const auto in = op.input<float>();
  const auto other = op.input<unsigned short>("other", in.width, in.height);
  const auto out = op.output<float>(in.width, in.height, {});
  op.setup([&] {
    const auto made = op.scratch<float>(3);
    op.launch<twice>({.block = {3}}, op.input<float>("gains", 3), made);
    op.copy_to<gain>(made);
  });
  op.rung("only");
  op.launch<scale>({.over = in, .block = {1}}, in, other, out, in.width);
}
"""

# Its loads are of 16 bytes, and run into the rows' padding.
PADDED = """
__global__ void invert(const uint4* in, uint4* out) {
  const uint4 v = in[blockIdx.x];
  out[blockIdx.x] = {~v.x, ~v.y, ~v.z, ~v.w};
}
constexpr void describe(ks::Operation& op) {
  op.align_rows(16);
  const auto in = op.rgb_input();
  const auto out = op.output<uchar3>(in.width, in.height);
  op.rung("only");
  op.launch<invert>({.over = {in.pitch * in.height / 16}, .block = {1}}, in.as<uint4>(), out.as<uint4>());
}
"""

# Each pixel says how often set-up has run.
COUNTING = """
__device__ int setups;
__global__ void count(int* total) { *total = ++setups; }
__global__ void tell(const int* total, int* out, int out_) { *out = *total + out_; }
constexpr void describe(ks::Operation& op) {
  op.gray_input();
  const auto out = op.array_output<int>(1);
  const auto total = op.scratch<int>(1);
  op.setup([&] { op.launch<count>({.block = {1}}, total); });
  op.rung("only");
  op.launch<tell>({.block = {1}}, total, out, op.whole("out", {0, 1000}));
}
"""


@pytest.fixture(params=["cuda", "cupy"])
def gpu(request):
    return Place(request.param)


@pytest.fixture(scope="module")
def bilateral():
    return ks.load(USER_KERNEL / "examples/bilateral.cu")


@pytest.fixture
def load(tmp_path):
    def from_text(text):
        (tmp_path / "mine.cu").write_text(HEAD + text)
        return ks.load(tmp_path / "mine.cu")

    return from_text


def smoothed(gray, space=1.5, likeness=25):
    windows = sliding_window_view(np.pad(gray / 1.0, 4, "edge"), (9, 9))
    j, i = np.mgrid[-4:5, -4:5]
    change = windows - gray[..., None, None]
    weights = np.exp(-(i**2 + j**2) / (2 * space**2) - change**2 / (2 * likeness**2))
    return (weights * windows).sum((2, 3)) / weights.sum((2, 3))


def assert_smoothed(got, grays, space=1.5):
    assert got.dtype == np.uint8
    np.testing.assert_allclose(
        got, each_image(lambda gray: smoothed(gray, space), grays), atol=0.501
    )


def test_a_file_loads_anywhere_and_says_what_it_takes(bilateral):
    assert bilateral.versions[0] == "naive"
    assert "space: Sigma, in pixels: a finite number from 0.5 to 4 [1.5]" in bilateral.__doc__
    gray = np.zeros((8, 9), np.uint8)
    for error, words, image, keywords in [
        (ValueError, "runs only on a GPU", gray, {}),
        (TypeError, "is float32; its file says uint8", gray.astype(np.float32), {}),
        (TypeError, "no parameter 'sigma'; it has space, range", gray, {"sigma": 2}),
        (TypeError, "space is a list", gray, {"space": [2]}),
        (ValueError, "space must be a finite number from 0.5 to 4", gray, {"space": 9}),
        (ValueError, "space must be", gray, {"space": True}),
        (ValueError, "its rungs are naive, ", gray, {"version": "tuned"}),
        (ValueError, "ks.gray", np.zeros((8, 9, 3), np.uint8), {}),
        (ValueError, "it must be", gray[0], {}),
    ]:
        with pytest.raises(error, match=words):
            bilateral(image, **keywords)


def test_what_cannot_be_loaded_says_why(load, tmp_path):
    with pytest.raises(ValueError, match=r"mine.cu:3: error: "):
        load("oops oops;")
    with pytest.raises(FileNotFoundError):
        ks.load(tmp_path / "none.cu")
    with pytest.raises(ValueError, match="format 1"):
        ks.load(USER_KERNEL / "starters/boxes.cu")


def test_a_further_input_is_checked(load):
    scale = load(SCALE)
    image, gains = np.zeros((2, 5, 7), np.float32), np.ones(3, np.float32)
    with pytest.raises(TypeError, match="add other=ARRAY"):
        scale(image, gains=gains)
    with pytest.raises(ValueError, match="other is 5x7, and must be 7x5"):
        scale(image, other=np.zeros((7, 5), np.uint16), gains=gains)
    with pytest.raises(ValueError, match="other has a batch of"):
        scale(image, other=np.zeros((3, 5, 7), np.uint16), gains=gains)


def test_the_package_imports_without_nvrtc():
    script = "import kernelscope as ks; print('imported'); ks.load(ks.__file__)"
    environment = os.environ | {"KERNELSCOPE_NVRTC": "/none"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )
    assert done.stdout == "imported\n"
    assert "RuntimeError: NVRTC, which compiles it, was not found" in done.stderr


def test_each_rung_takes_a_batch(bilateral, gpu, grays):
    for version in (None, *bilateral.versions):
        assert_smoothed(gpu.get(bilateral(gpu.put(grays), space=2, version=version)), grays, 2)
    assert bilateral(gpu.put(grays[None][:0])).shape == (0, *grays.shape)


def test_any_view_and_an_output_in_place_give_the_same(bilateral, gpu):
    grays = hills((3, 40, 61))
    array = gpu.put(grays)
    assert_smoothed(gpu.get(bilateral(array[::2, 3:, 1:-2])), grays[::2, 3:, 1:-2])
    assert_smoothed(gpu.get(bilateral(array.swapaxes(1, 2))), grays.swapaxes(1, 2))
    assert bilateral(array, out=array) is array
    assert_smoothed(gpu.get(array), grays)


def test_an_odd_batch_is_not_copied(bilateral, cuda):
    grays = cuda.put(hills((3, 101, 203)))
    out = bilateral(grays)
    before = torch.cuda.memory_stats()["allocation.all.allocated"]
    bilateral(grays, out=out)
    assert torch.cuda.memory_stats()["allocation.all.allocated"] == before


def test_padding_and_wide_loads_get_what_the_file_was_promised(load, gpu):
    invert = load(PADDED)
    for width in (16, 21):
        pictures = np.random.default_rng(1).integers(0, 256, 1 + 2 * 5 * width * 3, np.uint8)
        shifted = gpu.put(pictures)[1:].reshape(2, 5, width, 3)
        right = ~pictures[1:].reshape(2, 5, width, 3)
        assert_same(gpu.get(invert(shifted)), right)
        planes = gpu.put(np.zeros((2, 5, 3, width), np.uint8))
        invert(shifted, out=planes.swapaxes(2, 3))
        assert_same(gpu.get(planes).swapaxes(2, 3), right)


def test_further_inputs_are_read_at_each_call_for_each_image_or_for_all(load, gpu):
    scale = load(SCALE)
    image, other = np.float32(hills((2, 5, 6))), np.uint16(hills((2, 5, 6), 2)) * 200
    gains = gpu.put(np.float32([1, 2, 3]))
    for factor in (1, 2):
        got = scale(gpu.put(image), other=gpu.put(other), gains=gains)
        assert_same(gpu.get(got), image * np.float32([2, 4, 6] * 2) * factor + other)
        gains *= 2
    own = np.float32([[[1, 2, 3]], [[4, 5, 6]]])
    got = scale(gpu.put(image), other=gpu.put(other[0]), gains=gpu.put(own))
    assert_same(gpu.get(got), image * np.tile(2 * own, 2) + other[0])


def test_setup_runs_once_until_the_values_change(load, gpu):
    counting = load(COUNTING)
    grays = gpu.put(hills((2, 5, 6)))
    told = [gpu.get(counting(grays, out=out)).tolist() for out in (0, 0, 100, 100)]
    assert told == [[[1], [1]], [[1], [1]], [[102], [102]], [[102], [102]]]


def test_streams_and_threads_with_other_values_do_not_mix(bilateral, cuda):
    grays = cuda.put(hills((1, 1500, 2000)))
    spaces = [0.5, 1, 2, 4]
    right = [bilateral(grays, space=space) for space in spaces]
    torch.cuda.synchronize()

    def agrees(place):
        with torch.cuda.stream(torch.cuda.Stream()):
            results = [bilateral(grays, space=spaces[place]) for _ in range(20)]
            return all(torch.equal(result, right[place]) for result in results)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(agrees, range(4)))


def test_a_call_is_queued_on_the_current_stream_and_a_graph_keeps_its_own_values(cuda):
    bilateral = ks.load(USER_KERNEL / "examples/bilateral.cu")
    grays = hills((2, 40, 61))
    array = cuda.put(np.zeros_like(grays))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = bilateral(array, space=3)
    array.copy_(cuda.put(grays))
    bilateral(array, space=0.5)
    graph.replay()
    assert_smoothed(cuda.get(result), grays, 3)
    assert_smoothed(cuda.get(bilateral(array, space=0.5)), grays, 0.5)


def test_it_works_under_torch_compile(bilateral, cuda):
    grays = hills((2, 40, 61))
    compiled = torch.compile(lambda x: bilateral(x + 0, space=2) + 0, backend="aot_eager")
    assert_smoothed(cuda.get(compiled(cuda.put(grays))), grays, 2)


def test_a_file_that_redoes_an_operation_takes_its_keywords(gpu):
    grays = gpu.put(hills((2, 40, 61)))
    for name, keywords in [
        ("blur", {"size": 11}),
        ("canny", {"low": 20, "l2": True}),
        ("threshold", {"level": "otsu"}),
    ]:
        mine = ks.load(USER_KERNEL / f"starters/{name}.cu")
        assert_same(gpu.get(mine(grays, **keywords)), gpu.get(getattr(ks, name)(grays, **keywords)))


def test_an_array_has_one_axis(gpu):
    grays = hills((2, 40, 61))
    counts = ks.load(USER_KERNEL / "examples/histogram.cu")(gpu.put(grays), bins=256)
    assert gpu.get(counts).tolist() == [
        np.bincount(g.ravel(), minlength=256).tolist() for g in grays
    ]
