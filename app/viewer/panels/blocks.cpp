// The block's width and height, and the launch that they make.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

// The accepted sides with at most three significant bits, which a slider can tell apart.
std::vector<int> sides(int current, const std::function<bool(int)>& accepted) {
  std::vector<int> all;
  for (unsigned side = 1; side <= 1024; ++side) {
    const bool round = side >> std::countr_zero(side) < 8;
    if ((round || std::cmp_equal(side, current)) && accepted(static_cast<int>(side))) {
      all.push_back(static_cast<int>(side));
    }
  }
  return all;
}

// The accepted height that is closest to the block's, or 0.
int nearest_height(const BlockRule& rule, BlockShape block) {
  int best = 0;
  for (int height = 1; height * block.width <= rule.max_threads; ++height) {
    const bool closer =
        best == 0 || std::abs(height - block.height) < std::abs(best - block.height);
    if (closer && rule.accepts({block.width, height})) best = height;
  }
  return best;
}

bool has_one_width(const BlockRule& rule) { return rule.width_step == rule.max_width; }

// Offers the last rung whose width is free. Our `naive` always is.
void explain_lock(State& state) {
  const Version* unlocked = nullptr;
  for (const Version* version : ladder_of(state)) {
    if (version->on_gpu() && !has_one_width(version->blocks)) unlocked = version;
  }
  const std::string label = unlocked != nullptr ? fmt::format("Try {}", unlocked->name) : "";
  const Row row = next_row(px(32));
  draw_wrapped(row.min + px(0, 1),
               state.step().user_kernel ? "Locked: your file asks for Blocks::only_this."
                                        : "The width is locked: each warp has its own part.",
               {color::muted, type::tiny, Align::left, row.width() - button_width(label) - px(6)});
  const ImVec2 below = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos(row.from_right(button_width(label)) -
                            ImVec2(0, ImGui::GetFrameHeight() / 2));
  if (unlocked != nullptr && button("Unlock the width", label)) choose_version(state, *unlocked);
  ImGui::SetCursorScreenPos(below);
}

void draw_sliders(State& state) {
  const BlockRule& rule = state.version().blocks;
  BlockShape block = state.block();
  const auto widths =
      sides(block.width, [&](int width) { return nearest_height(rule, {width, 1}) != 0; });
  if (slider_among("Width", block.width, widths)) block.height = nearest_height(rule, block);
  const auto heights =
      sides(block.height, [&](int height) { return rule.accepts({block.width, height}); });
  slider_among("Height", block.height, heights);
  if (block != state.block()) state.step().block = block;
  if (has_one_width(rule)) explain_lock(state);
}

void draw_launch(const Ui& ui) {
  const std::optional<KernelReport> kernel = ui.main_kernel();
  if (!kernel) {
    const char* const unknown = can_run(ui.state, ui.state.version()) ? "…" : "none";
    return figures({{"Grid", unknown}, {"Threads", unknown}, {"Idle", unknown}});
  }
  const Grid& grid = kernel->grid;
  const std::string about =
      fmt::format("The blocks of the kernel `{}`{}", kernel->stage,
                  ui.state.machine.gpu ? "" : ", as it would be launched on an H100");
  figures(
      {{"Grid",
        size_text(static_cast<int>(grid.blocks.x), static_cast<int>(grid.blocks.y * grid.blocks.z)),
        about},
       {"Threads", count_text(grid.total_threads())},
       {"Idle",
        count_text(grid.idle_threads(grid.covered(
            ui.timings() != nullptr ? ui.timings()->size : ui.results.snapshot->input->size))),
        "Threads whose pixels all lie outside the image"}});
}

}  // namespace

void draw_block_sliders(const Ui& ui) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos(corner + ImVec2(ImGui::GetContentRegionAvail().x -
                                                button_width("Grid") - button_width("Sweep"),
                                            -px(3)));
  action_button(ui, Do::block_grid, "Grid", {.on = ui.state.display.block_grid, .quiet = true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::sweep, "Sweep", {.quiet = true});
  ImGui::SetCursorScreenPos(corner);
  heading("Block shape");
  if (ui.state.version().on_gpu()) return draw_sliders(ui.state);
  paragraph("A CPU version has no blocks. Choose a GPU version to shape them.");
}

void draw_blocks(const Ui& ui) {
  draw_launch(ui);
  if (ui.main_kernel() && ui.main_kernel()->stage == "whole image") {
    return paragraph("The shape has no effect here: a block takes an image this small whole.");
  }
  if (ui.state.machine.gpu) draw_sweep(ui);
}

}  // namespace kernelscope::viewer
