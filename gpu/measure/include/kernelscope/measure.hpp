// Measures each id of a mask: its place, size, shape and intensity.
#pragma once

#include <array>
#include <bit>
#include <concepts>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope {

// Exact sums over an object's pixels.
struct Sums {
  std::uint64_t x = 0;
  std::uint64_t y = 0;
  std::uint64_t xx = 0;
  std::uint64_t yy = 0;
  std::uint64_t xy = 0;
  std::uint64_t sides = 0;    // neighbours across a side that are not in the object or the image
  std::uint64_t corners = 0;  // likewise, across a corner
  // These four are 0 unless there is an intensity image of 8 or 16 unsigned bits.
  std::uint64_t intensity = 0;
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::uint64_t squares = 0;  // of the intensities

  friend bool operator==(const Sums&, const Sums&) = default;
};

// Of an object's values, without those that are NaN. If none is left, all but the sum are NaN.
struct Intensity {
  double min = 0;
  double max = 0;
  double mean = 0;
  double sum = 0;
  double std = 0;

  // By their bits, so that NaN equals itself.
  friend bool operator==(const Intensity& a, const Intensity& b) {
    using Bits = std::array<std::uint64_t, 5>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
  }
};

// Lengths are in pixels.
struct Measures {
  Box box = {};
  double centroid_x = 0;
  double centroid_y = 0;
  double diameter = 0;    // of the disc of the same area
  double perimeter = 0;   // by Crofton's formula, in four directions
  double major_axis = 0;  // of the ellipse with the same second moments
  double minor_axis = 0;
  double angle = 0;  // of the major axis, in degrees from x towards y: above -90, and up to 90
  double min = 0;    // these five are its Intensity
  double max = 0;
  double mean = 0;
  double sum = 0;
  double std = 0;
  double circularity = 0;  // 4 pi area / perimeter^2, which is near 1 for a large disc

  friend bool operator==(const Measures&, const Measures&) = default;
};

Measures measures_of(const Box& box, const Sums& sums);

// The intensity has the ids' size and any integers or reals, or is empty. A call throws an
// ArgumentError for an image so long that a sum could pass 64 bits: no side of 65,536 or less is.
class Measure : public Operator {
 public:
  // `capacity` is the most distinct ids that a call can report. Their values do not matter.
  Measure(Size max_size, std::uint32_t capacity, const Options& options = {});

  void operator()(DeviceIdView ids, DeviceIdView intensity = {}, const BoxesParams& params = {},
                  Stream stream = nullptr);
  void operator()(HostIdView ids, HostIdView intensity = {}, const BoxesParams& params = {});
  template <std::floating_point Real, Memory memory>
  void operator()(std::type_identity_t<IdView<memory>> ids, View<Real, memory> intensity,
                  const BoxesParams& params = {}, Stream stream = nullptr) {
    run(ids, intensity, params, stream);
  }

  // The last call's rows, in no order, and their count, in the version's memory. The addresses
  // never change. A count above the capacity means overflow, and then the rows mean nothing.
  [[nodiscard]] const Box* boxes() const;
  [[nodiscard]] const Sums* sums() const;
  [[nodiscard]] const std::uint32_t* count() const;

  // Waits for the stream and sorts by id. Throws a CapacityError after an overflow.
  [[nodiscard]] std::vector<Measures> download(Stream stream = nullptr) const;

 private:
  void run(const AnyView& ids, const AnyView& intensity, const BoxesParams& params, Stream stream);
};

}  // namespace kernelscope
