// Telling a picture from a mask by its pixels.
#include "app/io/soft_edges.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

namespace kernelscope::io {
namespace {

template <class Id>
std::vector<std::span<const Id>> sampled_rows(const StoredRaster& ids) {
  constexpr int most_rows = 256;
  std::vector<std::span<const Id>> rows;
  for (int y = 0; y < ids.size.height; y += ids.size.height / most_rows + 1) {
    rows.emplace_back(reinterpret_cast<const Id*>(ids.row(y)), ids.size.width);
  }
  return rows;
}

// A pixel is on a slope if its value lies strictly between those of its neighbours in the row.
template <class Id>
bool is_on_slope(std::span<const Id> row, std::size_t x) {
  return (row[x] != row[x - 1]) & (row[x + 1] != row[x]) &
         ((row[x] > row[x - 1]) == (row[x + 1] > row[x]));
}

// A sharp edge is one change and no slope. A soft one has a slope for every change but one.
struct EdgeCounts {
  template <class Id>
  explicit EdgeCounts(const std::vector<std::span<const Id>>& rows) {
    // Counts as narrow as the ids fill whole vectors. Every mask that is read comes through here.
    using Tally = std::make_unsigned_t<Id>;
    constexpr std::size_t piece =
        std::min<std::size_t>(std::numeric_limits<Tally>::max() - 15, 4096);
    for (const std::span<const Id> row : rows) {
      pixels += std::ssize(row);
      if (std::memcmp(row.data(), row.data() + 1, row.size_bytes() - sizeof(Id)) == 0) continue;
      for (std::size_t begin = 1; begin + 1 < row.size(); begin += piece) {
        const std::size_t end = std::min(begin + piece, row.size() - 1);
        Tally piece_changes = 0;
        Tally piece_slopes = 0;
        for (std::size_t x = begin; x < end; ++x) {
          piece_changes += row[x] != row[x - 1];
          piece_slopes += is_on_slope(row, x);
        }
        changes += piece_changes;
        slopes += piece_slopes;
      }
    }
  }

  std::int64_t pixels = 0;
  std::int64_t changes = 0;
  std::int64_t slopes = 0;
};

// A mask whose objects have a thin outline of another class has slopes, all through that one value.
template <class Id>
bool has_slopes_through_several_values(const std::vector<std::span<const Id>>& rows) {
  std::optional<Id> first;
  for (const std::span<const Id> row : rows) {
    for (std::size_t x = 1; x + 1 < row.size(); ++x) {
      if (!is_on_slope(row, x)) continue;
      if (first && row[x] != *first) return true;
      first = row[x];
    }
  }
  return false;
}

// The differences between neighbours added up, in units of the whole range of values.
template <class Id>
double sum_of_steps(const std::vector<std::span<const Id>>& rows) {
  Id low = rows[0][0];
  Id high = low;
  double sum = 0;
  for (const std::span<const Id> row : rows) {
    for (std::size_t x = 1; x < row.size(); ++x) {
      low = std::min(low, row[x]);
      high = std::max(high, row[x]);
      sum += static_cast<double>(std::abs(std::int64_t{row[x]} - row[x - 1]));
    }
  }
  return sum / (static_cast<double>(high) - low);
}

// As label writes them, however small the regions are.
template <class Id>
bool is_numbered_in_raster_order(const StoredRaster& ids) {
  std::int64_t highest = 0;
  for (const Id id : std::span(reinterpret_cast<const Id*>(ids.row(0)), ids.size.pixels())) {
    if (id > highest + 1) return false;
    highest = std::max<std::int64_t>(highest, id);
  }
  return true;
}

template <class Id>
bool is_soft(const StoredRaster& ids) {
  constexpr std::int64_t least_slopes = 8;
  const auto rows = sampled_rows<Id>(ids);
  const auto [pixels, changes, slopes] = EdgeCounts(rows);
  const bool has_soft_outlines = 5 * slopes >= changes;
  const bool changes_everywhere = 8 * changes >= pixels;
  if (slopes < least_slopes || !(has_soft_outlines || changes_everywhere)) return false;
  if (!has_slopes_through_several_values(rows) || is_numbered_in_raster_order<Id>(ids))
    return false;
  // Ids that are scattered at random differ by a third of their range, and the faint grain of a
  // dark picture by far less.
  const double steps = sum_of_steps(rows);
  return has_soft_outlines ? 4 * steps < static_cast<double>(pixels)
                           : 16 * steps < static_cast<double>(changes);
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
  bool found = false;
  visit_samples(ids.type, [&]<class Id>(Id /*type*/) {
    if constexpr (std::is_integral_v<Id> && sizeof(Id) <= 4) found = is_soft<Id>(ids);
  });
  return found;
}

std::string_view threshold_advice(const StoredRaster& raster) {
  bool is_plain = false;
  visit_samples(raster.type, [&]<class Sample>(Sample /*type*/) {
    is_plain = is_black_and_white<Sample>(raster);
  });
  return is_plain ? "--from threshold --threshold 127" : "--from threshold --threshold otsu";
}

}  // namespace kernelscope::io
