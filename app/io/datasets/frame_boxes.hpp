// One frame's rows of a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/io/datasets/outlines.hpp"
#include "app/io/frames/stack.hpp"
#include "kernelscope/measure.hpp"

namespace kernelscope::io {

struct FrameBoxes {
  std::string file = {};  // any bytes; COCO's file_name, so name the photo there
  int frame = 0;
  Size size = {};
  std::span<const Box> boxes = {};          // written in this order; an id may repeat
  std::span<const Measures> measures = {};  // of each box, where the writer has such columns
  bool has_intensity = false;
  std::span<const std::vector<Intensity>> channels = {};  // for each channel, of each box
  std::optional<Position> position = {};
  std::optional<PixelSize> pixel_size = {};  // in the table's unit
  std::optional<double> level = {};          // of its threshold

  // For COCO and YOLO.
  IdCoding::Kind coding = {};
  std::optional<std::uint32_t> class_of_all = {};  // in place of each id's own
  std::span<const std::string> run_lengths = {};   // of each box, or of none
  std::span<const Outline> outlines = {};          // likewise
  bool may_share_image = false;                    // with the frames that have the same `file`
};

}  // namespace kernelscope::io
