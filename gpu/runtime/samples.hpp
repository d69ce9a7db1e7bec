// Pictures whose samples are not of 8 or 16 unsigned bits, and the 16 bits that stand in for them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/runtime/exact.hpp"
#include "kernelscope/any_view.hpp"

namespace kernelscope::detail {

// Whether visit_sample() knows the type.
constexpr bool is_number(Sample sample) {
  return sample != Sample::u64 && sample != Sample::f16 && sample != Sample::bf16;
}

// Calls `visit` with a zero of that type.
template <class Visit>
KERNELSCOPE_HOST_DEVICE auto visit_sample(Sample sample, Visit visit) {
  if (sample == Sample::u8) return visit(u8{});
  if (sample == Sample::u16) return visit(u16{});
  if (sample == Sample::f32) return visit(float{});
  if (sample == Sample::f64) return visit(double{});
  if (sample == Sample::i8) return visit(std::int8_t{});
  if (sample == Sample::i16) return visit(std::int16_t{});
  return sample == Sample::i32 ? visit(std::int32_t{}) : visit(u32{});
}

// Images of any such type, for plain work in either memory.
struct Numbers {
  explicit Numbers(const AnyView& view)
      : plane{view.row(0), view.size.width, view.size.height, view.pitch, view.count, view.stride},
        sample(view.sample) {}

  // In a picture, x counts samples.
  KERNELSCOPE_HOST_DEVICE double operator()(u32 image, int x, int y) const {
    return visit_sample(sample, [x, row = plane.image(image).row(y)](auto type) {
      return static_cast<double>(reinterpret_cast<const decltype(type)*>(row)[x]);
    });
  }

  // A whole type gets the nearest number, which it must hold.
  KERNELSCOPE_HOST_DEVICE void set(u32 image, int x, int y, double value) const {
    visit_sample(sample, [x, value, row = plane.image(image).row(y)](auto type) {
      using Value = decltype(type);
      reinterpret_cast<Value*>(row)[x] =
          static_cast<Value>(std::is_integral_v<Value> ? std::rint(value) : value);
    });
  }

  Plane<u8> plane;
  Sample sample;
};

// Bits that are ordered as the numbers are, for atomics. No number gives 0, or all ones.
KERNELSCOPE_HOST_DEVICE inline u64 ordered_bits(double value) {
  const auto bits = std::bit_cast<u64>(value);
  return bits >> 63 != 0 ? ~bits : bits | u64{1} << 63;
}

KERNELSCOPE_HOST_DEVICE inline double from_ordered_bits(u64 bits) {
  return std::bit_cast<double>(bits >> 63 != 0 ? bits & ~(u64{1} << 63) : ~bits);
}

// What the 16 bits that gray, blur, threshold and morph work on stand for: least + step x working.
struct Scale {
  static constexpr double most_working = 65535;

  // For a frame whose finite values lie between those two.
  KERNELSCOPE_HOST_DEVICE static Scale of(double least, double most, bool is_whole) {
    const double step = most / most_working - least / most_working;
    const bool is_lossless = (is_whole && most - least <= most_working) || !(step > 0);
    return {least, is_lossless ? 1 : step, is_lossless};
  }

  // NaN becomes 0.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u16 working(double stored) const {
    const double nearest = std::rint((stored - least) / step);
    return nearest > 0 ? static_cast<u16>(std::fmin(nearest, most_working)) : 0;
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double stored(double working) const {
    return least + rounded_product(step, working);
  }

  // An adaptive threshold's. A fraction counts in full, since the mean and the pixel are whole.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int working_offset(double offset) const {
    return static_cast<int>(
        std::fmin(std::fmax(std::ceil(offset / step), -most_working), most_working));
  }

  // A least level's. No pixel at or below that is above it.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int working_least(double level) const {
    return working(is_lossless ? least + std::floor(level - least) : level);
  }

  friend bool operator==(const Scale&, const Scale&) = default;

  double least = 0;
  double step = 1;
  bool is_lossless = true;
};

}  // namespace kernelscope::detail
