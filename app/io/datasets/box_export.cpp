// The formats of boxes.
#include "app/io/datasets/box_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "app/base/text.hpp"

namespace kernelscope::io {
namespace {

template <class... Arguments>
void print(OutputFile& out, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fmt::memory_buffer line;
  fmt::format_to(fmt::appender(line), format, std::forward<Arguments>(arguments)...);
  out.write({line.data(), line.size()});
}

// What goes before each element of a JSON array that has one element a line.
class Separator {
 public:
  const char* next() { return std::exchange(text_, ",\n"); }

 private:
  const char* text_ = "\n";
};

[[noreturn]] void refuse_id(const FrameBoxes& frame, std::uint32_t id, bool is_only_id) {
  const std::string name = fmt::format(
      "id {}{}", id,
      frame.coding == IdCoding::Kind::color ? fmt::format(", the colour {},", color_text(id)) : "");
  // Ignoring the white of a black and white mask would leave nothing.
  throw ArgumentError(
      is_only_id && id == 255
          ? fmt::format("{}: id 255 has no class, and is its only one; give --classes a file with "
                        "one name, or the line 255,CLASS,NAME",
                        printable(frame.file))
          : fmt::format("{}: {} has no class; add it to the --classes file, or use --ignore {}",
                        printable(frame.file), name, id));
}

std::vector<std::uint32_t> classes_of(const FrameBoxes& frame, const ClassMap& classes) {
  const bool has_one_id = std::ranges::all_of(
      frame.boxes, [&](const Box& box) { return box.id == frame.boxes.front().id; });
  std::vector<std::uint32_t> numbers;
  for (const Box& box : frame.boxes) {
    std::optional<std::uint32_t> number = frame.class_of_all;
    if (!number)
      number = has_one_id ? classes.class_of_only(box.id, frame.coding)
                          : classes.class_of(box.id, frame.coding);
    if (!number) refuse_id(frame, box.id, has_one_id);
    numbers.push_back(*number);
  }
  return numbers;
}

// A plain decimal with no exponent and no trailing zeros.
std::string share(double part, int whole) {
  std::string text = fmt::format("{:.9f}", part / whole);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

struct Cell {
  std::string_view name;
  std::string text;  // empty where the frame has no such value
  bool is_number = true;
};

// A writer whose rows may go on with measures.
class RowWriter : public BoxWriter {
 public:
  RowWriter(OutputFile& out, MeasureColumns columns) : out_(out), columns_(std::move(columns)) {}

 protected:
  [[nodiscard]] OutputFile& out() const { return out_; }

  // Those of one row, each as write(cell) gives it. Numbers have that many significant digits.
  template <class Write>
  [[nodiscard]] std::string measures(const FrameBoxes& frame, std::size_t row, int digits,
                                     Write write) const {
    std::string text;
    const auto add = [&](const std::vector<MeasureColumn>& columns) {
      for (const MeasureColumn& column : columns) {
        const double value = row < frame.measures.size() ? column.value(frame, row) : NAN;
        // A sum of whole numbers keeps all its digits.
        const bool is_whole = value == std::floor(value) && std::abs(value) < 0x1p53;
        text += write(Cell{column.name, std::isnan(value) ? ""
                                        : is_whole        ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.{}g}", value, digits)});
      }
    };
    add(columns_.in_pixels);
    if (!columns_.scaled.empty())
      text += write(Cell{"unit", frame.pixel_size ? columns_.unit : "", false});
    add(columns_.scaled);
    return text;
  }

  static constexpr int stored_digits = 12;

 private:
  OutputFile& out_;
  MeasureColumns columns_;
};

// The file comes last, so that the columns line up without knowing the names to come.
class TableWriter : public RowWriter {
 public:
  TableWriter(OutputFile& out, MeasureColumns columns) : RowWriter(out, std::move(columns)) {
    row("frame", "id", "x0", "y0", "x1", "y1", "width", "height", "area",
        measures({}, 0, 0, [](const Cell& cell) { return padded(cell, cell.name); }), "file");
  }

  void add(const FrameBoxes& frame) override {
    constexpr int digits = 6;
    const std::string file = printable(frame.file);
    for (std::size_t i = 0; i < frame.boxes.size(); ++i) {
      const Box& box = frame.boxes[i];
      row(frame.frame, box.id, box.x0, box.y0, box.x1, box.y1, box.width(), box.height(), box.area,
          measures(
              frame, i, digits,
              [](const Cell& cell) { return padded(cell, cell.text.empty() ? "-" : cell.text); }),
          file);
    }
  }

 private:
  static std::string padded(const Cell& cell, std::string_view text) {
    return fmt::format(" {:>{}}", text, std::max<std::size_t>(cell.name.size(), 10));
  }

  template <class... Cells>
  void row(const Cells&... cells) {
    print(out(), "{:>5} {:>10} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>9}{}  {}\n", cells...);
  }
};

class CsvWriter : public RowWriter {
 public:
  CsvWriter(OutputFile& out, MeasureColumns columns) : RowWriter(out, std::move(columns)) {
    print(out, "file,frame,id,x0,y0,x1,y1,width,height,area{}\n",
          measures({}, 0, 0, [](const Cell& cell) { return fmt::format(",{}", cell.name); }));
  }

  void add(const FrameBoxes& frame) override {
    const std::string file = csv_path(frame.file);
    for (std::size_t i = 0; i < frame.boxes.size(); ++i) {
      const Box& box = frame.boxes[i];
      print(out(), "{},{},{},{},{},{},{},{},{},{}{}\n", file, frame.frame, box.id, box.x0, box.y0,
            box.x1, box.y1, box.width(), box.height(), box.area,
            measures(frame, i, stored_digits,
                     [](const Cell& cell) { return ',' + csv_field(cell.text); }));
    }
  }
};

class SummaryWriter : public BoxWriter {
 public:
  explicit SummaryWriter(OutputFile& out) : out_(out) {
    out.write("file,frame,count,area,level\n");
  }

  void add(const FrameBoxes& frame) override {
    std::uint64_t area = 0;
    for (const Box& box : frame.boxes) area += box.area;
    print(out_, "{},{},{},{},{}\n", csv_path(frame.file), frame.frame, frame.boxes.size(), area,
          frame.level ? fmt::format("{:.12g}", *frame.level) : "");
  }

 private:
  OutputFile& out_;
};

class JsonWriter : public RowWriter {
 public:
  JsonWriter(OutputFile& out, MeasureColumns columns) : RowWriter(out, std::move(columns)) {
    out.write(R"({"version": 1, "frames": [)");
  }

  void add(const FrameBoxes& frame) override {
    print(out(), R"({}  {{"file": {}, "frame": {}, "width": {}, "height": {}, "boxes": [)",
          frames_.next(), json_string(frame.file), frame.frame, frame.size.width,
          frame.size.height);
    Separator boxes;
    for (std::size_t i = 0; i < frame.boxes.size(); ++i) {
      const Box& box = frame.boxes[i];
      print(out(),
            R"({}    {{"id": {}, "x0": {}, "y0": {}, "x1": {}, "y1": {}, )"
            R"("width": {}, "height": {}, "area": {}{}}})",
            boxes.next(), box.id, box.x0, box.y0, box.x1, box.y1, box.width(), box.height(),
            box.area, measures(frame, i, stored_digits, member));
    }
    out().write("]}");
  }

  void finish() override { out().write("\n]}\n"); }

 private:
  static std::string member(const Cell& cell) {
    // JSON has no infinity.
    const bool is_null = cell.text.empty() || (cell.is_number && cell.text.ends_with("inf"));
    return fmt::format(R"(, "{}": {})", cell.name,
                       is_null          ? "null"
                       : cell.is_number ? cell.text
                                        : json_string(cell.text));
  }

  Separator frames_;
};

// Annotations stream out. The images, a short line each, and the classes follow at the end.
class CocoWriter : public BoxWriter {
 public:
  CocoWriter(OutputFile& out, ClassMap classes) : out_(out), classes_(std::move(classes)) {
    for (const auto& [number, name] : classes_.names()) categories_.insert(number);
    out_.write(R"({"info": {"description": "Boxes from Kernelscope"}, "licenses": [],)"
               "\n\"annotations\": [");
  }

  void add(const FrameBoxes& frame) override {
    const std::vector<std::uint32_t> numbers = classes_of(frame, classes_);
    const std::uint64_t image_id = image_of(frame);
    categories_.insert(numbers.begin(), numbers.end());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Box& box = frame.boxes[i];
      print(out_,
            R"({}  {{"id": {}, "image_id": {}, "category_id": {}, "bbox": [{}, {}, {}, {}], )"
            R"("area": {}, "iscrowd": 0, "segmentation": {}, "mask_id": {}}})",
            annotation_separator_.next(), ++annotation_id_, image_id, category_of(numbers[i]),
            box.x0, box.y0, box.width(), box.height(), box.area, segmentation_of(frame, i), box.id);
    }
  }

  void finish() override {
    out_.write("\n],\n\"images\": [");
    out_.write(images_);
    out_.write("\n],\n\"categories\": [");
    Separator separator;
    for (const std::uint32_t number : categories_) {
      print(out_, R"({}  {{"id": {}, "name": {}, "supercategory": ""}})", separator.next(),
            category_of(number), json_string(classes_.name_of(number)));
    }
    out_.write("\n]}\n");
  }

 private:
  struct Image {
    std::uint64_t id;
    Size size;
  };

  // To torchvision, 0 is the background.
  [[nodiscard]] std::uint64_t category_of(std::uint32_t number) const {
    return std::uint64_t{number} + (classes_.counts_objects_from_0 ? 1 : 0);
  }

  static std::string segmentation_of(const FrameBoxes& frame, std::size_t row) {
    if (!frame.run_lengths.empty()) {
      return fmt::format(R"({{"size": [{}, {}], "counts": {}}})", frame.size.height,
                         frame.size.width, json_string(frame.run_lengths[row]));
    }
    if (frame.outlines.empty()) return "[]";
    std::string text;
    for (const Polygon& polygon : frame.outlines[row]) {
      const char* before = text.empty() ? "[[" : "], [";
      for (const auto [x, y] : polygon.corners)
        fmt::format_to(std::back_inserter(text), "{}{}, {}", std::exchange(before, ", "), x, y);
    }
    return text + "]]";
  }

  std::uint64_t image_of(const FrameBoxes& frame) {
    if (frame.may_share_image) {
      const auto [known, is_new] =
          shared_.try_emplace(frame.file, Image{image_id_ + 1, frame.size});
      const auto [id, size] = known->second;
      if (size != frame.size) {
        throw ArgumentError(fmt::format(
            "{}: one of its masks is {}x{} and another {}x{}, which is left out",
            printable(frame.file), size.width, size.height, frame.size.width, frame.size.height));
      }
      if (!is_new) return id;
    }
    images_ +=
        fmt::format(R"({}  {{"id": {}, "file_name": {}, "frame": {}, "width": {}, "height": {}}})",
                    image_separator_.next(), ++image_id_, json_string(frame.file), frame.frame,
                    frame.size.width, frame.size.height);
    return image_id_;
  }

  OutputFile& out_;
  ClassMap classes_;
  std::map<std::string, Image> shared_;
  std::set<std::uint32_t> categories_;
  std::string images_;
  Separator image_separator_;
  Separator annotation_separator_;
  std::uint64_t image_id_ = 0;
  std::uint64_t annotation_id_ = 0;
};

class YoloWriter : public BoxWriter {
 public:
  YoloWriter(OutputFile& out, ClassMap classes) : out_(out), classes_(std::move(classes)) {}

  void add(const FrameBoxes& frame) override { out_.write(yolo_lines(frame, classes_)); }

 private:
  OutputFile& out_;
  ClassMap classes_;
};

}  // namespace

std::unique_ptr<BoxWriter> make_box_writer(BoxFormat format, OutputFile& out,
                                           const ClassMap& classes, const MeasureColumns& columns) {
  switch (format) {
    case BoxFormat::table:
      return std::make_unique<TableWriter>(out, columns);
    case BoxFormat::csv:
      return std::make_unique<CsvWriter>(out, columns);
    case BoxFormat::json:
      return std::make_unique<JsonWriter>(out, columns);
    case BoxFormat::summary:
      return std::make_unique<SummaryWriter>(out);
    case BoxFormat::coco:
      return std::make_unique<CocoWriter>(out, classes);
    case BoxFormat::yolo:
      return std::make_unique<YoloWriter>(out, classes);
  }
  throw ArgumentError("unknown format of boxes");
}

std::string yolo_lines(const FrameBoxes& frame, const ClassMap& classes) {
  const std::vector<std::uint32_t> numbers = classes_of(frame, classes);
  const auto [width, height] = frame.size;
  std::string lines;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!frame.outlines.empty()) {
      lines += std::to_string(numbers[i]);
      for (const auto [x, y] : joined(frame.outlines[i]))
        lines += fmt::format(" {} {}", share(x, width), share(y, height));
      lines += '\n';
      continue;
    }
    const Box& box = frame.boxes[i];
    lines += fmt::format("{} {} {} {} {}\n", numbers[i], share(box.x0 + box.width() / 2.0, width),
                         share(box.y0 + box.height() / 2.0, height), share(box.width(), width),
                         share(box.height(), height));
  }
  return lines;
}

std::string write_boxes(const std::string& path, BoxFormat format, const FrameBoxes& frame,
                        const ClassMap& classes, Existing existing, const MeasureColumns& columns) {
  OutputFile out(path, existing);
  const std::unique_ptr<BoxWriter> writer = make_box_writer(format, out, classes, columns);
  writer->add(frame);
  writer->finish();
  return out.commit();
}

}  // namespace kernelscope::io
