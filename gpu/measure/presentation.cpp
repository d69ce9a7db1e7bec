// How the program presents measure.
#include "gpu/presentation/shared.hpp"

namespace kernelscope::detail::measure {
namespace {

// The moments are Python's integers, which cannot overflow.
constexpr std::string_view python_measures = R"(
def total(values):
    sums = np.zeros(len(found), np.uint64)
    np.add.at(sums, row, values.astype(np.uint64))
    return sums.astype(object)

def outline(steps):
    padded = np.pad(np.int64(objects), 1, constant_values=-1)
    return np.float64(total(sum(padded[ys + 1 + j, xs + 1 + i] != found[row] for i, j in steps)))

n, x, y = area.astype(object), total(xs), total(ys)
xx, yy, xy = n * total(xs * xs) - x * x, n * total(ys * ys) - y * y, n * total(xs * ys) - x * y
both, stretch, shear = (np.array(v, float) for v in (xx + yy, xx - yy, 2 * xy))
major, minor = (4 * np.sqrt(np.maximum(both + s * np.hypot(stretch, shear), 0) / 2) / area for s in (1, -1))
sides, corners = outline([(-1, 0), (1, 0), (0, -1), (0, 1)]), outline([(-1, -1), (1, -1), (-1, 1), (1, 1)])
perimeter = np.pi / 8 * (sides + corners / np.sqrt(2))
# Those of boxes, then centroid_x, centroid_y, diameter, perimeter, major_axis, minor_axis, angle,
# circularity
measures = np.c_[boxes, np.float64(x / n), np.float64(y / n), np.sqrt(4 * area / np.pi),
                 perimeter, major, minor, np.degrees(np.arctan2(shear, stretch)) / 2,
                 4 * np.pi * area / perimeter**2]
if intensity is not None:  # and min, max, mean, sum, std, which leave NaN out
    values = np.float64(intensity[ys, xs])
    known = ~np.isnan(values)
    least, most = np.full((2, len(found)), np.nan)
    np.fmin.at(least, row, values)
    np.fmax.at(most, row, values)
    count, sums = (np.bincount(row[known], v[known], len(found)) for v in (known, values))
    squares = np.bincount(row[known], (values - (sums / count)[row])[known] ** 2, len(found))
    measures = np.c_[measures, least, most, sums / count, sums, np.sqrt(squares / count)]
)";

std::string python(const Values& values, std::string_view input) {
  return concat(presentation_of(Operation::boxes).python(values, input), "objects = ", input, '\n',
                python_measures);
}

}  // namespace

Presentation presentation(const Description& described) {
  return {.purpose = "Makes a table of each object's size, shape and brightness.",
          .result = "measures",
          .controls = {background_control(described)},
          .examples = {"nuclei.tif --threshold otsu --pixel-size 0.65um",
                       "masks/ --photos images/ -o measures.csv --min-area 30",
                       "coins.png --from threshold --adaptive 101 --offset -15 --morph close "
                       "--morph-size 5 --holes all --specks 200"},
          .order = 80,
          .python = python};
}

}  // namespace kernelscope::detail::measure
