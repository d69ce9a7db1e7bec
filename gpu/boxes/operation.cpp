// Boxes's description and its typed face.
#include "gpu/boxes/job.hpp"
#include "gpu/engine/engine.hpp"
#include "gpu/tables/reading_ids.hpp"

namespace kernelscope::detail::boxes {
namespace {

Values values_of(const BoxesParams& params) {
  Values values(Operation::boxes);
  return tables::set_background(values, params.background);
}

}  // namespace

Description description() {
  return {.summary = "Find a box for each id of a mask, or for each component of a picture",
          .inputs = {Kind::ids},
          .output = Kind::table,
          .parameters = {tables::background_parameter()}};
}

Job Job::of(const Call& call) { return {tables::job_of(call)}; }

}  // namespace kernelscope::detail::boxes

namespace kernelscope {

Boxes::Boxes(Size max_size, std::uint32_t capacity, const Options& options)
    : Operator(Operation::boxes, max_size, capacity, options) {}

void Boxes::operator()(DeviceIdView ids, const BoxesParams& params, Stream stream) {
  engine().run(ids, {}, detail::boxes::values_of(params), stream);
}

void Boxes::operator()(HostIdView ids, const BoxesParams& params) {
  engine().run(ids, {}, detail::boxes::values_of(params), nullptr);
}

std::uint32_t Boxes::capacity() const { return engine().rows().capacity; }
const Box* Boxes::boxes() const { return engine().rows().boxes; }
const std::uint32_t* Boxes::count() const { return engine().rows().count; }
std::vector<Box> Boxes::download(Stream stream) const { return engine().download(stream).boxes; }

}  // namespace kernelscope
