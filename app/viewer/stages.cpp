#include "app/viewer/stages.hpp"

#include <fmt/core.h>

#include <array>

#include "app/pipeline/live/gradient.hpp"

namespace kernelscope::viewer {
namespace {

using live::Plane;

struct StageFacts {
  std::string_view title;
  Plane plane;
};

// In the order of the enumeration.
constexpr std::array<StageFacts, 11> facts{{
    {"Picture", Plane::picture},
    {"Gray", Plane::gray},
    {"Blurred", Plane::blurred},
    {"Magnitude", Plane::sobel},
    {"Magnitude", Plane::gradient},
    {"Direction", Plane::gradient},
    {"Candidates", Plane::gradient},
    {"Edges", Plane::edges},
    {"Labels", Plane::ids},
    {"Ids", Plane::ids},
    {"Boxes", Plane::ids},
}};

}  // namespace

std::string_view title_of(Stage stage) { return facts.at(static_cast<std::size_t>(stage)).title; }
Plane plane_of(Stage stage) { return facts.at(static_cast<std::size_t>(stage)).plane; }

std::vector<Stage> stages_of(const live::Settings& settings, bool has_photo) {
  std::vector<Stage> stages;
  const auto add = [&](bool present, std::initializer_list<Stage> more) {
    if (present) stages.insert(stages.end(), more);
  };
  add(has_photo || !reads_ids(settings), {Stage::picture});
  add(reads_ids(settings), {Stage::mask});
  add(has_stage(settings, Operation::gray), {Stage::gray});
  add(has_stage(settings, Operation::blur), {Stage::blurred});
  add(has_stage(settings, Operation::sobel), {Stage::sobel});
  add(has_stage(settings, Operation::canny),
      {Stage::magnitude, Stage::direction, Stage::candidates, Stage::edges});
  add(has_stage(settings, Operation::label), {Stage::labels});
  add(has_stage(settings, Operation::boxes), {Stage::boxes});
  return stages;
}

std::string value_text(Stage stage, const live::Settings& settings, const live::Raster& patch,
                       int x, int y, std::string_view between) {
  const std::int64_t value = live::sample_at(patch, x, y);
  if (patch.channels != Channels::gray) {
    return fmt::format("{1}{0}{2}{0}{3}", between, value, live::sample_at(patch, x, y, 1),
                       live::sample_at(patch, x, y, 2));
  }
  const live::GradientCell cell{static_cast<std::uint32_t>(value)};
  switch (stage) {
    case Stage::magnitude:
      return fmt::format("{:.{}f}", cell.length(settings.canny.l2), settings.canny.l2 ? 1 : 0);
    case Stage::direction:
      return std::array{"0°", "90°", "45°", "135°"}.at(static_cast<std::size_t>(cell.direction()));
    case Stage::candidates:
      return std::array{"no", "weak", "strong"}.at(
          cell.candidate(detail::canny::thresholds_of(settings.canny)));
    default:
      return std::to_string(value);
  }
}

}  // namespace kernelscope::viewer
