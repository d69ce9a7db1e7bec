// Runs users' kernels in a child process, so that a crash or an endless loop costs a message.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "app/pipeline/user_kernel/kernel.hpp"
#include "gpu/runtime/timing.hpp"

namespace kernelscope::user_kernel {

// A picture, a gray image or a mask, in either memory. Any of their views converts to it.
struct Input {
  const void* data = nullptr;
  Size size;
  std::size_t pitch = 0;
  Memory memory = Memory::host;
  int pixel_bytes = 1;
  Channels channels = Channels::gray;
  bool is_signed = false;

  template <Memory where>
  Input(ColorView<where> picture)
      : data(picture.data),
        size(picture.size()),
        pitch(picture.pitch),
        memory(where),
        pixel_bytes(bytes_per_pixel(picture.channels)),
        channels(picture.channels) {}

  template <Memory where>
  Input(IdView<where> ids)
      : data(ids.data),
        size(ids.size()),
        pitch(ids.pitch),
        memory(where),
        pixel_bytes(ids.bytes_per_id),
        is_signed(ids.is_signed) {}

  template <class Pixel, Memory where>
  Input(View<Pixel, where> image) : Input(IdView<where>(image)) {}
};

// Only the parameters of the kernel's own operation count.
struct Call {
  GrayParams gray = {};
  BlurParams blur = {};
  CannyParams canny = {};
  BoxesParams boxes = {};
  std::optional<BlockShape> block = {};  // the file's own if empty
  // Without these the timing is that of a single run. The runner fills in `synchronises`.
  std::optional<detail::MeasureOptions> measure = {};
};

struct Outcome {
  HostView<const std::uint8_t> pixels;  // valid until the runner's next call; empty for boxes
  std::vector<Box> boxes;               // sorted by id
  detail::Timing timing;
  detail::Launch launch;  // its `kernel` is null, as it lies in the child: take `facts` instead
  int launches = 0;       // in one run: more than 1 only for canny
  detail::KernelFacts facts;
};

// One call at a time, from any thread. The child stays warm, and a new one replaces it after a
// failure.
class Runner {
 public:
  // A call may take `time_limit` for each of its runs, beside its measuring budget.
  explicit Runner(int device, std::chrono::duration<double> time_limit = std::chrono::seconds(5));
  ~Runner();

  // Starts CUDA in the child without waiting for it, so that the first call is quick.
  void warm_up();

  // A device input is read after the work queued on `stream`. Throws a KernelError, or an
  // ArgumentError for parameters or a block shape that a built-in version would refuse too.
  Outcome run(const Kernel& kernel, const Input& input, const Call& call, Stream stream = nullptr);

  // From any thread: fails the call in progress and all later ones.
  void shut_down();

 private:
  int device_;
  std::chrono::duration<double> time_limit_;
  std::unique_ptr<Child> child_;
};

}  // namespace kernelscope::user_kernel
