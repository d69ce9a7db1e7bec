#include "app/io/datasets/yolo_description.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace kernelscope::io {
namespace {

namespace fs = std::filesystem;

// YOLO finds an image's labels by putting `labels` for the last `images` in its path.
fs::path images_beside(const fs::path& labels) {
  std::vector<fs::path> parts(labels.begin(), labels.end());
  const auto last = std::find(parts.rbegin(), parts.rend(), "labels");
  if (last == parts.rend()) return labels;
  *last = "images";
  fs::path images;
  for (const fs::path& part : parts) images /= part;
  return images;
}

}  // namespace

std::string yolo_description(const std::string& labels, const std::string& photos,
                             const ClassMap& classes, std::uint32_t count) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(labels));
  const fs::path images = fs::is_directory(photos) ? fs::canonical(photos) : images_beside(folder);
  YAML::Emitter yaml;
  yaml << YAML::Comment("To validate on other images than those it trains on, change val.")
       << YAML::BeginMap;
  for (const char* part : {"train", "val"})
    yaml << YAML::Key << part << YAML::Value << YAML::DoubleQuoted
         << images.lexically_relative(folder).string();
  yaml << YAML::Key << "names" << YAML::Value << YAML::BeginMap;
  for (std::uint32_t number = 0; number < count; ++number)
    yaml << YAML::Key << number << YAML::Value << YAML::DoubleQuoted << classes.name_of(number);
  yaml << YAML::EndMap << YAML::EndMap;
  return std::string(yaml.c_str()) + '\n';
}

}  // namespace kernelscope::io
