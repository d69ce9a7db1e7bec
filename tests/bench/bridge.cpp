// The library and its stopwatch as C functions, for bridge.py.
//
// Each returns null, or the message of what went wrong.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <exception>
#include <sstream>
#include <string>

#include "gpu/chain/steps.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/any_operator.hpp"
#include "kernelscope/device.hpp"
#include "kernelscope/resources.hpp"
#include "kernelscope/stopwatch.hpp"

using namespace kernelscope;
using detail::concat;

namespace {

struct RawView {
  void* data;
  Size size;
  std::size_t pitch;

  // `type` gives the samples and the channels.
  [[nodiscard]] AnyView as(AnyView type, Memory memory) const {
    type.data = data;
    type.size = size;
    type.pitch = pitch;
    type.memory = memory;
    return type;
  }
};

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

// As in "gray, blur size=3, threshold level=otsu".
std::vector<Values> steps_in(const std::string& text) {
  std::vector<Values> steps;
  std::istringstream all(text);
  for (std::string step, name, value; std::getline(all, step, ',');) {
    std::istringstream words(step);
    words >> name;
    Values& values = steps.emplace_back(find_operation(name));
    while (std::getline(words >> std::ws, name, '=') && words >> value) {
      std::isdigit(value.front()) != 0 ? values.set(name, std::stod(value))
                                       : values.set(name, value);
    }
  }
  return steps;
}

struct Work {
  Work(const std::vector<Values>& values, Size size, std::uint32_t capacity, const Options& options)
      : reads_picture(values.front().input() == Kind::picture),
        steps(values, size, capacity, options) {}

  bool reads_picture;
  detail::Steps steps;
};

constexpr Method measuring{.repeats = 41, .budget = std::chrono::milliseconds(250)};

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
    check_cuda(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), 0), "asking");
  });
}

const char* allocate(std::size_t bytes, void** data) {
  return guarded([&] { check_cuda(cudaMalloc(data, bytes), "allocating"); });
}

const char* release(void* data) {
  return guarded([&] { check_cuda(cudaFree(data), "releasing"); });
}

const char* copy_view(Gpu* gpu, const RawView* from, const RawView* to, std::size_t row_bytes) {
  return guarded([&] {
    check_cuda(cudaMemcpy2DAsync(to->data, to->pitch, from->data, from->pitch, row_bytes,
                                 from->size.height, cudaMemcpyDefault, gpu->stream.get()),
               "copying");
    synchronise(gpu->stream.get());
  });
}

const char* measure(Gpu* gpu, void (*enqueue)(), int synchronises, Timing* timing) {
  Method options = measuring;
  options.synchronises = synchronises != 0;
  return guarded([&] {
    *timing =
        gpu->stopwatch.measure(Memory::device, [&](LaunchObserver*) { enqueue(); }, options).timing;
  });
}

const char* measure_floor(Gpu* gpu, const char* operation, int input_bytes, const Size* size,
                          Timing* timing) {
  return guarded([&] {
    const std::size_t bytes =
        input_bytes + describe(find_operation(operation)).output_shape({1, 1}).row_bytes();
    *timing = gpu->stopwatch.measure_floor(size->pixels() * bytes, measuring);
  });
}

const char* make_work(const char* steps, const char* version, const Size* size, int capacity,
                      Work** made, std::size_t* workspace_bytes) {
  return guarded([&] {
    *made = new Work(steps_in(steps), *size, capacity, {.version = version});
    *workspace_bytes = (*made)->steps.last().workspace_bytes();
  });
}

const char* destroy_work(Work* work) {
  return guarded([&] { delete work; });
}

const char* run_work(Work* work, const RawView* input, int input_bytes, const RawView* output,
                     Stream stream) {
  return guarded([&] {
    AnyView type;
    if (!work->reads_picture) {
      type.sample = integer_sample(input_bytes);
    } else if (input_bytes > 1) {
      type.channels = input_bytes == 3 ? Channels::rgb : Channels::rgba;
    }
    const Version& last = work->steps.last().version();
    work->steps.run(input->as(type, last.memory),
                    output->as(describe(last.operation).output_shape({}), last.memory), stream);
  });
}

// With nowhere to put them, it only counts them.
const char* download_boxes(Work* work, Stream stream, Box* to, std::size_t* count) {
  return guarded([&] {
    const std::vector<Box> boxes = work->steps.last().download(stream).boxes;
    if (to != nullptr) std::ranges::copy(boxes, to);
    *count = boxes.size();
  });
}

}  // extern "C"
