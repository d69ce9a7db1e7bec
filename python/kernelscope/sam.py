"""Two functions of SAM 2's `sam2.utils.misc`, by its own rules, for (N, 1, H, W) or any batch."""

import sys
from typing import Any

from ._call import call
from ._images import Array

__all__ = ["fill_holes_in_mask_scores", "get_connected_components"]


def get_connected_components(
    mask: Array, *, version: str | None = None, out: Array | None = None
) -> tuple[Array, Array]:
    """8-connected labels, and at each pixel its component's area. `out` takes the labels.

    Both are int32, and 0 on the background. The labels are those of `kernelscope.label`.

    >>> labels, areas = ks.sam.get_connected_components(np.bool_([[[[1, 0, 1, 1]]]]))
    >>> labels.ravel().tolist(), areas.ravel().tolist()
    ([1, 0, 2, 2], [1, 0, 2, 2])
    """
    labels, areas = call("get_connected_components", mask, {}, version, out)
    return labels, areas


def fill_holes_in_mask_scores(
    mask: Array, max_area: int, *, version: str | None = None, out: Array | None = None
) -> Array:
    """Sets to 0.1 each 8-connected component of scores <= 0 with at most `max_area` pixels.

    That includes those at the border. The scores are float32, float16 or bfloat16. A tensor's
    gradient flows through the scores that are unchanged.

    >>> scores = np.float32([[[[2, -1, 2, -1, -1]]]])
    >>> (ks.sam.fill_holes_in_mask_scores(scores, 1) > 0).ravel().tolist()
    [True, True, True, False, False]
    """
    if isinstance(max_area, (int, float)) and not (0 <= max_area < 1 << 32 and max_area % 1 == 0):
        raise ValueError(
            f"max_area is {max_area}; it must be a whole number from 0 to {(1 << 32) - 1}"
        )
    scores: Any = mask
    result: Array = call("fill_holes_in_mask_scores", scores, {"specks": max_area}, version, out)[0]
    torch = sys.modules.get("torch")
    if (
        torch is not None
        and out is None
        and isinstance(scores, torch.Tensor)
        and scores.requires_grad
    ):
        result = torch.where(result == scores, scores, result)
    return result
