// Gray's description and its typed face.
#include <utility>

#include "gpu/engine/engine.hpp"
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

Values values_of(const GrayParams& params) {
  return Values(Operation::gray).set("weights", static_cast<int>(params.weights));
}

bool is_fast(const Values& values) { return values["weights"] == 1; }

}  // namespace

Description description() {
  return {.summary = "Convert pictures to gray",
          .inputs = {Kind::picture},
          .output = Kind::gray,
          .parameters = {{.name = "weights",
                          .help = "Gray's weights",
                          .type = Parameter::Type::choice,
                          .words = {{"opencv", 0}, {"fast", 1}}}}};
}

template <class Pixel>
JobOf<Pixel> JobOf<Pixel>::of(const Call& call) {
  Weights weights = is_fast(call.values) ? Weights{77 * 128, 150 * 128, 29 * 128, 0}
                                         : Weights{9798, 19235, 3735, 16384};
  const Channels channels = call.input.channels;
  if (channels == Channels::bgr || channels == Channels::bgra) {
    std::swap(weights.first, weights.third);
  }
  return {plane_of<const Pixel>(call.input), channel_count(channels), plane_of<Pixel>(call.output),
          weights};
}

template struct JobOf<u8>;
template struct JobOf<u16>;

}  // namespace kernelscope::detail::gray

namespace kernelscope {

Gray::Gray(Size max_size, const Options& options)
    : Operator(Operation::gray, max_size, 0, options) {}

void Gray::operator()(DeviceColorView picture, DeviceView<std::uint8_t> gray,
                      const GrayParams& params, Stream stream) {
  engine().run(picture, gray, detail::gray::values_of(params), stream);
}

void Gray::operator()(HostColorView picture, HostView<std::uint8_t> gray,
                      const GrayParams& params) {
  engine().run(picture, gray, detail::gray::values_of(params), nullptr);
}

void Gray::operator()(const AnyView& picture, const AnyView& gray, const GrayParams& params,
                      Stream stream) {
  engine().run(picture, gray, detail::gray::values_of(params), stream);
}

}  // namespace kernelscope
