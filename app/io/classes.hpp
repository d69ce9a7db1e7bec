// Which class each id belongs to, for COCO and YOLO.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace kernelscope::io {

class ClassMap {
 public:
  // Each id is its own class, as in a class mask.
  ClassMap() = default;

  // Every id is this one class, as in an instance mask or after labelling.
  static ClassMap single(std::uint32_t number = 0, const std::string& name = "object");

  // Lines of `IDS,CLASS[,NAME]`, where IDS is `7`, `1000-1999` or `*` for all others; or one name
  // a line, for ids and classes 0, 1, 2... Both throw a FileError that names the line.
  static ClassMap read(const std::string& path);
  static ClassMap parse(std::string_view bytes, const std::string& file_name);

  // Empty for an id that the map leaves out.
  [[nodiscard]] std::optional<std::uint32_t> class_of(std::uint32_t id) const;

  // The number in digits where the class has no name.
  [[nodiscard]] std::string name_of(std::uint32_t number) const;

  // Every class of the map, by number. Empty when each id is its own class.
  [[nodiscard]] const std::map<std::uint32_t, std::string>& names() const { return names_; }

 private:
  struct Span {
    std::uint32_t last;
    std::uint32_t number;
  };

  void add_rule(std::string_view line);
  void add_span(std::uint32_t first, Span span);

  std::map<std::uint32_t, Span> spans_;  // by first id
  std::optional<std::uint32_t> others_;
  std::map<std::uint32_t, std::string> names_;
};

}  // namespace kernelscope::io
