"""Calls among threads, streams, graphs, compilers and forks."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import kernelscope as ks
import numpy as np
import pytest
import torch
from conftest import Place, assert_same, hills
from torch.fx.experimental.proxy_tensor import make_fx

SHAPES = [(6, 64, 48), (2, 330, 420)]


def everything(grays):
    """Every call whose results have a fixed shape."""
    picture = (
        grays[..., None].expand(*grays.shape, 3)
        if torch.is_tensor(grays)
        else grays[..., None].repeat(3, -1)
    )
    edges = ks.canny(ks.blur(ks.gray(picture), size=3), low=20, high=60)
    mask = ks.clean(ks.morph(ks.threshold(grays, level="otsu"), "close"), holes="all", specks=4)
    labels, count = ks.label(mask)
    table = ks.measure(labels, grays, capacity=4000)
    return [
        edges,
        ks.edges(picture, 20, 60),
        ks.component_boxes(grays, threshold=130, capacity=4000)["area"],
        ks.sobel(grays),
        labels,
        count,
        table["count"],
        table["perimeter"],
        table["image"],
        ks.label(grays // 64, from_ids=True)[1],
        ks.boxes(mask, capacity=9)["area"],
        ks.masks_to_boxes(edges),
        ks.blur(as_scores(grays)),
        ks.threshold(as_scores(grays), "otsu"),
        ks.measure(labels, as_scores(grays), capacity=4000)["min"],
        ks.sam.get_connected_components(mask)[1],
        ks.sam.fill_holes_in_mask_scores(as_scores(grays), 8),
    ]


def as_scores(grays):
    return (grays.float() if torch.is_tensor(grays) else grays.astype("float32")) - 128


def assert_everything(place, results, grays):
    for got, right in zip(results, everything(grays), strict=True):
        assert_same(place.get(got), right)


def test_threads_get_their_own_answers(place):
    def work(seed):
        grays = hills(SHAPES[seed % 2], seed)
        given = place.put(grays)
        for results in [everything(given) for _ in range(3)]:
            assert_everything(place, results, grays)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_a_call_releases_the_gil():
    """With no forced switches, this thread runs again before the call ends only if it let go."""
    grays, events = hills((600, 600)), []
    ks.blur(grays[:1], 31, version="reference")

    def work():
        ks.blur(grays, 31, version="reference", out=out)
        events.append("ended")

    out = np.empty_like(grays)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=work)
        thread.start()
        events.append("ran")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["ran", "ended"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_dataloader_worker_runs_after_its_parent_did():
    masks = hills((4, 8, 200, 200)) > 130
    right = ks.label(masks)[1]
    loader = torch.utils.data.DataLoader(
        masks,
        batch_size=None,
        collate_fn=lambda batch: ks.label(batch)[1],
        num_workers=2,
        multiprocessing_context="fork",
        timeout=60,
    )
    assert_same(np.array(list(loader)), right)


def run_alone(script, **environment):
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_imports_no_array_library_and_runs_with_no_gpu_and_after_a_plain_fork():
    script = """
import os, sys, kernelscope as ks
assert not {"numpy", "torch", "cupy"} & set(sys.modules)
import numpy as np
masks = np.ones((8, 300, 300), bool)
ks.label(masks)
if os.fork() == 0:
    print(ks.label(masks)[1].sum())
else:
    os.wait()
"""
    assert run_alone(script, CUDA_VISIBLE_DEVICES="", OMP_NUM_THREADS="4") == "8\n"


def test_the_first_call_may_be_under_torch_compile():
    script = """
import kernelscope as ks, torch
count = torch.compile(lambda x: ks.label(x, 4)[1] + 1, fullgraph=True, backend="eager")
print(int(count(torch.eye(3))))
"""
    assert run_alone(script) == "4\n"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_torch_compile_takes_every_call_in_one_graph(torch_place):
    torch.compiler.reset()
    # Inductor compiles C++ for the CPU, which takes long and shows no more.
    compiled = torch.compile(
        everything, fullgraph=True, backend="inductor" if torch_place.on_gpu else "aot_eager"
    )
    for shape in [*SHAPES, (3, 50, 70)]:
        grays = hills(shape)
        assert_everything(torch_place, compiled(torch_place.put(grays)), grays)


def test_under_torch_compile_values_may_vary_out_is_written_and_a_table_breaks_the_graph(
    torch_place,
):
    torch.compiler.reset()
    grays = hills((2, 30, 40))
    given, out = torch_place.put(grays), torch_place.put(grays)
    blur = torch.compile(
        lambda x, size, out: ks.blur(x, size, out=out), fullgraph=True, backend="aot_eager"
    )
    # More sizes than a function may be compiled for.
    for size in range(1, 32, 2):
        blur(given, size, out)
        assert_same(torch_place.get(out), ks.blur(grays, size))
    areas = torch.compile(lambda x: ks.boxes(x // 64)["area"] + 1, backend="aot_eager")
    assert_same(torch_place.get(areas(given)), ks.boxes(grays // 64)["area"] + 1)


def test_under_torch_compile_a_level_or_an_area_may_vary_and_true_keeps_its_meaning(torch_place):
    torch.compiler.reset()
    grays = hills((2, 30, 40))

    def tidy(x, level, area):
        filled = ks.sam.fill_holes_in_mask_scores(as_scores(x), area)
        return ks.clean(ks.threshold(x, level), holes=True, specks=area), filled

    compiled = torch.compile(tidy, fullgraph=True, backend="aot_eager")
    for step in range(12):
        values = (100 + step, 2 + step)
        for got, right in zip(
            compiled(torch_place.put(grays), *values), tidy(grays, *values), strict=True
        ):
            assert_same(torch_place.get(got), right)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "record",
    [
        torch.jit.trace,
        lambda f, x: make_fx(f)(x),
        lambda f, x: make_fx(f, tracing_mode="fake")(x),
        lambda f, x: make_fx(f, pre_dispatch=True)(x),
    ],
    ids=["jit", "make_fx", "fake", "pre_dispatch"],
)
def test_a_tracer_that_would_replay_no_kernel_is_refused(torch_place, record):
    given = torch_place.put(hills((8, 9)))
    with pytest.raises(RuntimeError, match="use torch.compile"):
        record(lambda x: ks.blur(x), given)
    assert_same(torch_place.get(ks.blur(given)), ks.blur(hills((8, 9))))


def test_torch_compile_may_replay_cuda_graphs(cuda):
    torch.compiler.reset()
    compiled = torch.compile(everything, fullgraph=True, mode="reduce-overhead")
    for seed in range(4):
        grays = hills(SHAPES[0], seed)
        assert_everything(cuda, compiled(cuda.put(grays)), grays)


@pytest.mark.parametrize("shape", SHAPES)
def test_calls_queue_on_the_current_stream_and_do_not_wait(cuda, shape):
    batches = [hills(shape, seed) for seed in range(3)]
    sources = [cuda.put(grays) for grays in batches]
    streams = [torch.cuda.Stream() for _ in batches]
    for is_warm in (False, True):
        results = []
        for source, stream in zip(sources, streams, strict=True):
            given = torch.zeros_like(source)
            stream.wait_stream(torch.cuda.default_stream())
            with torch.cuda.stream(stream):
                torch.cuda._sleep(1_000_000_000 if is_warm else 0)
                results.append((given, everything(given.copy_(source))))
            assert not (is_warm and stream.query())
        torch.cuda.synchronize()
        for (_, got), grays in zip(results, batches, strict=True):
            assert_everything(cuda, got, grays)


@pytest.mark.parametrize("shape", [(5, 33, 47), (2, 331, 421)])
def test_graphs_replay_on_new_pixels_side_by_side_and_after_larger_calls(cuda, shape):
    captured = []
    for _ in range(2):
        given, graph = cuda.put(hills(shape)), torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            captured.append((given, graph, everything(given), torch.cuda.Stream()))
    for seed in (1, 3):
        everything(cuda.put(hills((3, 400, 500))))
        for i, (given, *_) in enumerate(captured):
            given.copy_(cuda.put(hills(shape, seed + i)))
        torch.cuda.synchronize()
        for _, graph, _, stream in captured:
            with torch.cuda.stream(stream):
                graph.replay()
        torch.cuda.synchronize()
        for i, (_, _, results, _) in enumerate(captured):
            assert_everything(cuda, results, hills(shape, seed + i))


def test_in_a_graph_an_id_past_32_bits_gives_a_count_of_minus_one(cuda):
    ids, graph = cuda.put(np.int64([[1, 0, 2]])), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        counts = ks.label(ids, from_ids=True)[1], ks.boxes(ids, capacity=4)["count"]
        with pytest.raises(ValueError, match="give a capacity"):
            ks.boxes(ids)
    for value, right in ((7, 2), (2**40, -1), (9, 2)):
        ids[0, 0] = value
        graph.replay()
        assert [int(count) for count in counts] == [right, right]


def test_cupys_streams_and_graphs():
    place = Place("cupy")
    with place.cupy.cuda.Stream(non_blocking=True) as stream:
        given = place.put(hills(SHAPES[1]))
        assert_everything(place, everything(given), hills(SHAPES[1]))
        stream.begin_capture()
        labels, count = ks.label(ks.threshold(given, 130))
        graph = stream.end_capture()
        grays = hills(SHAPES[1], 2)
        given[...] = place.put(grays)
        others = [place.cupy.full(1 << size, 7, "uint8") for size in range(10, 23)]
        graph.launch(stream)
        assert_same(place.get(labels), ks.label(grays > 130)[0])
        assert_same(place.get(count), ks.label(grays > 130)[1])
        assert all((other == 7).all() for other in others)


def test_jaxs_arrays_on_the_gpu(cuda, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    grays = hills(SHAPES[0])
    given = jax.numpy.asarray(grays)
    labels, count = ks.label(ks.threshold(given + 0, 130))
    assert labels.devices() == given.devices()
    assert_same(np.asarray(count), ks.label(grays > 130)[1])
    assert ks.boxes(labels)["area"].tolist() == ks.boxes(np.asarray(labels))["area"].tolist()
    with pytest.raises(OverflowError, match="jax_enable_x64"):
        ks.boxes(jax.numpy.asarray(np.uint32([[2**31]])))
