// Morph's description and its typed face.
#include <cmath>

#include "gpu/engine/engine.hpp"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

Values values_of(const MorphParams& params) {
  return Values(Operation::morph)
      .set("action", static_cast<int>(params.action))
      .set("size", params.size)
      .set("shape", static_cast<int>(params.shape));
}

bool is_disc(const Values& values) { return values["shape"] == static_cast<int>(MorphShape::disc); }

}  // namespace

Description description() {
  constexpr MorphParams usual;
  return {.summary = "Erode, dilate, open or close pictures in gray, or their masks",
          .inputs = {Kind::gray},
          .output = Kind::gray,
          .keeps_kind = true,
          .parameters = {{.name = "action",
                          .help = "Open removes specks, and close fills gaps",
                          .type = Parameter::Type::choice,
                          .initial = static_cast<int>(usual.action),
                          .words = {{"erode", 0}, {"dilate", 1}, {"open", 2}, {"close", 3}}},
                         {.name = "size",
                          .help = "The element's width and height",
                          .type = Parameter::Type::odd,
                          .initial = usual.size,
                          .least = 1,
                          .most = 2 * max_radius + 1},
                         {.name = "shape",
                          .help = "The element's shape",
                          .type = Parameter::Type::choice,
                          .words = {{"square", 0}, {"disc", 1}}}}};
}

template <class Pixel>
JobOf<Pixel> JobOf<Pixel>::of(const Call& call) {
  const int radius = call.integer("size") / 2;
  Element element{.radius = radius, .reach = {}};
  for (int dy = 0; dy <= radius; ++dy) {
    element.reach[dy] = is_disc(call.values)
                            ? static_cast<int>(std::lround(std::sqrt(radius * radius - dy * dy)))
                            : radius;
  }
  return {plane_of<const Pixel>(call.input), plane_of<Pixel>(call.output), element,
          static_cast<MorphAction>(call.integer("action"))};
}

template struct JobOf<u8>;
template struct JobOf<u16>;

}  // namespace kernelscope::detail::morph

namespace kernelscope {

Morph::Morph(Size max_size, const Options& options)
    : Operator(Operation::morph, max_size, 0, options) {}

void Morph::operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> morphed,
                       const MorphParams& params, Stream stream) {
  engine().run(gray, morphed, detail::morph::values_of(params), stream);
}

void Morph::operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> morphed,
                       const MorphParams& params) {
  engine().run(gray, morphed, detail::morph::values_of(params), nullptr);
}

void Morph::operator()(const AnyView& gray, const AnyView& morphed, const MorphParams& params,
                       Stream stream) {
  engine().run(gray, morphed, detail::morph::values_of(params), stream);
}

}  // namespace kernelscope
