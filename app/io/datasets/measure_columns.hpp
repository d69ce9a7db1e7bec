// The columns that measure adds to those of boxes, for files and for the window alike.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/io/datasets/frame_boxes.hpp"
#include "app/io/frames/inputs.hpp"

namespace kernelscope::io {

// What decides a table's columns.
struct TableShape {
  bool has_intensity = false;
  int channels = 0;  // that have columns of their own
  bool has_axes = false;
  std::string unit = {};  // of the scaled columns, if there are any
};

TableShape shape_of(const FrameBoxes& frame);

// The size that the input or else its measured photo has. Throws a FileError if the two disagree.
std::optional<PixelSize> pixel_size_of(const Input& input);

// For all the frames of a run. Each input gets its pixel size in the run's unit, which is `given`
// or else the first file's, or an error. `say` gets the notices.
TableShape settle_table(std::span<Input> inputs, bool reads_pictures,
                        const std::optional<PixelSize>& given,
                        const std::function<void(const Input&, const std::string&)>& say);

struct MeasureColumn {
  std::string name = {};
  std::function<double(const FrameBoxes&, std::size_t row)> value = {};  // NaN where there is none
  int dimension = 0;  // 1 for a length, and 2 for an area
};

struct MeasureColumns {
  std::vector<MeasureColumn> in_pixels = {};
  std::string unit = {};  // of the scaled ones, if there are any
  std::vector<MeasureColumn> scaled = {};
};

MeasureColumns measure_columns(const TableShape& shape);

}  // namespace kernelscope::io
