// Masks that smoothing or lossy compression has made into pictures, and how to read them.
#include "app/io/soft_edges.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

namespace kernelscope::io {
namespace {

constexpr int most_rows_sampled = 256;
constexpr std::int64_t least_slopes = 8;

// A sharp edge is one change and no slope. A soft one has a slope for every change but one.
// Where nearly all is slope, each pixel has been given an id of its own.
template <class Id>
bool has_slopes(const StoredRaster& ids) {
  const std::size_t width = ids.size.width;
  std::int64_t pixels = 0;
  std::int64_t changes = 0;
  std::int64_t slopes = 0;
  for (int y = 0; y < ids.size.height; y += ids.size.height / most_rows_sampled + 1) {
    const auto* row = reinterpret_cast<const Id*>(ids.row(y));
    pixels += ids.size.width;
    if (std::memcmp(row, row + 1, (width - 1) * sizeof(Id)) == 0) continue;
    // Counts as narrow as the ids fill whole vectors. Every mask that is read comes through here.
    using Tally = std::make_unsigned_t<Id>;
    constexpr std::size_t piece =
        std::min<std::size_t>(std::numeric_limits<Tally>::max() - 15, 4096);
    for (std::size_t begin = 1; begin + 1 < width; begin += piece) {
      const std::size_t end = std::min(begin + piece, width - 1);
      Tally piece_changes = 0;
      Tally piece_slopes = 0;
      for (std::size_t x = begin; x < end; ++x) {
        const bool changed = row[x] != row[x - 1];
        piece_changes += changed;
        piece_slopes +=
            changed & (row[x + 1] != row[x]) & ((row[x] > row[x - 1]) == (row[x + 1] > row[x]));
      }
      changes += piece_changes;
      slopes += piece_slopes;
    }
  }
  return slopes >= least_slopes && 5 * slopes >= changes && 10 * slopes < 9 * pixels;
}

// Whether it is gray, and its brightest pixel near enough to white for 127 to lie half way.
template <class Sample>
bool is_black_and_white(const StoredRaster& raster) {
  const double white = std::is_floating_point_v<Sample> ? 1 : std::numeric_limits<Sample>::max();
  const auto* samples = reinterpret_cast<const Sample*>(raster.samples.data());
  const int colors = raster.channels < 3 ? 1 : 3;
  double brightest = 0;
  for (std::int64_t i = 0; i < raster.size.pixels(); ++i, samples += raster.channels) {
    const auto [low, high] = std::minmax_element(samples, samples + colors);
    if (static_cast<double>(*high) - static_cast<double>(*low) > white / 8 || *low < 0)
      return false;
    brightest = std::max(brightest, static_cast<double>(*high));
  }
  return brightest >= 0.75 * white && brightest <= white;
}

}  // namespace

bool has_soft_edges(const StoredRaster& ids) {
  bool is_soft = false;
  visit_samples(ids.type, [&]<class Id>(Id /*type*/) {
    if constexpr (std::is_integral_v<Id> && sizeof(Id) <= 4) is_soft = has_slopes<Id>(ids);
  });
  return is_soft;
}

std::string_view threshold_advice(const StoredRaster& raster) {
  bool is_plain = false;
  visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
    is_plain = is_black_and_white<Sample>(raster);
  });
  return is_plain ? halfway_advice : "--from threshold --threshold otsu";
}

}  // namespace kernelscope::io
