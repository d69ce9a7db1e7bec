#include <cmath>

#include "gpu/blur/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using namespace detail;

template <Memory memory>
void run(const Engine& engine, View<const u8, memory> gray, View<u8, memory> blurred,
         const BlurParams& params, Stream stream) {
  validate(params);
  engine.check_views(region_of(gray), region_of(blurred));
  engine.run(blur::Job{plane_of(gray), plane_of(blurred), blur::gaussian_taps(params)}, gray.size(),
             stream);
}

}  // namespace

void validate(const BlurParams& params) {
  constexpr int max_size = 2 * blur::max_radius + 1;
  if (params.size < 1 || params.size > max_size || params.size % 2 == 0) {
    throw ArgumentError(
        concat("the blur size is ", params.size, "; it must be odd, from 1 to ", max_size));
  }
  if (!std::isfinite(params.sigma) || params.sigma < 0) {
    throw ArgumentError(concat("sigma is ", params.sigma,
                               "; it must be a positive number, or 0 to derive it from the size"));
  }
}

Blur::Blur(Size max_size, const Options& options)
    : Operator(Operation::blur, max_size, 0, options) {}

void Blur::operator()(DeviceView<const u8> gray, DeviceView<u8> blurred, const BlurParams& params,
                      Stream stream) {
  run(engine(), gray, blurred, params, stream);
}

void Blur::operator()(HostView<const u8> gray, HostView<u8> blurred, const BlurParams& params) {
  run(engine(), gray, blurred, params, nullptr);
}

}  // namespace kernelscope
