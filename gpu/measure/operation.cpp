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

void dispatch(Rung<Job>::Run run, const Call& call, const Context& context) {
  check_sums_fit(call.input.size);
  run({tables::job_of(call), tables::integers_of(call.second), call.rows.sums}, context);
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
