// Exact image operations for CUDA:
//
//   kernelscope::Canny canny(size);                         // owns its workspace
//   canny(gray, edges, {.low = 50, .high = 150}, stream);   // views in and out; returns at once
//
// An object serves images up to the size it was made for, on the device it was made for, one call
// at a time: give each thread or stream its own. A `tuned` call neither allocates nor
// synchronises. GPU versions take device views; `cpu` and `reference` take host views.
//
// Other operations have a header each, such as threshold.hpp, and any_operator.hpp calls them all.
// Nothing in namespace `detail` is part of the interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "kernelscope/any_view.hpp"
#include "kernelscope/error.hpp"
#include "kernelscope/image.hpp"
#include "kernelscope/versions.hpp"

struct CUstream_st;

namespace kernelscope {

// The same type as cudaStream_t.
using Stream = CUstream_st*;

struct Options {
  std::string version = "tuned";
  std::optional<BlockShape> block = {};  // the version's preferred shape if empty
  std::optional<int> device = {};        // the current one if empty
  int batch = 1;                         // the most images in a call that takes AnyViews
  // Gives the object all its memory, of the version's kind and ready for use, and outlives it.
  std::pmr::memory_resource* allocator = nullptr;
  // If given, making the object waits for nothing, and it is ready in this stream's order.
  std::optional<Stream> stream = {};
  Depth depth = Depth::any;  // of the deepest picture or intensity; a lesser one saves memory
};

enum class GrayWeights : std::uint8_t { opencv, fast };

struct GrayParams {
  GrayWeights weights = GrayWeights::opencv;

  friend bool operator==(const GrayParams&, const GrayParams&) = default;
};

struct BlurParams {
  int size = 5;      // odd, from 1 to 31
  double sigma = 0;  // 0 derives it from the size

  friend bool operator==(const BlurParams&, const BlurParams&) = default;
};

struct CannyParams {
  double low = 50;
  double high = 150;
  bool l2 = false;

  friend bool operator==(const CannyParams&, const CannyParams&) = default;
};

struct LabelParams {
  int threshold = 0;  // foreground is above it; from 0 to 255
  bool otsu = false;  // choose the threshold from the image instead
  bool invert = false;
  int connectivity = 8;  // or 4

  friend bool operator==(const LabelParams&, const LabelParams&) = default;
};

struct BoxesParams {
  std::optional<std::uint32_t> background = 0;  // the id that gets no box, if any

  friend bool operator==(const BoxesParams&, const BoxesParams&) = default;
};

struct LabelIdsParams {
  std::optional<std::uint32_t> background = 0;  // the id that gets no label, if any
  int connectivity = 8;                         // or 4

  friend bool operator==(const LabelIdsParams&, const LabelIdsParams&) = default;
};

struct LabelSummary {
  std::uint32_t count = 0;     // the labels are 1..count
  std::int32_t threshold = 0;  // the one used, which Otsu's method may have chosen

  friend bool operator==(const LabelSummary&, const LabelSummary&) = default;
};

struct Box {
  std::uint32_t id = 0;
  std::int32_t x0 = 0;  // the corners are inclusive
  std::int32_t y0 = 0;
  std::int32_t x1 = 0;
  std::int32_t y1 = 0;
  std::uint32_t area = 0;  // pixels that hold the id

  [[nodiscard]] constexpr int width() const { return x1 - x0 + 1; }
  [[nodiscard]] constexpr int height() const { return y1 - y0 + 1; }
  friend bool operator==(const Box&, const Box&) = default;
};

namespace detail {
class Engine;
}

// What all operations share. Move-only.
class Operator {
 public:
  Operator(Operator&&) noexcept;
  Operator& operator=(Operator&&) noexcept;
  ~Operator();

  [[nodiscard]] const Version& version() const;
  [[nodiscard]] Size max_size() const;
  [[nodiscard]] std::optional<int> device() const;  // empty for a CPU version
  [[nodiscard]] std::size_t workspace_bytes() const;
  [[nodiscard]] BlockShape block() const;
  void set_block(BlockShape block);

 protected:
  Operator(Operation operation, Size max_size, std::uint32_t capacity, const Options& options);
  [[nodiscard]] detail::Engine& engine() const { return *engine_; }

 private:
  std::unique_ptr<detail::Engine> engine_;
};

class Gray : public Operator {
 public:
  explicit Gray(Size max_size, const Options& options = {});

  void operator()(DeviceColorView picture, DeviceView<std::uint8_t> gray,
                  const GrayParams& params = {}, Stream stream = nullptr);
  void operator()(HostColorView picture, HostView<std::uint8_t> gray,
                  const GrayParams& params = {});
  // At 16 bits, or a batch.
  void operator()(const AnyView& picture, const AnyView& gray, const GrayParams& params = {},
                  Stream stream = nullptr);
};

class Blur : public Operator {
 public:
  explicit Blur(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> blurred,
                  const BlurParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> blurred,
                  const BlurParams& params = {});
  // At 16 bits, or a batch.
  void operator()(const AnyView& gray, const AnyView& blurred, const BlurParams& params = {},
                  Stream stream = nullptr);
};

class Sobel : public Operator {
 public:
  explicit Sobel(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> magnitude,
                  Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> magnitude);
};

// Does not blur: run Blur first.
class Canny : public Operator {
 public:
  explicit Canny(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint8_t> edges,
                  const CannyParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint8_t> edges,
                  const CannyParams& params = {});
};

class Label : public Operator {
 public:
  explicit Label(Size max_size, const Options& options = {});

  void operator()(DeviceView<const std::uint8_t> gray, DeviceView<std::uint32_t> labels,
                  const LabelParams& params = {}, Stream stream = nullptr);
  void operator()(HostView<const std::uint8_t> gray, HostView<std::uint32_t> labels,
                  const LabelParams& params = {});

  // Joins only pixels that hold the same id.
  void from_ids(DeviceIdView ids, DeviceView<std::uint32_t> labels,
                const LabelIdsParams& params = {}, Stream stream = nullptr);
  void from_ids(HostIdView ids, HostView<std::uint32_t> labels, const LabelIdsParams& params = {});

  // The last call's summary, in the version's memory. The address never changes.
  [[nodiscard]] const LabelSummary* summary() const;

  // Waits for the stream.
  [[nodiscard]] LabelSummary download(Stream stream = nullptr) const;
};

class Boxes : public Operator {
 public:
  // `capacity` is the most distinct ids that a call can report. Their values do not matter.
  Boxes(Size max_size, std::uint32_t capacity, const Options& options = {});

  void operator()(DeviceIdView ids, const BoxesParams& params = {}, Stream stream = nullptr);
  void operator()(HostIdView ids, const BoxesParams& params = {});

  [[nodiscard]] std::uint32_t capacity() const;

  // The last call's boxes, in no order, and their count, in the version's memory. The addresses
  // never change. A count above the capacity means overflow, and then the boxes mean nothing.
  [[nodiscard]] const Box* boxes() const;
  [[nodiscard]] const std::uint32_t* count() const;

  // Waits for the stream and sorts by id. Throws a CapacityError after an overflow.
  [[nodiscard]] std::vector<Box> download(Stream stream = nullptr) const;
};

}  // namespace kernelscope
