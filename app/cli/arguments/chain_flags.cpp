#include "app/cli/arguments/chain_flags.hpp"

#include <fmt/format.h>

#include "app/cli/arguments/values.hpp"

namespace kernelscope::cli {

void ChainFlags::add_to(Command& command, std::span<const Operation> for_operations) {
  command.section("STEPS");
  command.option("--preset", "FILE", "A chain that the window saved; other options override it",
                 [this](const std::string& path) { take_preset(path); });
  command.option("--crop", "WxH+X+Y",
                 "Work on this part alone; a table keeps the whole's coordinates",
                 [this](const std::string& text) { crop_ = parse_crop(text); });
  steps_.add_to(command, for_operations);
}

void ChainFlags::take_preset(const std::string& path, int device) {
  preset_path_ = path;
  preset_ = read_preset(path, device);
}

void ChainFlags::add_table_options(Command& command, bool with_measures) {
  command.section("OBJECTS");
  command.option("--min-area", "N", "Leave out those of fewer pixels",
                 [this](const auto& text) { min_area_ = parse_integer(text, 0, UINT32_MAX); });
  command.option("--max-area", "N", "Leave out those of more pixels",
                 [this](const auto& text) { max_area_ = parse_integer(text, 0, UINT32_MAX); });
  command.flag("--split", "A row for each connected region of an id", splits_);
  if (!with_measures) return;
  command.option("--pixel-size", "0.65um", "A pixel's side, such as 0.5x1um or 300dpi [the file's]",
                 [this](const auto& text) { pixel_size_ = io::parse_pixel_size(text); });
}

StepOptions ChainFlags::flags() const {
  StepOptions given = steps_.given();
  given.splits = splits_;
  return given;
}

ChainBase ChainFlags::base(std::vector<Step> known) const {
  return {preset_ ? std::optional(preset_->chain) : std::nullopt, std::move(known)};
}

CommandSteps ChainFlags::steps_for(Operation operation, std::vector<Step> known) const {
  return with_needed_steps(operation, flags(), base(std::move(known)));
}

std::optional<Area> ChainFlags::crop() const { return crop_ || !preset_ ? crop_ : preset_->crop; }

TableOptions ChainFlags::table() const {
  const TableOptions under = preset_ ? preset_->table : TableOptions{};
  TableOptions table{min_area_.value_or(under.min_area), max_area_.value_or(under.max_area),
                     pixel_size_ ? pixel_size_ : under.pixel_size};
  if (table.min_area > table.max_area) {
    throw ArgumentError(fmt::format("--min-area {} is above --max-area {}, which leaves no object",
                                    table.min_area, table.max_area));
  }
  return table;
}

io::ReadOptions ChainFlags::reading(const io::ReadOptions& flags) const {
  return preset_ ? stored_part(preset_->reading, flags) : flags;
}

std::optional<Operation> ChainFlags::implied_operation() const {
  if (preset_) return preset_->chain.last().operation();
  if (pixel_size_) return Operation::measure;
  return min_area_ || max_area_ || splits_ ? Operation::boxes : steps_.implied_operation();
}

}  // namespace kernelscope::cli
