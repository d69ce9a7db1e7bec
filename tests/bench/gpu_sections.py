"""The sections that time the GPU: our versions, NPP and CuPy."""

from functools import partial

import inputs
import numpy as np
from bridge import DeviceImage, Operator, Timing, exact_answer, output_for
from inputs import Pixels
from npp import Npp
from results import INPUTS, LARGE, ODD, ODD_PACKED, PATTERNS, PHOTOS, SIZE, SMALL, Row, cliff_inputs
from section import Section


def row_of(operation: str, who: str, name: str, case: str, timing: Timing) -> Row:
    return Row(operation, who, name, case, timing.median_us, timing.spread_us)


def count_wrong(got: Pixels, exact: Pixels) -> int:
    return int(np.count_nonzero(got != exact)) if got.shape == exact.shape else max(exact.size, 1)


def time_versions(
    section: Section, operation: str, versions: list[str], name: str, case: str, pixels: Pixels
) -> None:
    gpu = section.gpu
    alignment = 1 if case == ODD_PACKED else 128
    source = DeviceImage(gpu, pixels, alignment)
    exact = exact_answer(section.bridge, operation, pixels)
    synchronises = section.bridge.gpu_versions(operation)
    for version in versions:
        with section.trying(operation, version, name, case):
            target = DeviceImage(gpu, output_for(operation, pixels), alignment)
            operator = Operator(section.bridge, operation, version, pixels)
            enqueue = partial(operator, source.view, target.view, gpu.stream)
            row = row_of(
                operation, version, name, case, gpu.measure(enqueue, synchronises[version])
            )
            got = operator.boxes(gpu.stream) if operation == "boxes" else target.download()
            row.wrong = count_wrong(got, exact)
            row.workspace_bytes = operator.workspace_bytes
            section.add(row)


def time_tuned(section: Section, operation: str, name: str, case: str, pixels: Pixels) -> None:
    if case not in PATTERNS:
        section.add(row_of(operation, "floor", name, case, section.gpu.floor(operation, pixels)))
    time_versions(section, operation, ["tuned"], name, case, pixels)


def time_chain(section: Section, name: str) -> None:
    gpu = section.gpu
    exact = section.pixels("chain", name)
    images = [DeviceImage(gpu, exact)]
    steps = []
    for operation in ("gray", "blur", "canny"):
        operator = Operator(section.bridge, operation, "tuned", exact)
        images.append(DeviceImage(gpu, output_for(operation, exact)))
        steps.append(partial(operator, images[-2].view, images[-1].view, gpu.stream))
        exact = exact_answer(section.bridge, operation, exact)
    row = row_of("chain", "tuned", name, SIZE, gpu.measure(lambda: [step() for step in steps]))
    row.wrong = count_wrong(images[-1].download(), exact)
    section.add(row)


def tuned(section: Section) -> None:
    for operation, name, pixels in section.real_inputs():
        time_tuned(section, operation, name, SIZE, pixels)
    if "canny" in section.operations:
        for name in PHOTOS:
            time_chain(section, name)


def ladders(section: Section) -> None:
    for operation in section.operations:
        name = INPUTS[operation][0]
        rungs = [rung for rung in section.bridge.gpu_versions(operation) if rung != "tuned"]
        time_versions(section, operation, rungs, name, SIZE, section.pixels(operation, name))


def cliffs(section: Section) -> None:
    for operation in section.operations:
        for name in cliff_inputs(operation):
            for case in (ODD, ODD_PACKED, SMALL, LARGE):
                width, height = map(int, case.split()[0].split("x"))
                pixels = section.pixels(operation, name, width, height)
                time_tuned(section, operation, name, case, pixels)
            like = section.pixels(operation, name)
            for case in PATTERNS:
                time_tuned(section, operation, name, case, inputs.pattern(operation, case, like))


def npp(section: Section) -> None:
    gpu = section.gpu
    peer = Npp(gpu)
    section.note("NPP", peer.version)
    for operation, name, pixels in section.real_inputs("gray", "blur", "sobel", "canny", "label"):
        source, target = DeviceImage(gpu, pixels), DeviceImage(gpu, output_for(operation, pixels))
        with section.trying(operation, "NPP", name):
            timing = gpu.measure(getattr(peer, operation)(source, target))
            row = row_of(operation, "NPP", name, SIZE, timing)
            if operation == "canny":
                exact = exact_answer(section.bridge, operation, pixels)
                row.wrong = count_wrong(target.download() != 0, exact != 0)
                row.exact_edges = int(np.count_nonzero(exact))
            section.add(row)
        if operation == "label":
            with section.trying(operation, "NPP, numbered", name):
                timing = gpu.measure(peer.label_and_number(source, target), synchronises=True)
                section.add(row_of(operation, "NPP, numbered", name, SIZE, timing))


def cupy(section: Section) -> None:
    import cupy as cp
    from cupyx.scipy import ndimage

    section.note("CuPy", cp.__version__)
    gpu = section.gpu
    with cp.cuda.ExternalStream(gpu.stream.value):
        for operation, name, pixels in section.real_inputs("label", "boxes"):
            # find_objects lists every id up to the largest, which is no contest on sparse ids.
            if pixels.max() > 65535:
                continue
            with section.trying(operation, "CuPy", name):
                source = cp.asarray(pixels)
                if operation == "label":
                    labels = cp.empty(pixels.shape, cp.int32)
                    work = partial(ndimage.label, source, np.ones((3, 3)), labels)
                else:
                    work = partial(ndimage.find_objects, source, int(pixels.max()))
                work()  # compiles its kernels
                timing = gpu.measure(work, synchronises=True)
                section.add(row_of(operation, "CuPy", name, SIZE, timing))
