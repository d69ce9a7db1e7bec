#include "gpu/runtime/engine.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope {
namespace {

using namespace detail;

template <Memory memory>
void run(const Engine& engine, View<const u8, memory> gray, View<u8, memory> magnitude,
         Stream stream) {
  engine.check_views(region_of(gray), region_of(magnitude));
  engine.run(sobel::Job{plane_of(gray), plane_of(magnitude)}, gray.size(), stream);
}

}  // namespace

Sobel::Sobel(Size max_size, const Options& options)
    : Operator(Operation::sobel, max_size, 0, options) {}

void Sobel::operator()(DeviceView<const u8> gray, DeviceView<u8> magnitude, Stream stream) {
  run(engine(), gray, magnitude, stream);
}

void Sobel::operator()(HostView<const u8> gray, HostView<u8> magnitude) {
  run(engine(), gray, magnitude, nullptr);
}

}  // namespace kernelscope
