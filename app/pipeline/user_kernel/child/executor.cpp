#include "app/pipeline/user_kernel/child/executor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/user_kernel/child/time_limit.hpp"
#include "gpu/blur/job.hpp"
#include "gpu/canny/job.hpp"
#include "gpu/runtime/check.hpp"

namespace kernelscope::user_kernel {
namespace {

using detail::Buffer;
using detail::check;

// Fills the output beforehand, so that a pixel that the kernel skips shows as wrong.
constexpr int poison = 0xa5;

void resize(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() == bytes) return;
  buffer = {};
  buffer = {detail::Allocation::device, bytes};
}

template <class Pixel>
ks::Image<Pixel> image_at(std::byte* data, Size size, std::size_t pitch) {
  return {reinterpret_cast<Pixel*>(data), size.width, size.height, pitch};
}

// Says what to change, which CUDA's "invalid argument" at the launch would not.
void fit_to_gpu(const detail::Launch& launch) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, launch.kernel), "loading the kernel");
  const dim3 block = launch.grid.threads;
  if (static_cast<int>(block.x * block.y) > attributes.maxThreadsPerBlock) {
    throw KernelError(fmt::format(
        "a block of {}x{} is too large: its registers or __launch_bounds__ allow {} threads",
        block.x, block.y, attributes.maxThreadsPerBlock));
  }
  const std::size_t wanted = launch.grid.shared_bytes;
  if (wanted <= static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) return;
  if (wanted > 1U << 30 ||
      cudaFuncSetAttribute(launch.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           static_cast<int>(wanted)) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    throw KernelError(
        fmt::format("a block of {}x{} needs {} bytes of shared memory, more than this GPU has",
                    block.x, block.y, wanted + attributes.sharedSizeBytes));
  }
}

}  // namespace

Executor::Executor() : stream_(detail::make_stream()), stopwatch_(stream_.get()) {
  context_.stream = stream_.get();
  resize(again_, sizeof(ks::u32));
}

void Executor::load(std::string code, const std::string& symbol) {
  if (!module_ || module_->code() != code) module_.emplace(std::move(code), symbol);
}

Executor::Result Executor::run(const RunRequest& request, std::byte* shared) {
  request_ = request;
  prepare(shared);
  Result result;
  result.report.facts = detail::kernel_facts(launch_description());

  double first_us = 0;
  if (request.operation == Operation::boxes) {
    std::optional<std::vector<Box>> boxes;
    for (std::uint32_t size = 1024; !boxes; size *= 4) {
      if (size > 1U << 30 || size / 16 > request.layout.size.pixels() + 1024) {
        throw KernelError("it asked for the bounds of more ids than the mask has pixels");
      }
      table_.emplace(size, stream_.get());
      first_us = run_once();
      boxes = table_->download();
    }
    result.boxes = std::move(*boxes);
  } else {
    first_us = run_once();
    download_pixels(shared + request.layout.input_bytes());
  }
  result.report.launches = launches_;
  result.report.timing = detail::summarise({first_us});

  if (std::optional<detail::MeasureOptions> options = request.call.measure) {
    options->sample.synchronises = request.operation == Operation::canny;
    set_time_limit(options->budget + 2 * request.time_limit);
    result.report.timing = stopwatch_.measure([this] { enqueue(); }, *options);
  }
  return result;
}

void Executor::prepare(const std::byte* shared) {
  fit_to_gpu(launch_description());
  const Layout& layout = request_.layout;
  resize(input_, layout.input_bytes());
  resize(guarded_output_, layout.guarded_bytes());
  resize(scratch_, request_.operation == Operation::canny
                       ? sizeof(ks::u32) * layout.output_pitch() * layout.size.height
                       : 0);
  check(cudaMemcpyAsync(input_.data(), shared, input_.size(), cudaMemcpyDefault, stream_.get()),
        "uploading the image");
  check(cudaMemsetAsync(guarded_output_.data(), poison, guarded_output_.size(), stream_.get()),
        "filling the output");
  context_.clear(again_.data(), again_.size());
  detail::synchronise(stream_.get());
}

double Executor::run_once() {
  set_time_limit(request_.time_limit);
  const double time_us = stopwatch_.sample(
      [this] { enqueue(); },
      {.cold_cache = false, .synchronises = request_.operation == Operation::canny});
  set_time_limit(generous_limit);
  return time_us;
}

detail::Launch Executor::launch_description() const {
  return {.stage = "the kernel", .kernel = module_->kernel(), .grid = request_.grid};
}

template <class Job>
void Executor::launch(Job job) {
  void* argument = &job;
  context_.enqueue(launch_description(), &argument);
  ++launches_;
}

void Executor::enqueue() {
  const Layout& layout = request_.layout;
  const Call& call = request_.call;
  const std::size_t pitch = layout.output_pitch();
  const auto input = image_at<const ks::u8>(input_.data(), layout.size, layout.input_pitch());
  const auto output = image_at<ks::u8>(guarded_output_.data() + pitch, layout.size, pitch);
  launches_ = 0;

  if (request_.operation == Operation::gray) {
    launch(ks::Gray{input, output, layout.pixel_bytes,
                    request_.channels == Channels::bgr || request_.channels == Channels::bgra,
                    call.gray.weights == GrayWeights::fast});
  } else if (request_.operation == Operation::blur) {
    const detail::blur::Taps taps = detail::blur::gaussian_taps(call.blur);
    ks::Blur job{input, output, taps.radius, {}};
    std::copy_n(taps.weights, 2 * taps.radius + 1, job.taps);
    launch(job);
  } else if (request_.operation == Operation::sobel) {
    launch(ks::Sobel{input, output});
  } else if (request_.operation == Operation::canny) {
    const detail::canny::Thresholds thresholds = detail::canny::thresholds_of(call.canny);
    const auto scratch = image_at<ks::u32>(scratch_.data(), layout.size, sizeof(ks::u32) * pitch);
    do {
      launch(ks::Canny{input, output, scratch, thresholds.low, thresholds.high, thresholds.l2,
                       launches_, again_.as<ks::u32>()});
    } while (context_.take_flag(again_.as<ks::u32>()));
  } else {
    const int value_bits = 8 * layout.pixel_bytes - (request_.is_signed ? 1 : 0);
    table_->enqueue_clear();
    launch(ks::Boxes{input, layout.pixel_bytes, ~0U >> (32 - value_bits),
                     call.boxes.background.value_or(0), call.boxes.background.has_value(),
                     table_->view()});
  }
}

void Executor::download_pixels(std::byte* to) const {
  const std::size_t bytes = guarded_output_.size();
  check(cudaMemcpyAsync(to, guarded_output_.data(), bytes, cudaMemcpyDefault, stream_.get()),
        "downloading the result");
  detail::synchronise(stream_.get());

  const std::size_t pitch = request_.layout.output_pitch();
  const auto check_guard = [&](const std::byte* row, std::string_view where) {
    if (std::any_of(row, row + pitch, [](std::byte value) { return value != std::byte{poison}; })) {
      throw KernelError(fmt::format("it wrote {}; check x and y against the image's size", where));
    }
  };
  check_guard(to, "above the first row");
  check_guard(to + bytes - pitch, "below the last row");
}

}  // namespace kernelscope::user_kernel
