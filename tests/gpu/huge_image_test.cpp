// An image of more than 2^31 pixels.
//
// It is a small image with a black cross, pulled apart at the cross. The right answer is then the
// small image's answer, pulled apart in the same way, with zeros between.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>

#include "tests/gpu/count_nonzero.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

constexpr int small_side = 96;
constexpr int half = small_side / 2;
constexpr int huge_side = 46'400;
constexpr Size huge{huge_side, huge_side};
static_assert(std::int64_t{huge_side} * (huge_side - half) > std::int64_t{1} << 31);

constexpr int pulled_apart(int at) { return at < half ? at : at + huge_side - small_side; }

Case small_case(Operation operation) {
  Variant variant = main_variants(operation).front();
  if (describe(operation).output == Kind::table) variant = {.input_bytes = 2};
  const Pixels full = typical_case(operation, {small_side, small_side}, variant).input;
  const auto in_corners = [&](int x, int y) {
    return std::abs(x - half) < 8 || std::abs(y - half) < 8 ? 0 : full.at(x, y);
  };
  return {operation, "corners", paint(full.size, in_corners, full.pixel_bytes), variant};
}

struct HugeImage {
  HugeImage(const Lane& lane, int pixel_bytes, int fill)
      : pitch(std::size_t{huge_side} * pixel_bytes), buffer(lane.allocate(pitch * huge_side)) {
    lane.fill(buffer.data(), fill, buffer.size());
  }

  // Calls visit(in the small image, in this one, bytes) for each half of each small row.
  template <class Visit>
  void each_piece(Pixels& small, Visit visit) const {
    for (int y = 0; y < small_side; ++y) {
      for (const int x : {0, half}) {
        visit(&small.bytes[small.offset(x, y)],
              buffer.data() + pulled_apart(y) * pitch + small.offset(pulled_apart(x), 0),
              small.row_bytes() / 2);
      }
    }
  }

  std::size_t pitch;
  Buffer buffer;
};

void expect_pixels(const Lane& lane, const HugeImage& output, const Pixels& expected) {
  Pixels corners(expected.size, expected.pixel_bytes);
  output.each_piece(corners, [&](void* small, void* large, std::size_t bytes) {
    lane.copy(large, small, bytes);
    lane.fill(large, 0, bytes);
  });
  lane.wait();
  for (int y = 0; y < small_side; ++y) {
    for (int x = 0; x < small_side; ++x) {
      ASSERT_EQ(corners.at(x, y), expected.at(x, y))
          << "at (" << pulled_apart(x) << ", " << pulled_apart(y) << ")";
    }
  }
  const auto* words = output.buffer.as<const std::uint32_t>();
  const std::size_t bytes = output.buffer.size();
  const std::size_t stray = lane.stream() != nullptr
                                ? count_nonzero_words_on_device(words, bytes, lane.stream())
                                : bytes / 4 - std::count(words, words + bytes / 4, 0U);
  EXPECT_EQ(stray, 0) << "words between the corners are not zero";
}

// Pulling apart changes no pixel's neighbours, and so only the sums of coordinates.
void pull_apart(Sums& sums, std::uint32_t id, const Pixels& ids) {
  sums = {.sides = sums.sides, .corners = sums.corners};
  for (int row = 0; row < small_side; ++row) {
    for (int column = 0; column < small_side; ++column) {
      if (ids.at(column, row) != id) continue;
      const std::uint64_t x = pulled_apart(column);
      const std::uint64_t y = pulled_apart(row);
      sums = {sums.x + x,      sums.y + y, sums.xx + x * x, sums.yy + y * y,
              sums.xy + x * y, sums.sides, sums.corners};
    }
  }
}

void check_huge(const Version& version) {
  Case small = small_case(version.operation);
  const Lane lane(version.memory);
  const Operation operation = version.operation;
  AnyOperator any(operation, huge, {.version = std::string(version.name)}, 512);
  const HugeImage input(lane, small.input.pixel_bytes, 0);
  const HugeImage output(lane, small.output.pixel_bytes, 0xa5);
  input.each_piece(small.input,
                   [&](void* from, void* to, std::size_t bytes) { lane.copy(from, to, bytes); });
  any(small.variant.input_at(operation, input.buffer.data(), huge, input.pitch, version.memory),
      output_at(operation, output.buffer.data(), huge, output.pitch, version.memory),
      small.variant.values_for(operation), lane.stream());

  for (Box& box : small.findings.boxes) {
    for (int* corner : {&box.x0, &box.y0, &box.x1, &box.y1}) *corner = pulled_apart(*corner);
  }
  for (std::size_t i = 0; i < small.findings.sums.size(); ++i) {
    pull_apart(small.findings.sums[i], small.findings.boxes[i].id, small.input);
  }
  EXPECT_EQ(first_difference(any.download(lane.stream()), small.findings), "");
  if (small.output.pixel_bytes > 0) expect_pixels(lane, output, small.output);
}

TEST_P(FastVersion, MatchesOnMoreThanTwoBillionPixels) {
  if (huge_side > describe(operation()).most_side) GTEST_SKIP() << "it takes no image so large";
  if (!version().on_gpu() && std::getenv("KERNELSCOPE_HUGE_ON_CPU") == nullptr) {
    GTEST_SKIP() << "this takes up to 12 GB of memory; set KERNELSCOPE_HUGE_ON_CPU=1 to run it";
  }
  try {
    check_huge(version());
  } catch (const GpuError& error) {
    if (error.cuda_error() != cudaErrorMemoryAllocation) throw;
    GTEST_SKIP() << error.what();
  }
}

}  // namespace
}  // namespace kernelscope::test
