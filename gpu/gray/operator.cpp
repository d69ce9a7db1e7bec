#include <utility>

#include "gpu/gray/job.hpp"
#include "gpu/runtime/engine.hpp"

namespace kernelscope {
namespace {

using namespace detail;

gray::Weights weights_for(GrayWeights choice, Channels channels) {
  gray::Weights weights = choice == GrayWeights::fast
                              ? gray::Weights{77 * 128, 150 * 128, 29 * 128, 0}
                              : gray::Weights{9798, 19235, 3735, 16384};
  if (channels == Channels::bgr || channels == Channels::bgra) {
    std::swap(weights.first, weights.third);
  }
  return weights;
}

template <Memory memory>
void run(const Engine& engine, ColorView<memory> picture, View<u8, memory> output,
         const GrayParams& params, Stream stream) {
  const int channels = bytes_per_pixel(picture.channels);
  engine.check_views({picture.data, picture.size(), picture.pitch, channels, 1, memory},
                     region_of(output));
  engine.run(gray::Job{{picture.data, picture.width, picture.height, picture.pitch},
                       channels,
                       plane_of(output),
                       weights_for(params.weights, picture.channels)},
             picture.size(), stream);
}

}  // namespace

Gray::Gray(Size max_size, const Options& options)
    : Operator(Operation::gray, max_size, 0, options) {}

void Gray::operator()(DeviceColorView picture, DeviceView<u8> gray, const GrayParams& params,
                      Stream stream) {
  run(engine(), picture, gray, params, stream);
}

void Gray::operator()(HostColorView picture, HostView<u8> gray, const GrayParams& params) {
  run(engine(), picture, gray, params, nullptr);
}

}  // namespace kernelscope
