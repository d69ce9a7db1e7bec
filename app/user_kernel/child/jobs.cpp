#include "app/user_kernel/child/jobs.hpp"

#include <algorithm>

#include "gpu/presentation/presentation.hpp"

namespace kernelscope::user_kernel {
namespace {

template <class Pixel>
ks::Image<Pixel> image_for(Use use, const RunRequest& request, const Buffers& buffers) {
  const int place = buffers.place_of(*buffer_for(request.plan, use));
  const Size size = request.inputs.input.size;
  return {reinterpret_cast<Pixel*>(buffers.address(place)), size.width, size.height,
          buffers.region(place).pitch};
}

}  // namespace

Job job_of(const RunRequest& request, const Buffers& buffers, ks::internal::Table table) {
  const AnyView& shape = request.inputs.input;
  const Values& values = request.values;
  const Operation operation = values.operation();
  const auto input = image_for<const ks::u8>(Use::input, request, buffers);
  if (operation == Operation::boxes) {
    const int value_bits = 8 * shape.pixel_bytes() - (is_signed(shape.sample) ? 1 : 0);
    return ks::Boxes{input,
                     shape.pixel_bytes(),
                     ~0U >> (32 - value_bits),
                     static_cast<ks::u32>(std::max(values["background"], 0.0)),
                     values["background"] >= 0,
                     table};
  }
  const auto output = image_for<ks::u8>(Use::output, request, buffers);
  if (operation == Operation::gray) {
    return ks::Gray{input, output, shape.pixel_bytes(),
                    shape.channels == Channels::bgr || shape.channels == Channels::bgra,
                    values["weights"] != 0};
  }
  if (operation == Operation::sobel) return ks::Sobel{input, output};
  const std::vector<int> constants = presentation_of(operation).constants(values);
  if (operation == Operation::blur) {
    ks::Blur job{input, output, static_cast<int>(constants.size() / 2), {}};
    std::ranges::copy(constants, job.taps);
    return job;
  }
  return ks::Canny{input,
                   output,
                   image_for<ks::u32>(Use::scratch, request, buffers),
                   constants[0],
                   constants[1],
                   constants[2] != 0,
                   0,
                   image_for<ks::u32>(Use::flag, request, buffers).data};
}

}  // namespace kernelscope::user_kernel
