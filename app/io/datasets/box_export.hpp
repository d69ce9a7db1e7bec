// Boxes as text, written frame by frame so that memory stays flat.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "app/io/datasets/classes.hpp"
#include "app/io/datasets/measure_columns.hpp"
#include "app/io/output/output_file.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::io {

// A summary is CSV with a row for each frame. With outlines, COCO and YOLO hold polygons.
enum class BoxFormat : std::uint8_t { table, csv, json, coco, yolo, summary };

// Writes one document. YOLO is a document for each image: give each its own file and writer.
//
//   OutputFile out(path);   // "-" for standard output
//   auto writer = make_box_writer(format, out, classes);
//   for (...) writer->add(frame);
//   writer->finish();
//   out.commit();
class BoxWriter {
 public:
  virtual ~BoxWriter() = default;

  // For COCO and YOLO, an id with no class throws an ArgumentError that names the file. Nothing of
  // that frame is written, and the writer can go on. A failed write throws a FileError.
  virtual void add(const FrameBoxes& frame) = 0;
  virtual void finish() {}
};

// `out` outlives the writer. Only COCO and YOLO use the classes, and only the others the columns.
std::unique_ptr<BoxWriter> make_box_writer(BoxFormat format, OutputFile& out,
                                           const ClassMap& classes = {},
                                           const MeasureColumns& columns = {});

// The lines of a YOLO file. Throws as add() does.
std::string yolo_lines(const FrameBoxes& frame, const ClassMap& classes);

// A whole document of one frame. Returns the path written.
std::string write_boxes(const std::string& path, BoxFormat format, const FrameBoxes& frame,
                        const ClassMap& classes = {}, Existing existing = Existing::replace,
                        const MeasureColumns& columns = {});

}  // namespace kernelscope::io
