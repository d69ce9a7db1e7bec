// Watershed's description and its typed face.
#include "gpu/engine/engine.hpp"
#include "gpu/nearest/squares.hpp"
#include "gpu/watershed/job.hpp"
#include "kernelscope/watershed.hpp"

namespace kernelscope::detail::watershed {
namespace {

Values values_of(const WatershedParams& params) {
  return Values(Operation::watershed).set("tolerance", params.tolerance);
}

}  // namespace

Description description() {
  return {.summary = "Number the objects of a mask, and part those that touch",
          .inputs = {Kind::mask},
          .output = Kind::ids,
          .parameters =
              {{.name = "tolerance",
                .help = "Part two objects only if both are this many pixels deeper than their neck",
                .initial = 1}},
          .figures = {"count"},
          .most_side = nearest::most_side};
}

Job Job::of(const Call& call) {
  return {plane_of<const u8>(call.input), plane_of<u32>(call.output), call.values["tolerance"],
          call.figures};
}

}  // namespace kernelscope::detail::watershed

namespace kernelscope {

Watershed::Watershed(Size max_size, const Options& options)
    : Operator(Operation::watershed, max_size, 0, options) {}

void Watershed::operator()(DeviceView<const std::uint8_t> mask, DeviceView<std::uint32_t> labels,
                           const WatershedParams& params, Stream stream) {
  engine().run(mask, labels, detail::watershed::values_of(params), stream);
}

void Watershed::operator()(HostView<const std::uint8_t> mask, HostView<std::uint32_t> labels,
                           const WatershedParams& params) {
  engine().run(mask, labels, detail::watershed::values_of(params), nullptr);
}

const std::uint32_t* Watershed::counts() const { return engine().figures(); }

std::vector<std::uint32_t> Watershed::download(Stream stream) const {
  return engine().download(stream).figures;
}

}  // namespace kernelscope
