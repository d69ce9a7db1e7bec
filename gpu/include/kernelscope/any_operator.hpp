// Any operation behind one call, on one image or a batch:
//
//   kernelscope::AnyOperator blur(kernelscope::Operation::blur, size, {.batch = 64});
//   blur(images, blurred, kernelscope::Values(kernelscope::Operation::blur).set("size", 9),
//   stream);
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "kernelscope/description.hpp"
#include "kernelscope/measure.hpp"

namespace kernelscope {

class LaunchObserver;

// In the version's memory, at addresses that never change. The rows are in no order.
struct Table {
  struct Column {
    std::string_view name = {};
    Sample sample = {};
    const void* data = nullptr;
    std::size_t stride = 0;  // bytes from one row to the next; 0 where all rows are equal
  };

  std::vector<Column> columns = {};  // "image", then the members of Box, and of any Sums
  std::uint32_t capacity = 0;
  const std::uint32_t* count = nullptr;  // above the capacity after an overflow
};

// All that a call gives beside its images, on the host.
struct Findings {
  std::vector<std::uint32_t> figures = {};  // the description's, image after image
  std::vector<Box> boxes = {};              // by image, and then by id
  std::vector<std::uint32_t> images = {};   // of each box
  std::vector<Sums> sums = {};              // likewise, where the table has them
  // Likewise, for an intensity of Depth::any, which the sums then leave out.
  std::vector<Intensity> intensities = {};

  // Of each box, where there are sums.
  [[nodiscard]] std::vector<Measures> measures() const;

  friend bool operator==(const Findings&, const Findings&) = default;
};

class AnyOperator : public Operator {
 public:
  // `capacity` is the most rows of a table, over the whole batch. Other operations ignore it.
  AnyOperator(Operation operation, Size max_size, const Options& options = {},
              std::uint32_t capacity = 0);

  // The output has the input's size and count, and is ignored where it is a table.
  void operator()(const AnyView& input, const AnyView& output, const Values& values,
                  Stream stream = nullptr);

  // With the description's second input, of the first's size and count, or empty for none.
  void operator()(const AnyView& input, const AnyView& second, const AnyView& output,
                  const Values& values, Stream stream = nullptr);

  // The last call's, in the version's memory. Each is empty if the operation has none.
  [[nodiscard]] const std::uint32_t* figures() const;
  [[nodiscard]] Table table() const;

  // Waits for the stream. Throws a CapacityError after an overflow.
  [[nodiscard]] Findings download(Stream stream = nullptr) const;

  // Tells the observer of every launch from now on. Null stops that.
  void observe(LaunchObserver* observer);

  // The parts of the workspace that hold a value for each pixel, in a call on an image of that
  // size. Which there are, and what they hold, may change in any release.
  [[nodiscard]] std::vector<AnyView> scratch_images(Size image) const;
};

}  // namespace kernelscope
