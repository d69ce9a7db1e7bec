// Generated test images. The same name, size and seed give the same pixels.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "app/io/image.hpp"

namespace kernelscope::scenes {

enum class Pattern : std::uint8_t { ramps, shapes, noise, spiral, checker, pebbles, segments };

struct PatternInfo {
  Pattern pattern;
  std::string_view name;
  std::string_view summary;
  Size default_size;
};

// In the order of the enumeration.
inline constexpr std::array<PatternInfo, 7> patterns = {{
    {Pattern::ramps, "ramps", "colour ramps with a checker", {611, 397}},
    {Pattern::shapes, "shapes", "a scene of labelled shapes", {1920, 1080}},
    {Pattern::noise, "noise", "uniform colour noise", {1920, 1080}},
    {Pattern::spiral, "spiral", "one long weak edge with a strong end", {1024, 1024}},
    {Pattern::checker, "checker", "black and white squares", {1920, 1080}},
    {Pattern::pebbles, "pebbles", "stones on sand, like a photograph", {1920, 1080}},
    {Pattern::segments, "segments", "a segmenter's mask: blobs, specks and holes", {256, 256}},
}};

// Whether its mask holds the objects in its picture.
constexpr bool is_scene(Pattern pattern) {
  return pattern == Pattern::shapes || pattern == Pattern::pebbles;
}

// Throws an ArgumentError that lists the names.
const PatternInfo& find_pattern(std::string_view name);

// `spiral`, `checker` and `segments` are gray, the others RGB. An empty size throws an
// ArgumentError.
io::Picture generate_picture(Pattern pattern, Size size, std::uint32_t seed = 0);

// 8-bit ids. For a scene, the objects of the picture with the same seed; for the others, the
// checker's squares, noise, the spiral's line, or 255 on the segments.
io::Mask generate_mask(Pattern pattern, Size size, std::uint32_t seed = 0);

}  // namespace kernelscope::scenes
