"""The sections that time the GPU: our versions, NPP and CuPy."""

from functools import partial

import cv2
import inputs
import numpy as np
from bridge import (
    DeviceImage,
    Operator,
    Timing,
    exact_answer,
    gives_table,
    last_operation,
    output_for,
)
from inputs import Pixels
from npp import Npp
from results import (
    CHAINS,
    COUNT,
    INPUTS,
    LARGE,
    ODD,
    ODD_PACKED,
    ORDINARY,
    PATTERNS,
    SIZE,
    SMALL,
    Row,
    cliff_inputs,
)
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
    synchronises = section.bridge.gpu_versions(last_operation(operation))
    for version in versions:
        with section.trying(operation, version, name, case):
            target = DeviceImage(gpu, output_for(operation, pixels), alignment)
            operator = Operator(section.bridge, operation, version, pixels, len(exact))
            enqueue = partial(operator, source.view, target.view, gpu.stream)
            row = row_of(
                operation, version, name, case, gpu.measure(enqueue, synchronises[version])
            )
            got = operator.boxes(gpu.stream) if gives_table(operation) else target.download()
            row.wrong = count_wrong(got, exact)
            row.workspace_bytes = operator.workspace_bytes
            section.add(row)
            if gives_table(operation) and version == "tuned" and len(exact) > 50_000:
                timing = gpu.measure(partial(operator.download, gpu.stream), synchronises=True)
                section.add(row_of(operation, f"downloading {len(exact):,}", name, case, timing))


def time_tuned(section: Section, operation: str, name: str, case: str, pixels: Pixels) -> None:
    if case not in PATTERNS:
        section.add(row_of(operation, "floor", name, case, section.gpu.floor(operation, pixels)))
    time_versions(section, operation, ["tuned"], name, case, pixels)


def time_steps(section: Section, chain: str, name: str, pixels: Pixels) -> None:
    """As separate calls, back to back."""
    gpu = section.gpu
    images = [DeviceImage(gpu, pixels)]
    calls = []
    for step in chain.split(","):
        given, pixels = pixels, exact_answer(section.bridge, step, pixels)
        operator = Operator(section.bridge, step, "tuned", given, len(pixels))
        images.append(DeviceImage(gpu, output_for(step, given)))
        calls.append(partial(operator, images[-2].view, images[-1].view, gpu.stream))
    timing = gpu.measure(lambda: [call() for call in calls])
    section.add(row_of(chain, "its steps", name, SIZE, timing))


def tuned(section: Section) -> None:
    for operation, name, pixels in section.real_inputs():
        time_tuned(section, operation, name, SIZE, pixels)


def chains(section: Section) -> None:
    for chain, names in CHAINS.items():
        for name in names:
            pixels = section.pixels("gray" if chain.startswith("gray") else "blur", name)
            time_versions(section, chain, ["tuned"], name, SIZE, pixels)
            if "," in chain:
                time_steps(section, chain, name, pixels)
    time_versions(section, COUNT, ["tuned"], "field", SIZE, section.pixels("blur", "field"))


def sizes(section: Section) -> None:
    """Every operation on the mountain at ordinary sizes, by each rung that does not relaunch."""
    whole = inputs.read(section.data, "gray", "mountain")
    for case in ORDINARY:
        width, height = map(int, case.split("x"))
        colour = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
        gray = exact_answer(section.bridge, "gray", colour)
        mask = exact_answer(section.bridge, "threshold level=127", gray)
        labels = exact_answer(section.bridge, "label", mask)
        works = {"gray": colour, "clean specks=200": mask, "boxes": labels, "measure": labels}
        on_gray = "blur", "sobel", "canny", "threshold level=127", "morph", "label threshold=127"
        for step, pixels in (works | dict.fromkeys(on_gray, gray)).items():
            rungs = section.bridge.gpu_versions(last_operation(step))
            wanted = [rung for rung, synchronises in rungs.items() if not synchronises]
            time_versions(section, step, wanted, "mountain", case, pixels)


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
