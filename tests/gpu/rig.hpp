// Runs one version on cases, in guarded memory, and says where it first went wrong.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <span>

#include "kernelscope/resources.hpp"
#include "tests/gpu/cases.hpp"

namespace kernelscope::test {

// Where a view lies, in units of its pixel type's alignment.
struct Placement {
  int offset = 0;            // from a 256-byte boundary
  int padding = 0;           // added to the pitch
  bool aligned_rows = true;  // the pitch is rounded up to 128 bytes first
};

struct Layout {
  Placement input = {};
  Placement output = {};
  // Each view ends with its allocation, where a sanitizer sees any access past it. This
  // allocates for every case.
  bool exact = false;
};

constexpr Placement tight{.aligned_rows = false};
constexpr Placement odd_crop{.offset = 1, .padding = 3};

// Rows that are aligned to 128, 16, 8, 4 or 2 units, all misaligned alike, or each differently.
constexpr std::array<Placement, 9> placements{
    {{}, tight, odd_crop, {16, 16}, {8, 0}, {0, 4}, {2, 2}, {15, 0}, {0, 1}}};

// Bytes in either memory, and the stream that works on them.
class Lane {
 public:
  explicit Lane(Memory memory);

  [[nodiscard]] Stream stream() const { return stream_.get(); }
  [[nodiscard]] Buffer allocate(std::size_t bytes) const;
  void fill(const void* to, int value, std::size_t bytes) const;
  void copy(const void* from, void* to, std::size_t bytes) const;
  void wait() const;

 private:
  OwnedStream stream_;  // none on the host
};

// An empty string if they are equal.
std::string first_difference(const Findings& got, const Findings& expected);

// For an object that is ready in the lane's order. Its memory comes poisoned, so that a version
// which counts on zeros that it did not ask for shows.
Options options_for(const Version& version, const Lane& lane, int batch = 1);

// `tuned` chooses its designs by how well an image fills the GPU.
class ResizableOperator : public AnyOperator {
 public:
  using AnyOperator::AnyOperator;

  // Returns the count before.
  int set_multiprocessors(int count);
};

class Rig {
 public:
  Rig(const Version& version, Size max_size, std::uint32_t capacity);

  // Just large enough for all the cases.
  Rig(const Version& version, std::span<const Case> cases);

  [[nodiscard]] AnyOperator& any() { return operator_; }
  [[nodiscard]] Stream stream() const { return lane_.stream(); }

  // load(), enqueue() and verify(). `tuned` then does it again as if the GPU had one
  // multiprocessor, so that small cases try its designs for large images too.
  testing::AssertionResult check(const Case& next, const Layout& layout = {});

  // Places the input between bytes that would spoil the answer, and poisons every result.
  // The case must outlive verify().
  void load(const Case& next, const Layout& layout = {});
  void enqueue();
  testing::AssertionResult verify();

 private:
  struct Slot {
    Buffer buffer;
    AnyView view;
    std::size_t lead = 0;  // bytes before the view
    std::size_t used = 0;  // with the guards
  };
  void place(Slot& slot, const Pixels& pixels, Placement placement, int alignment) const;
  void place_input(Slot& slot, const Pixels& pixels, Placement placement, const AnyView& type);
  void poison_results();
  [[nodiscard]] std::string first_wrong_byte();

  const Version& version_;
  Lane lane_;
  ResizableOperator operator_;
  const Case* case_ = nullptr;
  Layout layout_;
  Slot input_;
  Slot intensity_;
  Slot output_;
  std::vector<std::uint8_t> staging_;
};

}  // namespace kernelscope::test
