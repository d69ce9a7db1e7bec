// How the program presents watershed.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::watershed {
namespace {

// No library has this watershed, so the script spells it out.
std::string python(const Values& values, std::string_view input) {
  return concat("depths = scipy.ndimage.distance_transform_edt(", input, ")\n",
                "depths[:] = 1 if np.all(", input, ") else depths\n", R"(depths = np.pad(depths, 1)
width, flat = depths.shape[1], depths.ravel()
order = np.argsort(-flat, kind="stable")[: np.count_nonzero(flat)].tolist()
ranks, parents = {}, []
def root_of(rank):
    while parents[rank] != rank:
        parents[rank] = rank = parents[parents[rank]]
    return rank
for rank, pixel in enumerate(order):
    around = (pixel + j * width + i for j in (-1, 0, 1) for i in (-1, 0, 1))
    higher = sorted(ranks[each] for each in around if each in ranks)
    ranks[pixel] = rank
    parents.append(higher[0] if higher else rank)
    for other in higher:
        high, low = sorted((root_of(rank), root_of(other)))
        if flat[order[low]] - flat[pixel] <= )",
                values["tolerance"], R"(:
            parents[low] = high
labels, numbers = np.zeros(depths.shape, np.int32), {}
for pixel in sorted(order):
    labels.flat[pixel] = numbers.setdefault(root_of(ranks[pixel]), len(numbers) + 1)
labels = labels[1:-1, 1:-1]
)");
}

}  // namespace

// In views.cu.
Inspector inspector();

Presentation presentation(const Description& described) {
  return {
      .purpose = "Numbers the objects in label's place, and parts those that touch.",
      .result = "labels",
      .controls =
          {{described.parameter("tolerance"),
            {.option = "--tolerance", .label = "Tolerance", .role = Role::cuts, .slider_end = 10}}},
      .examples = {"mask.png -o labels.png",
                   "nuclei.tif -o labels.tif --blur 5 --threshold otsu --holes all --tolerance 2"},
      .order = 70,
      .python = python,
      .inspector = inspector()};
}

}  // namespace kernelscope::detail::watershed
