// Notices when the masks of one run give an id different meanings.
#include "app/io/datasets/mask_agreement.hpp"

#include <fmt/format.h>

#include "app/io/datasets/classes.hpp"

namespace kernelscope::io {

std::optional<std::string> MaskAgreement::check(const std::string& path, const IdCoding& coding,
                                                std::span<const Box> boxes) {
  if (has_told_) return std::nullopt;
  // Only the entries in use count, as programs pad a palette with anything.
  std::optional<std::string> notice = check_entry(path, coding, 0);
  for (const Box& box : boxes) {
    if (!notice) notice = check_entry(path, coding, box.id);
  }
  if (!notice && !boxes.empty()) notice = check_kind(path, coding.kind);
  has_told_ = notice.has_value();
  return notice;
}

std::optional<std::string> MaskAgreement::check_kind(const std::string& path, IdCoding::Kind kind) {
  using enum IdCoding::Kind;
  first_of_kind_.try_emplace(kind, path);
  if (!first_of_kind_.contains(color) || first_of_kind_.size() == 1) return std::nullopt;
  const bool has_palette = first_of_kind_.contains(index);
  return fmt::format("the ids of {} are colours, but those of {} are {}", first_of_kind_[color],
                     first_of_kind_[has_palette ? index : number],
                     has_palette ? "its palette's indices; --ids rgb reads both by colour"
                                 : "plain numbers; save both in one way");
}

std::optional<std::string> MaskAgreement::check_entry(const std::string& path,
                                                      const IdCoding& coding, std::uint32_t index) {
  const std::vector<std::uint32_t>& palette = coding.palette;
  if (index >= palette.size()) return std::nullopt;
  const std::uint32_t color = palette[index];
  const Use& same_index = color_of_index_.try_emplace(index, Use{color, path}).first->second;
  const Use& same_color = index_of_color_.try_emplace(color, Use{index, path}).first->second;
  // One palette may well have a colour twice.
  const bool has_moved = same_color.value >= palette.size() || palette[same_color.value] != color;
  if (same_index.value == color && !has_moved) return std::nullopt;
  return fmt::format(
      "the palettes of {} and {} disagree on index {}, which is the colour {} in the second; ids "
      "are "
      "indices, and --ids rgb reads colours",
      same_index.value != color ? same_index.path : same_color.path, path, index,
      color_text(color));
}

}  // namespace kernelscope::io
