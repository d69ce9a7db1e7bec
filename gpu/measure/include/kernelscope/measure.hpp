// Measures each id of a mask: its place, size, shape and intensity.
#pragma once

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
  // These three are 0 where there is no intensity image.
  std::uint64_t intensity = 0;
  std::uint32_t min = 0;
  std::uint32_t max = 0;

  friend bool operator==(const Sums&, const Sums&) = default;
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
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  double mean = 0;

  friend bool operator==(const Measures&, const Measures&) = default;
};

Measures measures_of(const Box& box, const Sums& sums);

// The intensity has the ids' size and unsigned pixels of 8 or 16 bits, or is empty. A call throws
// an ArgumentError for an image so long that a sum could pass 64 bits: no side of 65,536 or less
// is.
class Measure : public Operator {
 public:
  // `capacity` is the most distinct ids that a call can report. Their values do not matter.
  Measure(Size max_size, std::uint32_t capacity, const Options& options = {});

  void operator()(DeviceIdView ids, DeviceIdView intensity = {}, const BoxesParams& params = {},
                  Stream stream = nullptr);
  void operator()(HostIdView ids, HostIdView intensity = {}, const BoxesParams& params = {});

  // The last call's rows, in no order, and their count, in the version's memory. The addresses
  // never change. A count above the capacity means overflow, and then the rows mean nothing.
  [[nodiscard]] const Box* boxes() const;
  [[nodiscard]] const Sums* sums() const;
  [[nodiscard]] const std::uint32_t* count() const;

  // Waits for the stream and sorts by id. Throws a CapacityError after an overflow.
  [[nodiscard]] std::vector<Measures> download(Stream stream = nullptr) const;
};

}  // namespace kernelscope
