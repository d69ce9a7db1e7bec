#include "tests/gpu/variants.hpp"

#include "gpu/presentation/presentation.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/runtime/text.hpp"

namespace kernelscope::test {
namespace {

using Type = Parameter::Type;

// Numbers rise, and words come last.
std::vector<double> samples_of(Operation operation, const Parameter& parameter) {
  const Control* control = presentation_of(operation).control(parameter.name);
  const double slider_end = control != nullptr ? control->slider_end : 0;
  std::vector<double> all{parameter.initial};
  const double least = parameter.least;
  const double most = parameter.most;
  if (parameter.type == Type::flag) all = {0, 1};
  if (control != nullptr && control->unit == Control::Unit::value) {
    all = {0, 1, 2, 127, 127.5, 128, 253, 254, 255};
  } else if (control != nullptr && control->unit == Control::Unit::difference) {
    all = {-255, -254, -0.5, 0, 0.5, 1, 254, 255};
  } else if (parameter.type == Type::real) {
    for (const double part : {0.0, 0.02, 0.03, 0.05, 0.14, 0.4, 100.0}) {
      all.push_back(least + part * (slider_end > 0 ? slider_end : most));
    }
  }
  if (parameter.type == Type::whole && slider_end > 0) {
    all = {least, least + 1, least + slider_end / 40, most};
  } else if (parameter.type == Type::odd || parameter.type == Type::whole) {
    const double middle = std::floor((least + most) / 2);
    all.insert(all.end(),
               {least, least + 1, least + 2, middle, middle + 1, most - 2, most - 1, most});
    // A small window may have a kernel of its own.
    for (int size = 1; parameter.type == Type::odd && size <= 31; size += most <= 31 ? 2 : 10)
      all.push_back(size);
  }
  std::erase_if(all, [&](double value) {
    return !parameter.allows(value) || parameter.word_for(value) != nullptr;
  });
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  for (const Parameter::Word& word : parameter.words) all.push_back(word.value);
  return all;
}

std::vector<Variant> input_types(Operation operation) {
  const Kind kind = describe(operation).inputs.front();
  std::vector<Variant> all;
  for (const bool other : {false, true}) {
    if (kind == Kind::picture) {
      for (const int bytes : {3, 4, 1}) all.push_back({.input_bytes = bytes, .blue_first = other});
    } else if (kind == Kind::ids) {
      for (const int bytes : {1, 2, 4}) all.push_back({.input_bytes = bytes, .signed_ids = other});
    }
  }
  if (describe(operation).inputs.size() > 1) {
    for (std::size_t i = 0; i < all.size(); ++i) all[i].intensity_bytes = (i + i / 3) % 3;
  }
  return all.empty() ? std::vector<Variant>(1) : all;
}

// The same work at 16 bits, with its levels as far up their range.
std::vector<Variant> at_16_bits(Operation operation, std::vector<Variant> variants) {
  if (find_version(operation, "tuned").depth == Depth::bits8) return {};
  for (Variant& variant : variants) {
    variant.sample = Sample::u16;
    for (auto& [name, value] : variant.values) {
      if (name == "level" || name == "offset" || name == "least_level") value *= 257;
    }
  }
  return variants;
}

// Values at which a version has gone wrong, or could, that no description foretells.
std::vector<Variant> traps(Operation operation) {
  std::vector<Variant> all;
  if (operation == Operation::canny) {
    const std::vector<std::pair<double, double>> thresholds{
        {0, 1e9},    {79.9, 80.1}, {0.5, 1.5},  {300, 700}, {1019, 1020},
        {900, 1529}, {2047, 2049}, {10, 32768}, {5, 65540}, {1e12, 1e300}};
    for (const auto& [low, high] : thresholds) {
      for (const double l2 : {0, 1}) all.push_back({{{"low", low}, {"high", high}, {"l2", l2}}});
    }
  }
  if (operation == Operation::boxes) {
    // Some of these do not fit the narrower ids, and must then match none.
    for (Variant variant : input_types(operation)) {
      for (const double id : {1, 255, 256, 65535, 0x01010101}) {
        variant.values = {{"background", id}};
        all.push_back(variant);
      }
    }
  }
  if (operation == Operation::label) {
    for (Variant variant : input_types(Operation::boxes)) {
      for (const double background : {0.0, 255.0, no_number}) {
        for (const double connectivity : {8, 4}) {
          variant.values = {
              {"from_ids", 1}, {"background", background}, {"connectivity", connectivity}};
          all.push_back(variant);
        }
      }
    }
  }
  if (operation == Operation::clean) {
    for (Variant variant : input_types(Operation::boxes)) {
      for (const double connectivity : {8, 4}) {
        const double background = connectivity == 8 ? 0 : variant.signed_ids ? -1 : 255;
        variant.values = {{"from_ids", 1},
                          {"background", background},
                          {"connectivity", connectivity},
                          {"holes", 40},
                          {"specks", 2}};
        all.push_back(variant);
      }
    }
  }
  if (operation == Operation::color) {
    for (const double low : {0, 1, 149, 150, 151, 179}) {
      for (const double high : {0, 30, 149, 150, 179})
        all.push_back({{{"hue_low", low}, {"hue_high", high}}, 3});
    }
    for (const auto& [low, high] : {std::pair(0, 0), {255, 255}, {90, 91}, {91, 90}}) {
      all.push_back({{{"saturation_low", low}, {"saturation_high", high}}, 3});
      all.push_back({{{"value_low", low}, {"value_high", high}}, 4});
    }
  }
  if (operation == Operation::threshold) {
    for (const double level : {no_number, -no_number})
      all.push_back({{{"level", level}, {"least_level", 140}}});
    for (const double size : {3, 23, 25, 27, 33, 63, 65, 101})
      all.push_back({{{"adaptive", size}, {"offset", -15}}});
  }
  return all;
}

// Each turn takes the next of every choice, and numbers up to the middle of their range.
std::vector<Variant> in_turns(Operation operation) {
  constexpr std::size_t turns = 4;
  std::vector<Variant> all;
  const std::vector<Variant> types = input_types(operation);
  for (std::size_t turn = 0; turn < turns; ++turn) {
    Variant& variant = all.emplace_back(types[turn % types.size()]);
    for (const Parameter& parameter : describe(operation).parameters) {
      const std::vector<double> samples = samples_of(operation, parameter);
      const std::size_t initial = std::ranges::find(samples, parameter.initial) - samples.begin();
      const bool is_number =
          turn > 0 && parameter.type != Type::flag && parameter.type != Type::choice;
      variant.values.emplace_back(
          parameter.name, samples[is_number ? turn * (samples.size() - 1) / (2 * (turns - 1))
                                            : (initial + turn) % samples.size()]);
    }
    if (describe(operation).parameters.empty() && types.size() == 1) break;
  }
  return all;
}

std::vector<Variant> main_variants_of_bytes(Operation operation) {
  switch (operation) {
    case Operation::blur:
      return {
          {}, {{{"size", 3}}}, {{{"size", 7}, {"sigma", 1.4}}}, {{{"size", 9}}}, {{{"size", 31}}}};
    case Operation::canny:
      return {{}, {{{"low", 40}, {"high", 300}, {"l2", 1}}}};
    case Operation::threshold:
      return {{{{"level", 150}}},
              {{{"adaptive", 7}, {"offset", 3}}},
              {{{"adaptive", 101}, {"offset", -15}, {"invert", 1}}},
              {{{"level", -no_number}, {"least_level", 60}}},
              {{{"level", no_number}, {"invert", 1}}}};
    case Operation::label:
      return {{{{"threshold", 150}}},
              {{{"threshold", 110}, {"connectivity", 4}}},
              {{{"from_ids", 1}}, 2},
              {{{"from_ids", 1}, {"background", no_number}, {"connectivity", 4}}, 4},
              {{{"threshold", no_number}, {"invert", 1}}}};
    case Operation::morph:
      return {{{{"action", 2}, {"size", 3}}},
              {{{"action", 3}, {"size", 3}}},
              {{{"action", 0}, {"size", 5}, {"shape", 1}}},
              {{{"action", 3}, {"size", 9}}},
              {{{"action", 1}, {"size", 31}}}};
    case Operation::clean:
      return {{{{"holes", 12}, {"specks", 6}}},
              {{{"holes", no_number}, {"connectivity", 4}}},
              {{{"specks", 1500}, {"connectivity", 4}}},
              {{{"specks", 2}, {"clear_border", 1}}},
              {{{"from_ids", 1}, {"holes", no_number}, {"specks", 30}, {"clear_border", 1}}, 2},
              {{{"from_ids", 1}, {"holes", 9}, {"keep_largest", 1}, {"connectivity", 4}}, 4},
              {{{"holes", 1500}, {"keep_largest", 1}}}};
    case Operation::color: {
      std::vector<Variant> all = input_types(operation);
      for (Variant& variant : all)
        variant.values = {{"hue_low", variant.blue_first ? 140 : 20},
                          {"hue_high", 70},
                          {"saturation_low", variant.input_bytes == 1 ? 0 : 60},
                          {"value_high", 220}};
      return all;
    }
    case Operation::watershed:
      return {{}, {{{"tolerance", 0}}}, {{{"tolerance", 2.5}}}};
    case Operation::measure:
      return {{.intensity_bytes = 1},
              {.values = {{"background", no_number}}, .input_bytes = 2},
              {.input_bytes = 4, .intensity_bytes = 2}};
    case Operation::boxes:
      return {{}, {{{"background", no_number}}, 2}, {.input_bytes = 4}};
    default:
      return in_turns(operation);
  }
}

}  // namespace

Values Variant::values_for(Operation operation) const {
  Values all(operation);
  for (const auto& [name, value] : values) all.set(name, value);
  return all;
}

AnyView Variant::input_at(Operation operation, void* data, Size size, std::size_t pitch,
                          Memory memory) const {
  AnyView view = output_at(operation, data, size, pitch, memory);
  view.sample = sample;
  if (kernelscope::describe(operation).inputs.front() != Kind::picture) {
    if (sample == Sample::u8) view.sample = integer_sample(input_bytes, signed_ids);
  } else if (input_bytes == 3) {
    view.channels = blue_first ? Channels::bgr : Channels::rgb;
  } else if (input_bytes == 4) {
    view.channels = blue_first ? Channels::bgra : Channels::rgba;
  }
  return view;
}

Sample Variant::output_sample(Operation operation) const {
  return operation == Operation::clean && input_kind(operation) == Kind::ids
             ? integer_sample(input_bytes, signed_ids)
             : sample;
}

AnyView Variant::intensity_at(void* data, Size size, std::size_t pitch, Memory memory) const {
  if (intensity_bytes == 0) return {};
  AnyView view = output_at(Operation::gray, data, size, pitch, memory);
  view.sample = intensity_bytes == 8   ? Sample::f64
                : intensity_bytes == 4 ? Sample::f32
                                       : integer_sample(intensity_bytes);
  return view;
}

std::string Variant::describe(Operation operation) const {
  std::string text = detail::concat(input_bytes, signed_ids ? " signed" : "", " bytes a pixel",
                                    blue_first ? ", blue first" : "");
  if (sample != Sample::u8)
    text += detail::concat(", as samples of type ", static_cast<int>(sample));
  if (intensity_bytes > 0) text += detail::concat(", ", intensity_bytes, " of intensity");
  for (const Parameter& parameter : kernelscope::describe(operation).parameters) {
    text += detail::concat(", ", parameter.name, ' ', values_for(operation)[parameter.name]);
  }
  return text;
}

AnyView output_at(Operation operation, void* data, Size size, std::size_t pitch, Memory memory,
                  Sample input) {
  AnyView view(size, operation == Operation::clean
                         ? input
                         : describe(operation).output_shape(size, input).sample);
  view.data = data;
  view.pitch = pitch;
  view.memory = memory;
  return view;
}

int output_bytes(Operation operation, Sample input) {
  return describe(operation).output == Kind::table
             ? 0
             : output_at(operation, nullptr, {}, 0, {}, input).pixel_bytes();
}

std::vector<Variant> main_variants(Operation operation) {
  std::vector<Variant> all = main_variants_of_bytes(operation);
  std::ranges::copy(at_16_bits(operation, all), std::back_inserter(all));
  if (operation == Operation::morph)
    all.push_back({.values = {{"action", 2}, {"size", 5}}, .sample = Sample::u16});
  if (operation == Operation::threshold)
    all.push_back({.values = {{"level", 0.1}, {"invert", 1}}, .sample = Sample::f32});
  if (operation == Operation::measure) all.push_back({.input_bytes = 2, .intensity_bytes = 4});
  return all;
}

std::vector<Variant> main_variants(const Version& version) {
  std::vector<Variant> all = main_variants(version.operation);
  std::erase_if(all, [&](const Variant& variant) { return !variant.suits(version); });
  return all;
}

std::vector<Variant> all_variants(Operation operation) {
  std::vector<Variant> all = input_types(operation);
  for (const Parameter& parameter : describe(operation).parameters) {
    // Crossing these would make far too many. traps() has them.
    if (operation == Operation::color || parameter.name == "least_level" ||
        (operation == Operation::clean &&
         (parameter.name == "from_ids" || parameter.name == "background")))
      continue;
    for (const Variant& variant : std::exchange(all, {})) {
      for (const double value : samples_of(operation, parameter)) {
        all.push_back(variant);
        all.back().values.emplace_back(parameter.name, value);
      }
    }
  }
  // A value that is not read needs no more than its first try.
  std::erase_if(all, [&](const Variant& variant) {
    return std::ranges::any_of(variant.values, [&](const auto& value) {
      return !variant.values_for(operation).reads(value.first) &&
             value.second !=
                 samples_of(operation, describe(operation).parameter(value.first)).back();
    });
  });
  std::ranges::copy(traps(operation), std::back_inserter(all));
  std::ranges::copy(at_16_bits(operation, all), std::back_inserter(all));
  if (operation == Operation::measure) all.push_back({.input_bytes = 4, .intensity_bytes = 8});
  if (operation != Operation::threshold) return all;
  using enum Sample;
  for (const Sample sample : {i8, i16, u32, i32, f32, f64}) {
    for (const double level : {-1e300, -3e9, -100.5, 0.0, 0.1, 2e9, 1e300}) {
      for (const double invert : {0, 1})
        all.push_back({.values = {{"level", level}, {"invert", invert}}, .sample = sample});
    }
  }
  return all;
}

}  // namespace kernelscope::test
