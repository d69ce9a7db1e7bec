// Measure's description and its typed face.
#include "gpu/engine/engine.hpp"
#include "gpu/measure/job.hpp"
#include "gpu/measure/measures.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/tables/reading_ids.hpp"

namespace kernelscope::detail::measure {
namespace {

Values values_of(const BoxesParams& params) {
  Values values(Operation::measure);
  return tables::set_background(values, params.background);
}

// The greatest sum is that of the squares along the longer side, if one object fills the image.
void check_sums_fit(Size size) {
  const auto longer = static_cast<long double>(std::max(size.width, size.height));
  if (longer * longer / 3 * size.pixels() < 0x1p64L) return;
  throw ArgumentError(concat("measure: in an image of ", size, " the sums of squared coordinates ",
                             "could pass 64 bits; measure it in shorter parts"));
}

}  // namespace

Description description() {
  return {.summary = "Count the objects of a mask or a picture, and measure each",
          .inputs = {Kind::ids, Kind::intensity},
          .output = Kind::table,
          .has_sums = true,
          .parameters = {tables::background_parameter()}};
}

Job Job::of(const Call& call) {
  check_sums_fit(call.input.size);
  return {tables::job_of(call), tables::integers_of(call.second), call.rows.sums};
}

}  // namespace kernelscope::detail::measure

namespace kernelscope {

Measures measures_of(const Box& box, const Sums& sums) {
  return detail::measure::derive_measures(box, sums);
}

std::vector<Measures> Findings::measures() const {
  std::vector<Measures> all(sums.size());
  for (std::size_t row = 0; row < all.size(); ++row) {
    all[row] = measures_of(boxes[row], sums[row]);
    if (!intensities.empty()) detail::measure::set_intensity(all[row], intensities[row]);
  }
  return all;
}

Measure::Measure(Size max_size, std::uint32_t capacity, const Options& options)
    : Operator(Operation::measure, max_size, capacity, options) {}

void Measure::operator()(DeviceIdView ids, DeviceIdView intensity, const BoxesParams& params,
                         Stream stream) {
  run(ids, intensity, params, stream);
}

void Measure::operator()(HostIdView ids, HostIdView intensity, const BoxesParams& params) {
  run(ids, intensity, params, nullptr);
}

void Measure::run(const AnyView& ids, const AnyView& intensity, const BoxesParams& params,
                  Stream stream) {
  engine().run(ids, {}, detail::measure::values_of(params), stream, intensity);
}

const Box* Measure::boxes() const { return engine().rows().boxes; }
const Sums* Measure::sums() const { return engine().rows().sums; }
const std::uint32_t* Measure::count() const { return engine().rows().count; }

std::vector<Measures> Measure::download(Stream stream) const {
  return engine().download(stream).measures();
}

}  // namespace kernelscope
