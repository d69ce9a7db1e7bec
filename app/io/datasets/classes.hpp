// Which class each id belongs to, for COCO and YOLO.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/image.hpp"

namespace kernelscope::io {

class ClassMap {
 public:
  // Each id is its own class, as in a class mask.
  ClassMap() = default;

  // Every id is this one class, as in an instance mask or after labelling.
  static ClassMap single(const std::string& name = "object");

  // Ids and classes 0, 1, 2...
  static ClassMap listed(const std::vector<std::string>& names);

  // In any form of class_files/. Both throw a FileError that names the line.
  static ClassMap read(const std::string& path);
  static ClassMap parse(std::string_view bytes, const std::string& file_name);

  // These throw causes without a name, for what has a class or a name already.
  void add_ids(std::uint32_t first, std::uint32_t last, std::uint32_t number);
  void add_others(std::uint32_t number);
  void add_color(std::uint32_t color, std::uint32_t number);
  void add_name(std::uint32_t number, const std::string& name);  // it may be empty

  // Empty for an id that the map leaves out.
  [[nodiscard]] std::optional<std::uint32_t> class_of(std::uint32_t id,
                                                      IdCoding::Kind kind = {}) const;

  // The same, for the one id of a mask that has no other. A lone name covers what is white.
  [[nodiscard]] std::optional<std::uint32_t> class_of_only(std::uint32_t id,
                                                           IdCoding::Kind kind) const;

  // The number in digits where the class has no name.
  [[nodiscard]] std::string name_of(std::uint32_t number) const;

  // Every class of the map, by number. Empty when each id is its own class.
  [[nodiscard]] const std::map<std::uint32_t, std::string>& names() const { return names_; }

  // A text that differs where some id's class does.
  [[nodiscard]] std::string recipe() const;

  // Whether it knows its classes by colour alone.
  [[nodiscard]] bool goes_by_color() const { return !colors_.empty() && ids_are_places; }

  bool ids_are_places = false;         // the file states none, so they count its rows
  bool states_numbers = false;         // of its classes, beside their colours
  bool counts_objects_from_0 = false;  // nobody stated its numbers, and 0 is not the background
  std::vector<std::string> notices;    // on how the file was read

 private:
  struct Span {
    std::uint32_t last;
    std::uint32_t number;
  };

  std::map<std::uint32_t, Span> spans_;  // by first id
  std::map<std::uint32_t, std::uint32_t> colors_;
  std::optional<std::uint32_t> others_;
  std::map<std::uint32_t, std::string> names_;
};

// "12,200,0"
std::string color_text(std::uint32_t color);

}  // namespace kernelscope::io
