// The count of the objects, and the options that say which of them count.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/base/failure.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_area_sliders(TableOptions& table, double pixels) {
  const double end = std::max(pixels, 2.0);
  double least = std::max(1U, table.min_area);
  if (slider("Least area", least, 1, end, least <= 1 ? "any" : "%.0f px", Scale::logarithmic)) {
    table.min_area =
        least < 1.5
            ? 0
            : static_cast<std::uint32_t>(std::min<double>(std::round(least), table.max_area));
  }
  double most = std::min<double>(table.max_area, end);
  if (slider("Most area", most, 1, end, table.max_area == UINT32_MAX ? "any" : "%.0f px",
             Scale::logarithmic)) {
    // What is being typed may pass below the least on its way, and must not drag that down.
    table.max_area = most >= end
                         ? UINT32_MAX
                         : std::max(static_cast<std::uint32_t>(std::round(most)), table.min_area);
  }
}

void draw_pixel_size(State& state) {
  auto& size = state.table.pixel_size;
  constexpr int digits = 7;
  const std::optional<io::PixelSize> of_file = state.image ? state.image->pixel_size : std::nullopt;
  const std::string hint = of_file ? to_text(*of_file, digits) + ", the file's" : "such as 0.65um";
  std::string text = size ? to_text(*size, digits) : "";
  if (text_field("Pixel size", hint.c_str(), text)) {
    const std::string failure = failure_of(
        [&] { size = text.empty() ? std::nullopt : std::optional(io::parse_pixel_size(text)); });
    if (!failure.empty()) say(state, {"The pixel size " + failure, true});
    if (failure.empty() && size && of_file && !agree(*size, *of_file))
      say(state, {"That takes the place of the file's pixel size, " + to_text(*of_file, digits)});
  }
  tooltip("A pixel's side, for a table in real units: 0.65um, 0.5x1um or 300dpi");
}

}  // namespace

void draw_table_options(const Ui& ui, Operation operation, float plot_height) {
  const auto& image = ui.state.image;
  draw_area_sliders(ui.state.table, image ? static_cast<double>(image->size().pixels()) : 0);
  draw_area_histogram(ui, plot_height);
  if (describe(operation).has_sums) draw_pixel_size(ui.state);
}

namespace {

void draw_advice(const Ui& ui, const live::Snapshot& snapshot, ImVec2 corner) {
  const std::optional<LevelAdvice>& advice = snapshot.advice;
  if (!advice) return;
  if (advice->splits_noise) {
    draw_chip(corner + px(0, 12), " This seems to be an empty field's noise. Raise At least. ",
              {color::warning}, faded(color::panel, 0.9F));
  } else if (advice->takes_background) {
    Values& values = ui.state.chains[advice->step].values;
    const bool is_inverted = snapshot.request.settings[advice->step].values["invert"] != 0;
    ImGui::SetCursorScreenPos(corner);
    if (button("Take the other side",
               is_inverted ? "The objects seem bright: do not invert"
                           : "The objects seem dark: invert",
               {.on = true}))
      values.set("invert", is_inverted ? 0 : 1);
  }
}

}  // namespace

void draw_count(const Ui& ui) {
  const live::Snapshot* snapshot = ui.whole();
  const auto count = snapshot != nullptr ? snapshot->count() : std::nullopt;
  if (!count || ui.state.display.block_grid) return;
  const std::string number = count_text(*count);
  std::string words = *count == 1 ? "object" : "objects";
  if (std::ssize(snapshot->findings.boxes) > *count) {
    words += fmt::format(" of {}", count_text(std::ssize(snapshot->findings.boxes)));
  }
  if (snapshot != ui.results.snapshot.get())
    words += " after " + step_title(snapshot->request.chosen());
  // On a small canvas it must not hide the objects that it counts.
  const Type big = ImGui::GetWindowWidth() < px(900) ? type::figure : type::headline;
  const float pad = px(big.size / 3);
  const ImVec2 corner = ImGui::GetWindowPos() + ImVec2(pad, pad);
  const ImVec2 size{width_of(number, big) + width_of(words) + 2 * pad + px(7), px(1.4F * big.size)};
  // It fades under the pointer, to show the corner that it covers.
  const float opacity = ImGui::IsMouseHoveringRect(corner, corner + size) ? 0.15F : 1;
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size,
                                            faded(color::panel, 0.9F * opacity), px(7));
  const ImVec2 at = corner + ImVec2(pad, size.y / 2);
  const float used = draw_text(at, number, {faded(color::text, opacity), big});
  draw_text(at + ImVec2(used + px(7), px((big.size - type::body.size) / 3.6F)), words,
            {faded(color::muted, opacity)});
  name_place("Count", corner, corner + size);
  draw_advice(ui, *snapshot, corner + ImVec2(0, size.y + px(6)));
}

}  // namespace kernelscope::viewer
