// The data.yaml that tells Ultralytics' YOLO where a set's images are, and what its classes are.
#pragma once

#include <cstdint>
#include <string>

#include "app/io/datasets/classes.hpp"

namespace kernelscope::io {

inline constexpr std::uint32_t most_yolo_classes = 10'000;

// For a file in the folder `labels`. With no folder of photos it names the one where YOLO keeps
// them. Its names must have no gaps, so the classes below `count` that have none get their numbers.
std::string yolo_description(const std::string& labels, const std::string& photos,
                             const ClassMap& classes, std::uint32_t count);

}  // namespace kernelscope::io
