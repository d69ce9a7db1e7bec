// Which class each id belongs to.
#include "app/io/datasets/classes.hpp"

#include <algorithm>

#include "app/base/fail.hpp"

namespace kernelscope::io {

ClassMap ClassMap::single(const std::string& name) {
  ClassMap map;
  map.add_others(0);
  map.add_name(0, name);
  map.counts_objects_from_0 = true;
  return map;
}

ClassMap ClassMap::listed(const std::vector<std::string>& names) {
  ClassMap map;
  map.ids_are_places = true;
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    map.add_ids(i, i, i);
    map.add_name(i, names[i]);
  }
  return map;
}

void ClassMap::add_ids(std::uint32_t first, std::uint32_t last, std::uint32_t number) {
  const auto after = spans_.upper_bound(last);
  if (after != spans_.begin() && std::prev(after)->second.last >= first) {
    fail("id {} already has a class", std::max(first, std::prev(after)->first));
  }
  spans_.emplace(first, Span{last, number});
}

void ClassMap::add_others(std::uint32_t number) {
  if (others_) fail("* is given twice");
  others_ = number;
}

void ClassMap::add_color(std::uint32_t color, std::uint32_t number) {
  // Tables that state ids often give all their unused classes one colour.
  const bool is_taken = colors_.try_emplace(color, number).first->second != number;
  if (is_taken && ids_are_places) fail("the colour {} already has a class", color_text(color));
}

void ClassMap::add_name(std::uint32_t number, const std::string& name) {
  std::string& known = names_.try_emplace(number, std::to_string(number)).first->second;
  if (name.empty() || name == known) return;
  if (known != std::to_string(number)) fail("class {} is already named '{}'", number, known);
  known = name;
}

std::optional<std::uint32_t> ClassMap::class_of(std::uint32_t id, IdCoding::Kind kind) const {
  if (names_.empty()) return id;
  const bool is_color = kind == IdCoding::Kind::color;
  if (is_color || (goes_by_color() && id <= 255)) {
    const auto found = colors_.find(is_color ? id : id_of_color(id, id, id));
    if (found != colors_.end()) return found->second;
    if (is_color && goes_by_color()) return std::nullopt;
  }
  const auto after = spans_.upper_bound(id);
  if (after == spans_.begin() || std::prev(after)->second.last < id) return others_;
  return std::prev(after)->second.number;
}

std::optional<std::uint32_t> ClassMap::class_of_only(std::uint32_t id, IdCoding::Kind kind) const {
  const std::optional<std::uint32_t> number = class_of(id, kind);
  const bool is_white = id == 1 || id == 0xFF || id == 0xFFFF || id == 0xFFFFFF;
  const bool is_lone_name = names_.size() == 1 && (class_of(0) || class_of(1));
  return !number && is_white && is_lone_name ? names_.begin()->first : number;
}

std::string ClassMap::name_of(std::uint32_t number) const {
  const auto found = names_.find(number);
  return found == names_.end() ? std::to_string(number) : found->second;
}

std::string ClassMap::recipe() const {
  std::string text = fmt::format("{} {} {}", names_.size() == 1, goes_by_color(),
                                 others_ ? std::to_string(*others_) : "");
  for (const auto& [first, span] : spans_)
    text += fmt::format(" {}-{}:{}", first, span.last, span.number);
  for (const auto& [color, number] : colors_) text += fmt::format(" #{}:{}", color, number);
  return text;
}

std::string color_text(std::uint32_t color) {
  return fmt::format("{},{},{}", color & 255U, color >> 8U & 255U, color >> 16U & 255U);
}

}  // namespace kernelscope::io
