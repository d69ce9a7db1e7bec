#include "app/io/datasets/measure_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>

namespace kernelscope::io {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// In a notice, which a conversion's last digits would only clutter.
constexpr int told_digits = 7;

struct Shape {
  std::string_view name;
  double Measures::* value;
  int dimension;
};

constexpr std::array<Shape, 8> shapes{{{"centroid_x", &Measures::centroid_x, 1},
                                       {"centroid_y", &Measures::centroid_y, 1},
                                       {"diameter", &Measures::diameter, 1},
                                       {"perimeter", &Measures::perimeter, 1},
                                       {"major_axis", &Measures::major_axis, 1},
                                       {"minor_axis", &Measures::minor_axis, 1},
                                       {"angle", &Measures::angle, 0},
                                       {"circularity", &Measures::circularity, 0}}};

constexpr std::array intensities{std::tuple{"min", &Measures::min, &Intensity::min},
                                 std::tuple{"max", &Measures::max, &Intensity::max},
                                 std::tuple{"mean", &Measures::mean, &Intensity::mean},
                                 std::tuple{"sum", &Measures::sum, &Intensity::sum},
                                 std::tuple{"std", &Measures::std, &Intensity::std}};

// The lengths of the real shape.
Measures in_real_lengths(Measures object, const PixelSize& pixel) {
  object.centroid_x *= pixel.width;
  object.centroid_y *= pixel.height;
  if (pixel.is_square()) {
    for (double* length :
         {&object.diameter, &object.perimeter, &object.major_axis, &object.minor_axis})
      *length *= pixel.width;
    return object;
  }
  object.diameter *= std::sqrt(pixel.width * pixel.height);
  // Its counts do not tell steps across from steps down.
  object.perimeter = no_value;
  // The axes are the singular values of the matrix whose columns are the two axes, once scaled.
  const double cosine = std::cos(object.angle * std::numbers::pi / 180);
  const double sine = std::sin(object.angle * std::numbers::pi / 180);
  const double a = pixel.width * cosine * object.major_axis;
  const double b = -pixel.width * sine * object.minor_axis;
  const double c = pixel.height * sine * object.major_axis;
  const double d = pixel.height * cosine * object.minor_axis;
  const double product = a * d - b * c;
  object.major_axis = (std::hypot(a + d, c - b) + std::hypot(a - d, c + b)) / 2;
  object.minor_axis = product > 0 ? product / object.major_axis : 0;
  return object;
}

void add_intensities(std::vector<MeasureColumn>& columns, int channels) {
  for (const auto& [name, own, of_channel] : intensities) {
    columns.push_back({name, [own = own](const FrameBoxes& frame, std::size_t row) {
                         return frame.has_intensity ? frame.measures[row].*own : no_value;
                       }});
  }
  for (int channel = 0; channel < channels; ++channel) {
    for (const auto& [name, own, of_channel] : intensities) {
      columns.push_back({fmt::format("{}_{}", name, channel + 1),
                         [channel, value = of_channel](const FrameBoxes& frame, std::size_t row) {
                           return channel < std::ssize(frame.channels)
                                      ? frame.channels[channel][row].*value
                                      : no_value;
                         }});
    }
  }
}

void add_axes(std::vector<MeasureColumn>& columns) {
  for (const auto& [name, axis] :
       {std::pair{"t", &Position::t}, {"z", &Position::z}, {"c", &Position::c}}) {
    columns.push_back({name, [axis = axis](const FrameBoxes& frame, std::size_t /*row*/) {
                         const bool has_it =
                             frame.position && (axis != &Position::c || frame.position->c > 0);
                         return has_it ? *frame.position.*axis : no_value;
                       }});
  }
}

std::vector<MeasureColumn> scaled_columns() {
  std::vector<MeasureColumn> columns;
  const auto add = [&](std::string_view name, int dimension, auto value) {
    columns.push_back({fmt::format("{}_scaled", name),
                       [value](const FrameBoxes& frame, std::size_t row) {
                         return frame.pixel_size ? value(frame.measures[row], *frame.pixel_size)
                                                 : no_value;
                       },
                       dimension});
  };
  add("width", 1, [](const Measures& object, const PixelSize& pixel) {
    return object.box.width() * pixel.width;
  });
  add("height", 1, [](const Measures& object, const PixelSize& pixel) {
    return object.box.height() * pixel.height;
  });
  add("area", 2, [](const Measures& object, const PixelSize& pixel) {
    return pixel.width * pixel.height * object.box.area;
  });
  for (const Shape& shape : shapes) {
    if (shape.dimension == 0) continue;
    add(shape.name, 1, [value = shape.value](const Measures& object, const PixelSize& pixel) {
      return in_real_lengths(object, pixel).*value;
    });
  }
  return columns;
}

}  // namespace

TableShape shape_of(const FrameBoxes& frame) {
  return {frame.has_intensity, static_cast<int>(frame.channels.size()), frame.position.has_value(),
          frame.pixel_size ? frame.pixel_size->unit : ""};
}

std::optional<PixelSize> pixel_size_of(const Input& input) {
  const std::optional<PixelSize>& own = input.stack.pixel_size;
  const std::optional<PixelSize> of_photo =
      input.measured_photo ? input.measured_photo->stack.pixel_size : std::nullopt;
  if (!own || !of_photo || agree(*own, *of_photo)) return own ? own : of_photo;
  throw FileError(
      input.path,
      fmt::format("its pixels are {}, but those of its photo {} are {}; --pixel-size settles it",
                  to_text(*own, told_digits), input.photo, to_text(*of_photo, told_digits)));
}

TableShape settle_table(std::span<Input> inputs, bool reads_pictures,
                        const std::optional<PixelSize>& given,
                        const std::function<void(const Input&, const std::string&)>& say) {
  TableShape shape{.has_intensity = reads_pictures, .unit = given ? given->unit : ""};
  for (Input& input : inputs) {
    shape.has_intensity |= !input.photo.empty();
    if (!input.error.empty()) continue;
    const Stack& measured = input.measured_photo ? input.measured_photo->stack : input.stack;
    if ((reads_pictures || input.measured_photo) && measured.channel_count > 1)
      shape.channels = std::max(shape.channels, measured.channel_count);
    shape.has_axes |= input.stack.lengths || measured.lengths;
    std::optional<PixelSize> size;
    try {
      size = pixel_size_of(input);
    } catch (const FileError& error) {
      if (!given) input.error = error.what();
      size = given && agree(*given, *input.stack.pixel_size) ? measured.pixel_size
                                                             : input.stack.pixel_size;
    }
    if (given && size && !agree(*given, *size))
      say(input, fmt::format("--pixel-size {} takes the place of the file's {}",
                             to_text(*given, told_digits), to_text(*size, told_digits)));
    if (shape.unit.empty() && size) shape.unit = size->unit;
    input.stack.pixel_size = given || !size ? given : in_unit(*size, shape.unit);
  }
  return shape;
}

MeasureColumns measure_columns(const TableShape& shape) {
  MeasureColumns columns{.unit = shape.unit};
  for (const auto& [name, value, dimension] : shapes) {
    columns.in_pixels.push_back({std::string(name),
                                 [value = value](const FrameBoxes& frame, std::size_t row) {
                                   return frame.measures[row].*value;
                                 },
                                 dimension});
  }
  if (shape.has_intensity) add_intensities(columns.in_pixels, shape.channels);
  if (shape.has_axes) add_axes(columns.in_pixels);
  if (!shape.unit.empty()) columns.scaled = scaled_columns();
  return columns;
}

}  // namespace kernelscope::io
