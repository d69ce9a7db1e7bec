"""What is measured, and the record of one measurement."""

from dataclasses import dataclass, field

WIDTH, HEIGHT = 3840, 2160
SIZE = f"{WIDTH}x{HEIGHT}"
SMALL, LARGE = "1920x1080", "7680x4320"
ODD, ODD_PACKED = "3839x2160", "3839x2160 packed"
ORDINARY = ("256x256", "640x480", "1280x720", "1920x1080")
PATTERNS = ("noise", "checkerboard", "spiral")
PEERS = ("NPP", "NPP, numbered", "CuPy", "OpenCV", "SciPy")

# The real inputs of each operation. The first is the one that its ladder is drawn for.
PHOTOS = ("mountain", "cat")
INPUTS = {
    "gray": PHOTOS,
    "blur": PHOTOS,
    "sobel": PHOTOS,
    "canny": PHOTOS,
    "label": ("coins", "nuclei", "foliage"),
    "boxes": ("fish8", "nuclei16", "cells16", "panoptic32", "foliage32"),
}

# On photos. The labels of the last two differ only by what it takes to choose the level.
CHAINS = {
    "gray, blur": PHOTOS[:1],
    "gray, blur, canny": PHOTOS,
    "label threshold=127, boxes": ("foliage", "coins"),
    "label threshold=127": ("foliage", "coins"),
    "label threshold=107": ("coins",),
    "label threshold=otsu": ("coins",),
}
# The window's Count, which is timed on a 16-bit field of nuclei.
COUNT = "blur size=5, threshold level=li, clean holes=all specks=20, watershed, measure"


def cliff_inputs(operation: str) -> tuple[str, ...]:
    """The real inputs that other sizes and hard patterns are compared with."""
    return ("fish8", "nuclei16", "panoptic32") if operation == "boxes" else INPUTS[operation][:1]


@dataclass
class Row:
    operation: str  # or a chain's steps
    who: str  # a version, a peer or "floor"
    input: str
    case: str  # a size, or the pattern that stood in for the input
    median_us: float
    spread_us: float  # the interquartile range
    threads: int = 0  # 0 on the GPU
    workspace_bytes: int | None = None
    wrong: int | None = None  # values that differ from the exact answer, where that was checked
    exact_edges: int | None = None


@dataclass
class Results:
    machine: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def find(
        self, operation: str, who: str, name: str, case: str = SIZE, threads: int = 0
    ) -> Row | None:
        wanted = (operation, who, name, case, threads)
        matches = (
            r for r in self.rows if (r.operation, r.who, r.input, r.case, r.threads) == wanted
        )
        return next(matches, None)
