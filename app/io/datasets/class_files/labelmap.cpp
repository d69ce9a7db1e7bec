// CVAT's labelmap.txt, with lines of NAME:R,G,B:PARTS:ACTIONS.
#include <algorithm>

#include "app/base/text.hpp"
#include "app/io/datasets/class_files/forms.hpp"

namespace kernelscope::io {
namespace {

struct Label {
  std::string name;
  std::optional<std::uint32_t> color;
};

// A name may have colons, and all that follows the colour may be left out.
std::optional<Label> label_in(std::string_view line) {
  auto colons_left = std::ranges::count(line, ':');
  for (std::size_t colon = line.find(':'); colon != std::string_view::npos && colon > 0;
       colon = line.find(':', colon + 1)) {
    --colons_left;
    const std::string_view rest = line.substr(colon + 1);
    const std::string_view field = trim(rest.substr(0, rest.find(':')));
    const bool is_triple =
        std::ranges::count(field, ',') == 2 && field.find_first_of("([") == std::string_view::npos;
    const std::optional<std::uint32_t> color = is_triple ? parse_color(field) : std::nullopt;
    if (color || (field.empty() && colons_left == 2)) {
      return Label{unquote(trim(line.substr(0, colon))), color};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<ClassMap> read_cvat_labelmap(const ClassFile& file) {
  if (file.content.empty() || !label_in(file.content.front().text)) return std::nullopt;
  ClassMap map;
  map.ids_are_places = true;
  for (const ClassLine& line : file.lines) {
    file.at(line, [&] {
      const std::optional<Label> label = label_in(trim(line.text));
      if (label && line.is_name_or_comment()) fail_name_or_comment();
      if (line.is_comment()) return;
      if (!label) fail("this line of a labelmap is not NAME:R,G,B::");
      const auto number = static_cast<std::uint32_t>(map.names().size());
      map.add_ids(number, number, number);
      map.add_name(number, label->name);
      if (label->color) map.add_color(*label->color, number);
    });
  }
  return map;
}

}  // namespace kernelscope::io
