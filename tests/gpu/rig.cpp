#include "tests/gpu/rig.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "gpu/engine/engine.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::test {
namespace {

using detail::concat;

// KERNELSCOPE_SHARED_KIB=64 runs the suite as on Turing, and 99 as on the GeForce cards since.
class SharedMemoryLimit : public testing::Environment {
  void SetUp() override {
    if (const char* limit = std::getenv("KERNELSCOPE_SHARED_KIB"))
      detail::limit_shared_bytes(std::stoi(limit) << 10);
  }
};
[[maybe_unused]] const auto* const shared_memory_limit =
    testing::AddGlobalTestEnvironment(new SharedMemoryLimit);

constexpr std::uint8_t poison = 0xa5;
constexpr std::uint8_t outside_input = 0xeb;
constexpr std::size_t guard_bytes = 256;

Size largest_size(std::span<const Case> cases) {
  Size largest;
  for (const Case& each : cases) {
    largest = {std::max(largest.width, each.input.size.width),
               std::max(largest.height, each.input.size.height)};
  }
  return largest;
}

std::uint32_t most_boxes(std::span<const Case> cases) {
  std::size_t most = 1;
  for (const Case& each : cases) most = std::max(most, each.findings.boxes.size());
  return most;
}

std::string box_text(const Box& box) {
  return concat("id ", box.id, " from (", box.x0, ", ", box.y0, ") to (", box.x1, ", ", box.y1,
                ") with area ", box.area);
}

std::string sums_text(const Sums& sums) {
  return testing::PrintToString(std::tuple(sums.x, sums.y, sums.xx, sums.yy, sums.xy, sums.sides,
                                           sums.corners, sums.intensity, sums.min, sums.max,
                                           sums.squares));
}

class PoisoningAllocator : public std::pmr::memory_resource {
 public:
  explicit PoisoningAllocator(Memory memory) : memory_(memory) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* const data = allocator_of(allocation_in(memory_))->allocate(bytes, alignment);
    const Lane lane(memory_);
    lane.fill(data, poison, bytes);
    lane.wait();
    return data;
  }
  void do_deallocate(void* data, std::size_t bytes, std::size_t alignment) override {
    allocator_of(allocation_in(memory_))->deallocate(data, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  Memory memory_;
};

}  // namespace

Options options_for(const Version& version, const Lane& lane, int batch) {
  static PoisoningAllocator host(Memory::host);
  static PoisoningAllocator device(Memory::device);
  return {.version = std::string(version.name),
          .batch = batch,
          .allocator = version.on_gpu() ? &device : &host,
          .stream = lane.stream()};
}

Lane::Lane(Memory memory) {
  if (memory == Memory::device) stream_ = make_stream();
}

Buffer Lane::allocate(std::size_t bytes) const {
  return {stream_ ? Allocation::device : Allocation::host, bytes};
}

void Lane::fill(const void* to, int value, std::size_t bytes) const {
  if (bytes == 0) return;
  if (stream_) {
    check_cuda(cudaMemsetAsync(const_cast<void*>(to), value, bytes, stream()), "filling");
  } else {
    std::memset(const_cast<void*>(to), value, bytes);
  }
}

void Lane::copy(const void* from, void* to, std::size_t bytes) const {
  if (stream_) {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying");
  } else {
    std::memcpy(to, from, bytes);
  }
}

void Lane::wait() const {
  if (stream_) synchronise(stream());
}

std::string first_difference(const Findings& got, const Findings& expected) {
  if (got.figures != expected.figures) {
    return concat("the figures are ", testing::PrintToString(got.figures), ", not ",
                  testing::PrintToString(expected.figures));
  }
  if (got.boxes == expected.boxes && got.sums != expected.sums) {
    const auto [ours, right] = std::ranges::mismatch(got.sums, expected.sums);
    return concat(box_text(got.boxes.at(ours - got.sums.begin())), " has the sums ",
                  sums_text(*ours), ", not ", sums_text(*right));
  }
  if (got.boxes == expected.boxes && got.intensities != expected.intensities)
    return "the intensities differ";
  if (got.boxes == expected.boxes) return got.images == expected.images ? "" : "the images differ";
  const auto [ours, right] = std::ranges::mismatch(got.boxes, expected.boxes);
  return concat(got.boxes.size(), " boxes of ", expected.boxes.size(), "; got ",
                ours == got.boxes.end() ? "nothing" : box_text(*ours), " in place of ",
                right == expected.boxes.end() ? "nothing" : box_text(*right));
}

int ResizableOperator::set_multiprocessors(int count) {
  return engine().set_multiprocessors(count);
}

Rig::Rig(const Version& version, Size max_size, std::uint32_t capacity)
    : version_(version),
      lane_(version.memory),
      operator_(version.operation, max_size, options_for(version, lane_), capacity) {}

Rig::Rig(const Version& version, std::span<const Case> cases)
    : Rig(version, largest_size(cases), most_boxes(cases)) {}

testing::AssertionResult Rig::check(const Case& next, const Layout& layout) {
  try {
    load(next, layout);
    if (!next.variant.suits(version_)) {
      EXPECT_THROW(enqueue(), ArgumentError) << next.name;
      return testing::AssertionSuccess();
    }
    enqueue();
    if (auto result = verify(); !result || version_.name != "tuned") return result;
    poison_results();
    const int real = operator_.set_multiprocessors(1);
    enqueue();
    operator_.set_multiprocessors(real);
    return verify() << "\n  as if on one multiprocessor";
  } catch (const Error& error) {
    return testing::AssertionFailure()
           << concat(next.name, ", block ", operator_.block(), ": ", error.what());
  }
}

void Rig::place(Slot& slot, const Pixels& pixels, Placement placement, int alignment) const {
  const std::size_t row_bytes = pixels.row_bytes();
  const std::size_t pitch = (placement.aligned_rows ? aligned_pitch(row_bytes) : row_bytes) +
                            std::size_t{1} * placement.padding * alignment;
  slot.lead = (layout_.exact ? 0 : guard_bytes) + std::size_t{1} * placement.offset * alignment;
  slot.used =
      slot.lead + (pixels.size.height - 1) * pitch + row_bytes + (layout_.exact ? 0 : guard_bytes);
  if (layout_.exact) {
    slot.buffer = lane_.allocate(slot.used);
  } else if (slot.buffer.size() < slot.used) {
    slot.buffer = lane_.allocate(slot.used * 3 / 2);
  }
  slot.view = output_at(version_.operation, slot.buffer.data() + slot.lead, pixels.size, pitch,
                        version_.memory, case_->variant.output_sample(version_.operation));
}

void Rig::place_input(Slot& slot, const Pixels& pixels, Placement placement, const AnyView& type) {
  place(slot, pixels, placement, bytes_of(type.sample));
  slot.view.sample = type.sample;
  slot.view.channels = type.channels;
  staging_.assign(slot.used, outside_input);
  for (int y = 0; y < pixels.size.height; ++y) {
    std::memcpy(&staging_[slot.lead + y * slot.view.pitch], &pixels.bytes[pixels.offset(0, y)],
                pixels.row_bytes());
  }
  // A copy from pageable memory has read its source when it returns.
  lane_.copy(staging_.data(), slot.buffer.data(), slot.used);
}

void Rig::load(const Case& next, const Layout& layout) {
  case_ = &next;
  layout_ = layout;
  const Variant& variant = next.variant;
  place_input(input_, next.input, layout.input,
              variant.input_at(version_.operation, nullptr, {}, 0, version_.memory));
  intensity_.view = {};
  if (variant.intensity_bytes > 0) {
    place_input(intensity_, next.intensity, layout.output,
                variant.intensity_at(nullptr, {}, 0, version_.memory));
  }
  if (next.output.pixel_bytes > 0) {
    place(output_, next.output, layout.output, next.output.pixel_bytes);
  }
  poison_results();
}

void Rig::poison_results() {
  lane_.fill(output_.buffer.data(), poison, output_.used);
  lane_.fill(operator_.figures(), poison, case_->findings.figures.size() * sizeof(std::uint32_t));
  if (const Table table = operator_.table(); table.count != nullptr) {
    const auto room = std::min<std::size_t>(case_->findings.boxes.size(), table.capacity);
    lane_.fill(table.count, poison, sizeof(std::uint32_t));
    lane_.fill(table.columns.at(1).data, poison, room * sizeof(Box));
    if (describe(version_.operation).has_sums) {
      lane_.fill(std::ranges::find(table.columns, "x", &Table::Column::name)->data, poison,
                 room * sizeof(Sums));
    }
  }
}

void Rig::enqueue() {
  operator_(input_.view, intensity_.view, output_.view,
            case_->variant.values_for(version_.operation), stream());
}

std::string Rig::first_wrong_byte() {
  const Pixels& expected = case_->output;
  if (expected.pixel_bytes == 0) return {};
  staging_.resize(output_.used);
  lane_.copy(output_.buffer.data(), staging_.data(), output_.used);
  lane_.wait();

  for (int y = 0; y < expected.size.height; ++y) {
    std::uint8_t* row = &staging_[output_.lead + y * output_.view.pitch];
    if (std::memcmp(row, &expected.bytes[expected.offset(0, y)], expected.row_bytes()) != 0) {
      for (int x = 0;; ++x) {
        std::uint32_t got = 0;
        std::memcpy(&got, row + expected.offset(x, 0), expected.pixel_bytes);
        if (got == expected.at(x, y)) continue;
        return concat("pixel (", x, ", ", y, ") is ", got, ", not ", expected.at(x, y),
                      got % 256 == poison ? " (perhaps never written)" : "");
      }
    }
    std::memset(row, poison, expected.row_bytes());
  }

  // With the rows poisoned again, every byte must equal the next.
  if (std::memcmp(staging_.data(), staging_.data() + 1, staging_.size() - 1) == 0) return {};
  const auto spoiled = std::ranges::find_if(staging_, [](auto byte) { return byte != poison; });
  const std::ptrdiff_t at = spoiled - staging_.begin() - static_cast<std::ptrdiff_t>(output_.lead);
  const auto pitch = static_cast<std::ptrdiff_t>(output_.view.pitch);
  return concat("a write outside the view, at byte ", at % pitch, " of row ", at / pitch);
}

testing::AssertionResult Rig::verify() {
  std::string wrong = first_wrong_byte();
  if (wrong.empty()) wrong = first_difference(operator_.download(stream()), case_->findings);
  if (wrong.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << concat(wrong, "\n  ", case_->name, "\n  block ", operator_.block(), ", input at +",
                   input_.lead % guard_bytes, " with pitch ", input_.view.pitch, ", output at +",
                   output_.lead % guard_bytes, " with pitch ", output_.view.pitch);
}

}  // namespace kernelscope::test
