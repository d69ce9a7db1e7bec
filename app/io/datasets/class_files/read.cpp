// Tells the forms of a class file apart.
#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"
#include "app/io/input_file.hpp"

namespace kernelscope::io {
namespace {

ClassMap read_any_form(const ClassFile& file) {
  for (const auto reader :
       {read_yaml_classes, read_cvat_labelmap, read_class_table, read_class_rules}) {
    if (std::optional<ClassMap> map = reader(file)) return *std::move(map);
  }
  return read_class_names(file);
}

}  // namespace

ClassMap ClassMap::read(const std::string& path) {
  return naming_errors(
      path, [&] { return parse(read_whole(path, most_class_mebibytes, "a class file"), path); });
}

ClassMap ClassMap::parse(std::string_view bytes, const std::string& file_name) {
  return naming_errors(file_name, [&] {
    const std::string text = decode_text(bytes);
    if (text.find('\0') != std::string::npos)
      fail("this is not UTF-8 text; save the classes as CSV UTF-8");
    ClassFile file{file_name, text};
    std::size_t number = 0;
    for (std::string_view line : split_lines(text)) {
      ++number;
      // Spreadsheets leave empty columns, and LabelMe's lists begin with a name for -1.
      line = line.substr(0, line.find_last_not_of(",; \t") + 1);
      if (line.empty() || trim(line) == "__ignore__") continue;
      // A tab at the start ends an empty column.
      file.lines.push_back({line.substr(line.find_first_not_of(' ')), number});
      if (!file.lines.back().is_comment()) file.content.push_back({trim(line), number});
    }
    ClassMap map = read_any_form(file);
    if (map.names().empty()) fail_with_class_forms("it names no class");
    return map;
  });
}

}  // namespace kernelscope::io
