#include "app/io/spread.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace kernelscope::io {
namespace {

template <class Value>
std::span<const Value> row_of(const AnyView& image, int y) {
  return {reinterpret_cast<const Value*>(image.row(y)), image.row_bytes() / sizeof(Value)};
}

// `at_rank(n)` is the value with n before it, in rising order.
Spread spread_by_rank(std::size_t count, const auto& at_rank) {
  if (count == 0) return {};
  const std::size_t last = count - 1;
  return {{at_rank(0), at_rank(last)}, {at_rank(last / 1000), at_rank(last - last / 1000)}};
}

template <class Value>
Spread count_values(const AnyView& image) {
  constexpr int least = +std::numeric_limits<Value>::min();
  std::vector<std::size_t> through(std::size_t{1} << (8 * sizeof(Value)));
  for (int y = 0; y < image.size.height; ++y) {
    for (const Value value : row_of<Value>(image, y)) ++through[value - least];
  }
  for (std::size_t i = 1; i < through.size(); ++i) through[i] += through[i - 1];
  return spread_by_rank(through.back(), [&](std::size_t rank) {
    return static_cast<double>(std::ranges::upper_bound(through, rank) - through.begin() + least);
  });
}

template <class Value>
Spread select_values(const AnyView& image) {
  std::vector<Value> values;
  values.reserve(image.pixels() * channel_count(image.channels));
  for (int y = 0; y < image.size.height; ++y) {
    std::ranges::copy_if(row_of<Value>(image, y), std::back_inserter(values),
                         [](Value value) { return std::isfinite(value); });
  }
  Spread spread = spread_by_rank(values.size(), [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + rank);
    return static_cast<double>(values[rank]);
  });
  spread.is_real = std::is_floating_point_v<Value>;
  spread.is_fractional = spread.is_real && std::ranges::any_of(values, [](double value) {
                           return value != std::trunc(value);
                         });
  return spread;
}

int shift_to_fit(double most) { return most < 256 ? 0 : std::ilogb(most) - 7; }

}  // namespace

void Spread::include(const Spread& other) {
  all = {std::min(all.low, other.all.low), std::max(all.high, other.all.high)};
  usual = {std::min(usual.low, other.usual.low), std::max(usual.high, other.usual.high)};
  is_real |= other.is_real;
  is_fractional |= other.is_fractional;
}

Range Spread::shown() const {
  if (usual.low < usual.high) return usual;
  if (all.low < all.high) return all;
  return all.low > 0 ? Range{0, all.low} : Range{all.low, 1};
}

Spread spread_of(const AnyView& image) {
  return detail::visit_sample(image.sample, [&]<class Value>(Value /*type*/) {
    if constexpr (sizeof(Value) <= 2) {
      return count_values<Value>(image);
    } else {
      return select_values<Value>(image);
    }
  });
}

LevelMapping mapping_for(const Spread& spread, bool is_full) {
  const auto [least, most] = is_full ? spread.all : spread.usual;
  if (spread.is_fractional || (spread.is_real && most <= 1)) {
    const double high = std::max(most, 1.0);
    const bool saves_a_bit = !is_full && least >= high / 2 && least < high;
    return mapping_of({least < 0 || saves_a_bit ? least : 0, high});
  }
  // A sign takes a bit too.
  const bool saves_a_bit =
      !is_full && (least < 0 || shift_to_fit(most - least) < shift_to_fit(most));
  const double low = saves_a_bit ? least : 0;
  // A shift is such a mapping too, exactly, since the span is then 255 times a power of two.
  return {low, std::ldexp(255, shift_to_fit(most - low)), 0};
}

Picture mapped(const AnyView& image, const LevelMapping& mapping) {
  const auto level_of = [mapping](double value) -> std::uint8_t {
    const double level = (value - mapping.low) * 255 / mapping.span + mapping.bias;
    return level > 0 ? static_cast<std::uint8_t>(std::min(level, 255.0)) : 0;  // NaN too
  };
  Picture picture;
  picture.reshape(image.size, image.channels);
  detail::visit_sample(image.sample, [&]<class Value>(Value /*type*/) {
    const auto map_rows = [&](const auto& map) {
      for (int y = 0; y < image.size.height; ++y)
        std::ranges::transform(row_of<Value>(image, y), picture.row(y), map);
    };
    if constexpr (sizeof(Value) <= 2) {
      using Index = std::make_unsigned_t<Value>;
      std::vector<std::uint8_t> table(std::size_t{1} << (8 * sizeof(Value)));
      for (std::size_t i = 0; i < table.size(); ++i) table[i] = level_of(static_cast<Value>(i));
      map_rows([levels = table.data()](Value value) { return levels[static_cast<Index>(value)]; });
    } else {
      map_rows(level_of);
    }
  });
  return picture;
}

}  // namespace kernelscope::io
