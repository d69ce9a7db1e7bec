// The bar along the bottom: the image or the values under the cursor, and the machine.
#include <fmt/core.h>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

// Such as "16-bit ", and nothing for 8 bits.
std::string depth_text(Sample sample) {
  if (sample == Sample::u8) return "";
  return fmt::format("{}-bit {}", 8 * bytes_of(sample),
                     is_real(sample)     ? "float "
                     : is_signed(sample) ? "signed "
                                         : "");
}

Readout describe_image(const Ui& ui) {
  const auto& image = ui.state.image;
  if (!image) return {{"", "Loading…"}};
  const AnyView& pixels = *image->pixels;
  const std::string kind = image->is_mask()
                               ? fmt::format("{}-bit ids", 8 * pixels.pixel_bytes())
                               : depth_text(image->picture.stored_sample) +
                                     (pixels.channels == Channels::gray ? "gray" : "colour") +
                                     (image->picture.mapping ? ", mapped to 8 bits" : "");
  Readout facts{
      {"", image->name}, {"", size_text(pixels.size.width, pixels.size.height)}, {"", kind}};
  if (const auto& crop = image->wanted.crop) {
    facts.emplace_back("Crop",
                       fmt::format("{} of {}", crop_text(*crop),
                                   size_text(image->whole_size.width, image->whole_size.height)));
  }
  if (image->is_tiled())
    facts.emplace_back("Tiled from", size_text(image->own_size.width, image->own_size.height));
  if (const auto& snapshot = ui.results.snapshot; snapshot && snapshot->kind() == Kind::table) {
    facts.emplace_back(describe(snapshot->request.operation()).has_sums ? "Objects" : "Boxes",
                       count_text(std::ssize(snapshot->table.boxes)));
  } else if (const auto labels = snapshot ? snapshot->count() : std::nullopt) {
    facts.emplace_back("Labels", count_text(*labels));
  } else if (snapshot && snapshot->kind() == Kind::other) {
    const live::StepResult& result = snapshot->result();
    const Size size = result.output->size;
    if (!result.is_array()) facts.emplace_back("Output", size_text(size.width, size.height));
    if (const auto& levels = result.depiction.levels)
      facts.emplace_back("Black to white",
                         fmt::format("{:g} to {:g}", levels->black, levels->white));
  }
  if (ui.state.loading && ui.state.wanted.origin != image->wanted.origin)
    facts.emplace_back("Loading…", "");
  return facts;
}

// Returns its left end.
float draw_machine(const Ui& ui, const Row& row) {
  const live::Machine& machine = ui.state.machine;
  std::string text = "CPU versions";
  std::string why = capitalised(machine.gpu_problem);
  if (machine.gpu) {
    text = machine.gpu->name + (ui.graphics.interop ? "  ·  interop" : "  ·  no interop: copying");
    why = ui.graphics.interop
              ? "Results reach the screen without passing through the host"
              : "Pixels pass through the host, because " + ui.graphics.interop_problem;
  }
  const float left = row.max.x -
                     draw_text(row.from_right(), text, {color::muted, type::small, Align::right}) -
                     px(16);
  ImGui::GetWindowDrawList()->AddCircleFilled({left + px(5), row.from_left().y}, px(3.5F),
                                              ui.graphics.interop ? color::good : color::warning);
  ImGui::SetCursorScreenPos({left, row.min.y});
  ImGui::Dummy(row.max - ImVec2(left, row.min.y));
  tooltip(why);
  return left;
}

}  // namespace

void draw_status(const Ui& ui, const Readout& readout) {
  const Row row = next_row(ImGui::GetWindowHeight());
  const float end = draw_machine(ui, row) - px(16);
  ImVec2 at = row.from_left();
  for (const auto& [name, value] : readout.empty() ? describe_image(ui) : readout) {
    if (!name.empty()) at.x += draw_text(at, name, {color::muted, type::small}) + px(5);
    at.x += draw_text(at, value,
                      {color::text, type::small, Align::left, std::min(px(420), end - at.x)}) +
            px(15);
    if (at.x > end - px(70)) break;
  }
}

}  // namespace kernelscope::viewer
