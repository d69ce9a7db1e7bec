#include "gpu/engine/deep_intensities.hpp"

#include <limits>

#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/samples.hpp"

namespace kernelscope::detail::intensities {
namespace {

using Tally = DeepIntensities::Tally;

// A visit takes this many pixels of one column, so that a run of one id votes once.
constexpr int column_rows = 16;

struct RowIndex {
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 slot_count() const { return 2 * rows.capacity; }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool has_row(u32 row) const {
    return row < *rows.count && *rows.count <= rows.capacity;
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 image_of(u32 row) const {
    return rows.images != nullptr ? rows.images[row] : 0;
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 first_slot(u32 image, u32 id) const {
    const u64 hash = (u64{image} << 32 | id) * 0x9e3779b97f4a7c15;
    return (hash >> 32) * slot_count() >> 32;
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 after(u32 slot) const {
    return slot + 1 < slot_count() ? slot + 1 : 0;
  }

  // Null for an id that has no row.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Tally* find(u32 image, u32 id) const {
    for (u32 slot = first_slot(image, id); room.slots[slot] != 0; slot = after(slot)) {
      const u32 row = room.slots[slot] - 1;
      if (rows.boxes[row].id == id && image_of(row) == image) return &room.tallies[row];
    }
    return nullptr;
  }

  Rows rows;
  DeepIntensities room;
};

struct Clear : RowIndex {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 row) const {
    room.slots[row] = room.slots[rows.capacity + row] = 0;
    if (has_row(row)) room.tallies[row] = {};
  }
};

struct Insert : RowIndex {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 row) const {
    if (!has_row(row)) return;
    u32 slot = first_slot(image_of(row), rows.boxes[row].id);
    while (!claim_atomically(room.slots[slot], row + 1)) slot = after(slot);
  }
};

// An object's values as whole numbers. The step is a power of two, so integers lose nothing.
struct FixedPoint {
  KERNELSCOPE_HOST_DEVICE explicit FixedPoint(const Tally& tally)
      : least(from_ordered_bits(~tally.inverted_least)),
        most(from_ordered_bits(tally.most)),
        is_finite(std::isfinite(least) && std::isfinite(most)) {
    // Halves, since the difference of two doubles may not be one.
    const double half_range = most / 2 - least / 2;
    if (is_finite && half_range > 0)
      step = std::ldexp(1.0, std::max(std::ilogb(half_range) - 30, -1000));
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u64 whole(double value) const {
    return static_cast<u64>(std::fmin(std::rint((value / 2 - least / 2) / (step / 2)), UINT32_MAX));
  }

  double least;
  double most;
  bool is_finite;
  double step = 1;
};

// Calls Pass::add() for each run of one id down a visit's column.
template <class Pass>
struct EachRun : RowIndex {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int piece) const {
    const Integers own = ids.image(image);
    const int bottom = std::min((piece + 1) * column_rows, own.plane.height);
    for (int top = piece * column_rows, end = top; top < bottom; top = end) {
      const u32 id = own(x, top);
      while (end < bottom && own(x, end) == id) ++end;
      Tally* const tally = find(image, id);
      if (tally == nullptr) continue;
      Pass pass(*tally);
      for (int y = top; y < end; ++y) {
        if (const double value = values(image, x, y); !std::isnan(value)) pass.add(value);
      }
      pass.vote(*tally);
    }
  }

  Integers ids;
  Numbers values;
};

struct FindRange {
  KERNELSCOPE_HOST_DEVICE explicit FindRange(const Tally& /*whole*/) {}

  KERNELSCOPE_HOST_DEVICE void add(double value) {
    part.inverted_least = std::max(part.inverted_least, ~ordered_bits(value));
    part.most = std::max(part.most, ordered_bits(value));
  }

  KERNELSCOPE_HOST_DEVICE void vote(Tally& whole) const {
    raise_atomically(whole.inverted_least, part.inverted_least);
    raise_atomically(whole.most, part.most);
  }

  Tally part = {};
};

struct AddUp {
  KERNELSCOPE_HOST_DEVICE explicit AddUp(const Tally& whole) : fixed(whole) {}

  KERNELSCOPE_HOST_DEVICE void add(double value) {
    const u64 whole = fixed.is_finite ? fixed.whole(value) : 0;
    ++part.count;
    part.sum += whole;
    part.low_squares += whole * whole & UINT32_MAX;
    part.high_squares += whole * whole >> 32;
  }

  KERNELSCOPE_HOST_DEVICE void vote(Tally& whole) const {
    add_atomically(whole.count, part.count);
    add_atomically(whole.sum, part.sum);
    add_atomically(whole.low_squares, part.low_squares);
    add_atomically(whole.high_squares, part.high_squares);
  }

  FixedPoint fixed;
  Tally part = {};
};

struct Finish : RowIndex {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 row) const {
    if (has_row(row)) room.results[row] = intensity_of(room.tallies[row]);
  }

  KERNELSCOPE_HOST_DEVICE static Intensity intensity_of(const Tally& tally) {
    // Always this NaN, as one from arithmetic has other bits on a GPU.
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (tally.count == 0) return {none, none, none, 0, none};
    const FixedPoint fixed(tally);
    if (!fixed.is_finite) {
      const double endless = fixed.least == -fixed.most ? none : fixed.least + fixed.most;
      return {fixed.least, fixed.most, endless, endless, none};
    }
    const auto count = static_cast<double>(tally.count);
    const auto sum = static_cast<double>(tally.sum);
    const UnsignedWide squares = tally.low_squares + (UnsignedWide{tally.high_squares} << 32);
    return {.min = fixed.least,
            .max = fixed.most,
            .mean = std::fma(fixed.step, sum / count, fixed.least),
            .sum = std::fma(count, fixed.least, fixed.step * sum),
            .std = fixed.step * deviation(static_cast<u32>(tally.count), tally.sum, squares)};
  }
};

}  // namespace
}  // namespace kernelscope::detail::intensities

namespace kernelscope::detail {

void DeepIntensities::run(const Call& call, const Context& context) const {
  using namespace intensities;
  constexpr std::string_view stage = "intensities";
  const Memory memory = call.input.memory;
  const RowIndex index{call.rows, *this};
  const Integers ids{plane_of<const u8>(call.input), bytes_of(call.input.sample)};
  const Numbers values(call.second);
  const Size columns{context.image.width, divide_up(context.image.height, column_rows)};
  each_item(stage, memory, call.rows.capacity, context, Clear{index});
  each_item(stage, memory, call.rows.capacity, context, Insert{index});
  each_pixel(stage, memory, columns, context, EachRun<FindRange>{index, ids, values});
  each_pixel(stage, memory, columns, context, EachRun<AddUp>{index, ids, values});
  each_item(stage, memory, call.rows.capacity, context, Finish{index});
}

}  // namespace kernelscope::detail
