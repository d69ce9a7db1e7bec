#include "app/pipeline/user_kernel/child/executor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/pipeline/user_kernel/child/time_limit.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::user_kernel {
namespace {

// Fills the output beforehand, so that a pixel that the kernel skips shows as wrong.
constexpr int poison = 0xa5;

void resize(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() == bytes) return;
  buffer = {};
  buffer = {Allocation::device, bytes};
}

template <class Pixel>
ks::Image<Pixel> image_at(std::byte* data, Size size, std::size_t pitch) {
  return {reinterpret_cast<Pixel*>(data), size.width, size.height, pitch};
}

}  // namespace

Executor::Executor() : stream_(make_stream()), stopwatch_(stream_.get()) {
  resize(again_, sizeof(ks::u32));
}

void Executor::load(std::string code, const std::string& symbol) {
  if (module_ && module_->code() == code) return;
  recorder_.reset();
  module_.emplace(std::move(code), symbol);
}

Executor::Result Executor::run(const RunRequest& request, std::byte* shared,
                               const std::optional<Tracing>& tracing) {
  request_ = request;
  observer_ = nullptr;
  prepare(shared);
  Result result;
  Measurement measured;
  if (operation() == Operation::boxes) {
    std::optional<std::vector<Box>> boxes;
    for (std::uint32_t size = 1024; !boxes; size *= 4) {
      if (size > 1U << 30 || size / 16 > request.layout.size.pixels() + 1024) {
        throw KernelError("it asked for the bounds of more ids than the mask has pixels");
      }
      table_.emplace(size, stream_.get());
      measured = run_once();
      boxes = table_->download();
    }
    if (tracing) {
      result.recording = record(*tracing);
      boxes = table_->download();
    }
    result.boxes = std::move(boxes).value_or(std::vector<Box>());
  } else {
    measured = run_once();
    if (tracing) result.recording = record(*tracing);
    download_pixels(shared + request.layout.input_bytes());
  }
  if (const std::optional<Method>& method = request.call.method) {
    set_time_limit(method->budget + 2 * request.time_limit);
    measured = measure(*method);
  }
  result.report = {measured.timing, launches_, module_->facts(request_.grid)};
  return result;
}

void Executor::prepare(const std::byte* shared) {
  if (const std::string why = module_->fit(request_.grid); !why.empty()) throw DoesNotFit(why);
  const Layout& layout = request_.layout;
  resize(input_, layout.input_bytes());
  resize(guarded_output_, layout.guarded_bytes());
  resize(scratch_, operation() == Operation::canny
                       ? sizeof(ks::u32) * layout.output_pitch() * layout.size.height
                       : 0);
  check_cuda(
      cudaMemcpyAsync(input_.data(), shared, input_.size(), cudaMemcpyDefault, stream_.get()),
      "uploading the image");
  fill_output();
  check_cuda(cudaMemsetAsync(again_.data(), 0, again_.size(), stream_.get()), "clearing a flag");
  synchronise(stream_.get());
}

void Executor::fill_output() const {
  check_cuda(cudaMemsetAsync(guarded_output_.data(), poison, guarded_output_.size(), stream_.get()),
             "filling the output");
}

std::vector<trace::Surface> Executor::surfaces() const {
  const Layout& layout = request_.layout;
  std::vector<trace::Surface> all;
  const auto add = [&](trace::Role role, std::byte* data, std::size_t pitch, Sample sample) {
    AnyView view(layout.size, sample);
    view.data = data;
    view.pitch = pitch;
    if (role == trace::Role::input) view.channels = request_.channels;
    all.push_back({role, view});
  };
  const std::size_t pitch = layout.output_pitch();
  add(trace::Role::input, input_.data(), layout.input_pitch(), request_.sample);
  add(trace::Role::output, guarded_output_.data() + pitch, pitch, Sample::u8);
  if (scratch_.size() > 0)
    add(trace::Role::scratch, scratch_.data(), sizeof(ks::u32) * pitch, Sample::u32);
  return all;
}

trace::Recording Executor::record(const Tracing& tracing) {
  if (!recorder_)
    recorder_.emplace(stream_.get(), [code = tracing.code](const void*) { return code; });
  const auto run = [this](LaunchObserver* observer) {
    observer_ = observer;
    fill_output();
    enqueue();
    observer_ = nullptr;
  };
  return recorder_->record(run, surfaces(), tracing.pixel);
}

Measurement Executor::run_once() {
  set_time_limit(request_.time_limit);
  Measurement measured = measure(plain_run);
  set_time_limit(generous_limit);
  return measured;
}

Measurement Executor::measure(Method method) {
  method.synchronises |= operation() == Operation::canny;
  method.with_kernels = false;  // there is only the one
  return stopwatch_.measure(
      Memory::device, [this](LaunchObserver* /*observer*/) { enqueue(); }, method);
}

template <class Job>
void Executor::launch(Job job) {
  void* argument = &job;
  if (observer_ == nullptr ||
      !observer_->replace({stage_name, nullptr, request_.grid}, &argument, stream_.get())) {
    module_->launch(request_.grid, &argument, stream_.get());
  }
  ++launches_;
}

bool Executor::asks_again() {
  ks::u32 again = 0;
  check_cuda(cudaMemcpyAsync(&again, again_.data(), sizeof again, cudaMemcpyDefault, stream_.get()),
             "reading a flag");
  synchronise(stream_.get());
  if (again != 0)
    check_cuda(cudaMemsetAsync(again_.data(), 0, sizeof again, stream_.get()), "clearing a flag");
  return again != 0;
}

// Format 1 has a job of its own for each of its five operations.
void Executor::enqueue() {
  const Layout& layout = request_.layout;
  const Values& values = request_.call.values;
  const auto derive = describe(operation()).constants;
  const std::vector<int> constants = derive != nullptr ? derive(values) : std::vector<int>();
  const std::size_t pitch = layout.output_pitch();
  const auto input = image_at<const ks::u8>(input_.data(), layout.size, layout.input_pitch());
  const auto output = image_at<ks::u8>(guarded_output_.data() + pitch, layout.size, pitch);
  launches_ = 0;

  if (operation() == Operation::gray) {
    launch(ks::Gray{input, output, layout.pixel_bytes,
                    request_.channels == Channels::bgr || request_.channels == Channels::bgra,
                    values["weights"] != 0});
  } else if (operation() == Operation::blur) {
    ks::Blur job{input, output, static_cast<int>(constants.size() / 2), {}};
    std::ranges::copy(constants, job.taps);
    launch(job);
  } else if (operation() == Operation::sobel) {
    launch(ks::Sobel{input, output});
  } else if (operation() == Operation::canny) {
    const auto scratch = image_at<ks::u32>(scratch_.data(), layout.size, sizeof(ks::u32) * pitch);
    do {
      launch(ks::Canny{input, output, scratch, constants[0], constants[1], constants[2] != 0,
                       launches_, again_.as<ks::u32>()});
    } while (asks_again());
  } else {
    const int value_bits = 8 * layout.pixel_bytes - (is_signed(request_.sample) ? 1 : 0);
    table_->enqueue_clear();
    launch(ks::Boxes{input, layout.pixel_bytes, ~0U >> (32 - value_bits),
                     static_cast<ks::u32>(std::max(values["background"], 0.0)),
                     values["background"] >= 0, table_->view()});
  }
}

void Executor::download_pixels(std::byte* to) const {
  const std::size_t bytes = guarded_output_.size();
  check_cuda(cudaMemcpyAsync(to, guarded_output_.data(), bytes, cudaMemcpyDefault, stream_.get()),
             "downloading the result");
  synchronise(stream_.get());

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
