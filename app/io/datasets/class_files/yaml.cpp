// Ultralytics' dataset file, whose `names` are a list or a map from numbers.
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

bool has_names_key(const ClassLine& line) {
  std::string_view text =
      line.text.substr(std::min(line.text.find_first_not_of("{\"' "), line.text.size()));
  if (!text.starts_with("names")) return false;
  text.remove_prefix(std::min(text.find_first_not_of("\"' ", 5), text.size()));
  return text.starts_with(':');
}

ClassMap classes_in(const YAML::Node& names) {
  std::size_t bytes = 0;
  const auto name_in = [&](const YAML::Node& node) {
    // A class called null or ~ is no string to YAML.
    if (!node.IsScalar()) fail("each of its names must be plain text; put it in quotes");
    bytes += node.Scalar().size();
    if (bytes > most_class_mebibytes << 20U) {
      fail("its aliases make it too large: a class file has at most {} MiB", most_class_mebibytes);
    }
    return node.Scalar();
  };
  if (names.IsSequence()) {
    std::vector<std::string> list;
    for (const YAML::Node& name : names) list.push_back(name_in(name));
    return ClassMap::listed(list);
  }
  if (!names.IsMap()) fail_with_class_forms("its names are neither a list nor a map");
  ClassMap map;
  for (const auto& entry : names) {
    map.add_name(add_class_ids(map, name_in(entry.first), std::nullopt), name_in(entry.second));
  }
  return map;
}

}  // namespace

std::optional<ClassMap> read_yaml_classes(const ClassFile& file) try {
  if (std::ranges::none_of(file.content, has_names_key)) return std::nullopt;
  const YAML::Node root = YAML::Load(std::string(file.text));
  if (!root.IsMap() || !root["names"]) fail_with_class_forms("its names are not at its top level");
  return classes_in(root["names"]);
} catch (const YAML::Exception& error) {
  throw FileError(fmt::format("{}, line {}", file.name, error.mark.line + 1),
                  "this YAML cannot be read: " + error.msg);
}

}  // namespace kernelscope::io
