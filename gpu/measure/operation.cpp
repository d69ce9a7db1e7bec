// Measure's description and its typed face.
#include "gpu/boxes/reading_ids.hpp"
#include "gpu/measure/job.hpp"
#include "gpu/measure/measures.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::measure {
namespace {

Values values_of(const BoxesParams& params) {
  Values values(Operation::measure);
  return boxes::set_background(values, params.background);
}

// The greatest sum is that of the squares along the longer side, if one object fills the image.
void check_sums_fit(Size size) {
  const auto longer = static_cast<long double>(std::max(size.width, size.height));
  if (longer * longer / 3 * size.pixels() < 0x1p64L) return;
  throw ArgumentError(concat("measure: in an image of ", size, " the sums of squared coordinates ",
                             "could pass 64 bits; measure it in shorter parts"));
}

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
# Those of boxes, then centroid_x, centroid_y, diameter, perimeter, major_axis, minor_axis, angle
measures = np.c_[boxes, np.float64(x / n), np.float64(y / n), np.sqrt(4 * area / np.pi),
                 np.pi / 8 * (sides + corners / np.sqrt(2)), major, minor,
                 np.degrees(np.arctan2(shear, stretch)) / 2]
if intensity is not None:  # and min, max, mean
    least, most = np.full(len(found), 1 << 16), np.zeros(len(found), int)
    np.minimum.at(least, row, intensity[ys, xs])
    np.maximum.at(most, row, intensity[ys, xs])
    measures = np.c_[measures, least, most, np.float64(total(intensity[ys, xs]) / n)]
)";

std::string python(const Values& values, std::string_view input) {
  return concat(describe(Operation::boxes).python(values, input), "objects = ", input, '\n',
                python_measures);
}

}  // namespace

Description description() {
  return {.summary = "Count the objects of a mask or a picture, and measure each",
          .inputs = {Kind::ids, Kind::intensity},
          .output = Kind::table,
          .result = "measures",
          .has_sums = true,
          .parameters = {boxes::background_parameter()},
          .examples = {"nuclei.tif --threshold otsu --pixel-size 0.65um",
                       "masks/ --photos images/ -o measures.csv --min-area 30",
                       "coins.png --from threshold --adaptive 101 --offset -15 --morph close "
                       "--morph-size 5 --holes all --specks 200"},
          .order = 80,
          .python = python};
}

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  check_sums_fit(call.input.size);
  run({boxes::job_of(call), boxes::integers_of(call.second), call.rows.sums}, context);
}

}  // namespace kernelscope::detail::measure

namespace kernelscope {

Measures measures_of(const Box& box, const Sums& sums) {
  return detail::measure::derive_measures(box, sums);
}

Measure::Measure(Size max_size, std::uint32_t capacity, const Options& options)
    : Operator(Operation::measure, max_size, capacity, options) {}

void Measure::operator()(DeviceIdView ids, DeviceIdView intensity, const BoxesParams& params,
                         Stream stream) {
  engine().run(ids, {}, detail::measure::values_of(params), stream, intensity);
}

void Measure::operator()(HostIdView ids, HostIdView intensity, const BoxesParams& params) {
  engine().run(ids, {}, detail::measure::values_of(params), nullptr, intensity);
}

const Box* Measure::boxes() const { return engine().rows().boxes; }
const Sums* Measure::sums() const { return engine().rows().sums; }
const std::uint32_t* Measure::count() const { return engine().rows().count; }

std::vector<Measures> Measure::download(Stream stream) const {
  const Findings found = engine().download(stream);
  std::vector<Measures> all(found.boxes.size());
  std::ranges::transform(found.boxes, found.sums, all.begin(), measures_of);
  return all;
}

}  // namespace kernelscope
