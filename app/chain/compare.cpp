#include "app/chain/compare.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelscope {
namespace {

std::string box_text(const Box* box) {
  if (box == nullptr) return "no box";
  return fmt::format("({}, {}) to ({}, {}) with area {}", box->x0, box->y0, box->x1, box->y1,
                     box->area);
}

void summarise(Difference& difference, std::string_view one, std::string_view many) {
  if (!difference.any()) return;
  difference.description = fmt::format("{} {}, first at row {}, column {}: {}", difference.count,
                                       difference.count == 1 ? one : many, difference.row,
                                       difference.column, difference.description);
}

// Of tables whose boxes are equal.
Difference compare_sums(const Findings& actual, const Findings& expected) {
  Difference difference;
  for (std::size_t i = 0; i < actual.sums.size(); ++i) {
    if (actual.sums[i] == expected.sums.at(i) &&
        (expected.intensities.empty() || actual.intensities.at(i) == expected.intensities[i]))
      continue;
    const Box& box = actual.boxes[i];
    if (!difference.any())
      difference = {0, box.y0, box.x0, fmt::format("id {} has other sums", box.id)};
    ++difference.count;
  }
  summarise(difference, "object differs", "objects differ");
  return difference;
}

// The difference of two ids, or of two bytes of a mask, says nothing.
Difference with_largest_error(Difference difference, Operation operation) {
  const Kind kind = describe(operation).output;
  if (kind == Kind::mask || kind == Kind::ids || kind == Kind::table) difference.largest_error = 0;
  if (difference.any() && difference.largest_error > 0)
    difference.description +=
        fmt::format("; the largest error is {:.4g}", difference.largest_error);
  return difference;
}

std::string shape_text(const AnyView& image) {
  const int channels = channel_count(image.channels);
  return fmt::format("{}x{}{}", image.size.width, image.size.height,
                     channels == 1 ? "" : fmt::format(" in {} channels", channels));
}

// Other programs save gray as three equal channels, add an opaque alpha, and give a mask as 0
// and 1.
AnyView as_meant(const AnyView& saved, const Answer& actual, bool is_mask, AnyImage& room) {
  const AnyView& shape = actual.pixels.view();
  const int has = channel_count(saved.channels);
  const int gets = channel_count(shape.channels);
  const bool is_same_array = actual.is_array && saved.pixels() * has == shape.pixels() * gets;
  if (!is_same_array && (saved.size != shape.size || has < gets)) return saved;
  AnyView wide = shape;
  wide.sample = Sample::f64;
  auto* const values = static_cast<double*>(room.reshape(wide).data);
  for (int y = 0, item = 0; y < saved.size.height; ++y) {
    for (int x = 0; x < saved.size.width; ++x) {
      for (int channel = 0; channel < has; ++channel) {
        double value = channel_at(saved, x, y, channel);
        if (!is_same_array && channel >= gets) {
          if (channel < 3 && value != channel_at(saved, x, y)) return saved;
          continue;
        }
        if (is_mask && value == 1) value = 255;
        (is_same_array ? values[item++]
                       : room.view().view<double, Memory::host>().row(y)[x * gets + channel]) =
            value;
      }
    }
  }
  return room.view();
}

Findings of_image(const Answer& answer, std::uint32_t image) {
  const Findings& all = answer.findings;
  const auto part = [](const auto& whole, std::size_t first, std::size_t count) {
    return whole.empty() ? whole
                         : std::vector(whole.begin() + first, whole.begin() + first + count);
  };
  const std::size_t figures = describe(answer.operation).figures.size();
  // A user's kernel gives no image column.
  const auto rows = std::ranges::equal_range(all.images, image);
  const std::size_t first = rows.begin() - all.images.begin();
  const std::size_t count = answer.images == 1 ? all.boxes.size() : rows.size();
  return {.figures = part(all.figures, image * figures, figures),
          .boxes = part(all.boxes, first, count),
          .sums = part(all.sums, first, count),
          .intensities = part(all.intensities, first, count)};
}

Difference compare_image(const Answer& actual, const Answer& expected, int image) {
  const Findings got = of_image(actual, image);
  const Findings right = of_image(expected, image);
  Difference difference =
      expected.pixels.view().empty()
          ? compare(got.boxes, right.boxes)
          : compare(actual.pixels.view().image(image), expected.pixels.view().image(image),
                    expected.tolerance, expected.is_array);
  if (!difference.any() && !got.sums.empty()) difference = compare_sums(got, right);
  const auto [figure, right_figure] = std::ranges::mismatch(got.figures, right.figures);
  if (difference.any() || figure == got.figures.end()) return difference;
  return {.count = 1,
          .description =
              fmt::format("it reports a {} of {}, not {}",
                          describe(expected.operation).figures.at(figure - got.figures.begin()),
                          *figure, *right_figure)};
}

}  // namespace

Answer download_answer(Chain& chain) {
  Answer answer{.operation = chain.version().operation,
                .findings = chain.findings(),
                .images = chain.input().count};
  if (describe(answer.operation).output != Kind::table) {
    answer.pixels.copy_from(chain.output(), chain.stream());
    chain.wait();
  }
  if (const SharedKernel& kernel = chain.step().user_kernel) {
    const user_kernel::Plan& plan = kernel->file->plan;
    answer.tolerance = {plan.absolute_tolerance, plan.relative_tolerance};
    answer.is_array = user_kernel::gives_array(plan);
  }
  return answer;
}

Difference compare(const AnyView& actual, const AnyView& expected, Tolerance tolerance,
                   bool is_array) {
  Difference difference;
  for_each_unequal_pixel(actual, expected, tolerance, [&](const PixelError& pixel) {
    const auto [x, y, error, is_wrong] = pixel;
    difference.largest_error = std::max(difference.largest_error, error);
    if (!is_wrong || difference.count++ > 0) return;
    difference.row = y;
    difference.column = x;
    difference.description =
        fmt::format("{}, not {}", pixel_text(actual, x, y), pixel_text(expected, x, y));
  });
  if (is_array && difference.any()) {
    difference.description = fmt::format("{} {}, first at index {}: {}", difference.count,
                                         difference.count == 1 ? "item differs" : "items differ",
                                         difference.column, difference.description);
  } else {
    summarise(difference, "pixel differs", "pixels differ");
  }
  return difference;
}

Difference compare(const std::vector<Box>& actual, const std::vector<Box>& expected) {
  Difference difference;
  auto next_got = actual.begin();
  auto next_wanted = expected.begin();
  while (next_got != actual.end() || next_wanted != expected.end()) {
    const bool only_got = next_wanted == expected.end() ||
                          (next_got != actual.end() && next_got->id < next_wanted->id);
    const bool only_wanted =
        !only_got && (next_got == actual.end() || next_wanted->id < next_got->id);
    const Box* got = only_wanted ? nullptr : &*next_got++;
    const Box* wanted = only_got ? nullptr : &*next_wanted++;
    if (!only_got && !only_wanted && *got == *wanted) continue;
    if (!difference.any()) {
      const Box& box = only_got ? *got : *wanted;
      difference = {0, box.y0, box.x0,
                    fmt::format("id {} has {}, not {}", box.id, box_text(got), box_text(wanted))};
    }
    ++difference.count;
  }
  summarise(difference, "box differs", "boxes differ");
  return difference;
}

Difference compare(const Answer& actual, const OutsideAnswer& expected, const Settings& settings,
                   const ChainInput& input) {
  AnyImage stored;
  AnyImage meant;
  const AnyView got = in_stored_units(actual.pixels.view(), settings, input, stored);
  const bool is_mask = kind_after(settings, settings.last().id()) == Kind::mask;
  const AnyView wanted = as_meant(expected.values.view(), actual, is_mask, meant);
  if (shape_text(got) != shape_text(wanted)) {
    throw ArgumentError(fmt::format("{} is {}, and the output is {}", expected.path,
                                    shape_text(wanted), shape_text(got)));
  }
  return with_largest_error(compare(got, wanted, actual.tolerance, actual.is_array),
                            actual.operation);
}

Difference compare(const Answer& actual, const Answer& expected) {
  Difference all;
  for (int image = 0; image < expected.images; ++image) {
    const Difference own = compare_image(actual, expected, image);
    const double largest = std::max(all.largest_error, own.largest_error);
    if (own.any() && !all.any()) {
      all = own;
      if (expected.images > 1)
        all.description = fmt::format("in image {}, {}", image, own.description);
    } else {
      all.count += own.count;
    }
    all.largest_error = largest;
  }
  return with_largest_error(all, expected.operation);
}

}  // namespace kernelscope
