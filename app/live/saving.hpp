// Saves a snapshot. Each function that does returns the path that it wrote.
#pragma once

#include <string>

#include "app/io/datasets/box_export.hpp"
#include "app/io/output/overlay.hpp"
#include "app/live/results.hpp"
#include "app/recipes/recipe.hpp"

namespace kernelscope::live {

struct Destination {
  std::string path = {};
  io::WriteOptions writing = io::Existing::keep;
};

// What an export of the table writes.
struct Export {
  io::BoxFormat format = io::BoxFormat::csv;
  bool has_polygons = false;
  bool ids_are_classes = false;  // a mask's; otherwise every object is of one class
};

struct Overlays {
  Layer picture = {};       // black if null
  io::Range contrast = {};  // of that picture, if it is deep
  float mark_opacity = 1;
  io::MaskStyle mask = {};
  bool draws_boxes = true;
  int width = 0;  // to enlarge it to, if above the image's
};

// Names for the files: photo-canny.png, or clip-12-canny.png for a frame of many.
std::string plain_name(const Snapshot& snapshot);
std::string overlay_name(const Snapshot& snapshot);
std::string table_name(const Snapshot& snapshot, const Export& wanted);
// These are of all the frames.
std::string frames_table_name(const Snapshot& snapshot, io::BoxFormat format);
std::string chain_name(const Image& image);

// The chosen step's output. For a table, the ids of its rows.
std::string save_plain(const Snapshot& snapshot, const Destination& to);

std::string save_with_overlays(const Snapshot& snapshot, const Overlays& overlays,
                               const Destination& to);

// None unless the request measures.
io::MeasureColumns columns_of(const Snapshot& snapshot);

std::string save_table(const Snapshot& snapshot, const Export& wanted, const Destination& to);

// How a script reads this image. `file` is its path, or where `made_by` writes it.
ScriptInput script_input(const Image& image, const std::string& file,
                         const std::string& made_by = "");

}  // namespace kernelscope::live
