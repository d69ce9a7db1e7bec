// The library and its stopwatch as C functions, for bridge.py.
//
// Each returns null, or the message of what went wrong.
#include <algorithm>
#include <exception>
#include <string>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/text.hpp"
#include "gpu/runtime/timing.hpp"
#include "tests/gpu/any_operator.hpp"

using namespace kernelscope;
using namespace kernelscope::detail;
using test::AnyOperator;
using test::RawView;

namespace {

struct Gpu {
  OwnedStream stream = make_stream();
  Stopwatch stopwatch{stream.get()};
};

// Texts outlive the call that returns them, until the next one.
const char* keep(std::string text) {
  static std::string kept;
  kept = std::move(text);
  return kept.c_str();
}

template <class Work>
const char* guarded(Work work) noexcept {
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    return keep(error.what());
  }
}

constexpr MeasureOptions measuring{.repeats = 41, .budget = std::chrono::milliseconds(250)};

}  // namespace

extern "C" {

// A line for each GPU version of the operation: its name, and whether it synchronises.
const char* list_gpu_versions(const char* operation, const char** lines) {
  return guarded([&] {
    std::string text;
    for (const Version* version : versions(find_operation(operation))) {
      if (version->on_gpu()) text += concat(version->name, ' ', version->synchronises, '\n');
    }
    *lines = keep(text);
  });
}

const char* open_gpu(Gpu** gpu, Stream* stream, const char** name) {
  return guarded([&] {
    if (const auto problem = try_use_device(0)) throw Error(problem->message);
    *gpu = new Gpu;
    *stream = (*gpu)->stream.get();
    *name = keep(current_device().name);
  });
}

const char* device_attribute(int attribute, int* value) {
  return guarded([&] {
    check(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), 0), "asking");
  });
}

const char* allocate(std::size_t bytes, void** data) {
  return guarded([&] { check(cudaMalloc(data, bytes), "allocating"); });
}

const char* release(void* data) {
  return guarded([&] { check(cudaFree(data), "releasing"); });
}

const char* copy_view(Gpu* gpu, const RawView* from, const RawView* to, std::size_t row_bytes) {
  return guarded([&] {
    copy_rows(from->data, from->pitch, to->data, to->pitch, row_bytes, from->size.height,
              gpu->stream.get());
    synchronise(gpu->stream.get());
  });
}

const char* measure(Gpu* gpu, void (*enqueue)(), int synchronises, Timing* timing) {
  MeasureOptions options = measuring;
  options.sample.synchronises = synchronises != 0;
  return guarded([&] { *timing = gpu->stopwatch.measure(enqueue, options); });
}

const char* measure_floor(Gpu* gpu, const char* operation, int input_bytes, const Size* size,
                          Timing* timing) {
  return guarded([&] {
    const int bytes = floor_bytes_per_pixel(find_operation(operation), input_bytes);
    *timing = gpu->stopwatch.measure_floor(size->pixels() * bytes, measuring);
  });
}

const char* make_operator(const char* operation, const char* version, const Size* size,
                          int capacity, AnyOperator** made, std::size_t* workspace_bytes) {
  return guarded([&] {
    *made = new AnyOperator(find_version(find_operation(operation), version), *size, capacity);
    *workspace_bytes = (*made)->base().workspace_bytes();
  });
}

const char* destroy_operator(AnyOperator* any) {
  return guarded([&] { delete any; });
}

// With the library's default parameters.
const char* call_operator(AnyOperator* any, const RawView* input, int input_bytes,
                          const RawView* output, Stream stream) {
  return guarded([&] {
    any->call(any->base().version().memory, *input, *output, {.input_bytes = input_bytes}, stream);
  });
}

const char* download_boxes(AnyOperator* any, Stream stream, Box* to, std::size_t* count) {
  return guarded([&] { *count = std::ranges::copy(any->download(stream).boxes, to).out - to; });
}

}  // extern "C"
