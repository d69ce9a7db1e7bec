// What limits the chosen rung, or else what is wrong with it.
#include <fmt/core.h>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/source/trace_choice.hpp"
#include "app/viewer/state/source_file.hpp"

namespace kernelscope::viewer {
namespace {

// The last item then leads to that line.
void link_to(State& state, const trace::Line& line) {
  name_last_item("Verdict");
  if (line.number == 0) return;
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsItemClicked()) show_line(state, line);
}

void draw_demand(const trace::Demand& demand, double kernel_us, ImU32 tint, ImU32 ink) {
  const Row row = next_row(px(13));
  const std::string_view name = name_of(demand.limit);
  name_last_item(fmt::format("Limit {}", name));
  tooltip(fmt::format("By itself, {} would take {}", title_of(demand.limit),
                      time_text(demand.time_us)));
  const double share = demand.time_us / kernel_us;
  draw_text(row.from_left(), name, {ink, type::tiny});
  draw_text(row.from_right(), fmt::format("{:.0f}%", 100 * share), {ink, type::tiny, Align::right});
  const ImVec2 min = row.from_left(px(60)) - px(0, 3);
  const float length = row.width() - px(98);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(min, min + ImVec2(length, px(6)), color::raised, px(2));
  list.AddRectFilled(min, min + ImVec2(length * static_cast<float>(share), px(6)), tint, px(2));
}

void draw_demands(const trace::KernelTrace& kernel, bool is_fresh) {
  constexpr double mattering_share = 0.2;
  constexpr std::size_t most = 4;
  const std::vector<trace::Demand>& demands = kernel.verdict.demands;
  const double kernel_us = kernel.report.total_us;
  for (std::size_t i = 0; i < std::min(most, demands.size()); ++i) {
    if (i > 0 && demands[i].time_us < mattering_share * kernel_us) break;
    const bool is_limit = i == 0 && kernel.verdict.is_explained && is_fresh;
    draw_demand(demands[i], kernel_us, is_limit ? color::accent : color::faint,
                is_limit ? color::text : color::muted);
  }
}

void draw_limits(const Ui& ui, const Trial& trial) {
  const trace::KernelTrace& kernel = *judged_kernel(ui);
  const bool is_fresh = trial.settings == ui.state.settings();
  std::string text = verdict_text(*trial.trace, kernel, source_on_show(ui.state).path);
  if (trial.trace->kernels.size() > 1) text = fmt::format("{}: {}", kernel.launch.stage, text);
  draw_demands(kernel, is_fresh);
  paragraph(text, is_fresh ? color::text : color::faint);
  link_to(ui.state, kernel.verdict.line());
  if (const Trial* below = ui.traced_below(); below != nullptr && is_fresh)
    paragraph(relief_text(*below->trace, below->version().name, *trial.trace));
}

}  // namespace

void draw_verdict(const Ui& ui) {
  State& state = ui.state;
  if (!state.version().on_gpu() || ui.timings() == nullptr) return;
  const Reading rung = ui.rung(state.version());
  const trace::SharedCheck* shared = rung.shared_check.get();
  const std::string faults = faults_of(rung.check, shared, state.kernel_path);
  const Trial* trial = ui.traced();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
  if (rung.is_wrong()) {
    paragraph(fmt::format("It is wrong: {}.", faults), color::bad);
    link_to(state, shared != nullptr && !shared->faults.empty() ? shared->faults.front().line
                                                                : trace::Line{});
  } else if (trial == nullptr) {
    paragraph("Finding what limits it…", color::faint);
  } else if (!trial->trace) {
    paragraph(fmt::format("There is no verdict: {}.", trial->failure));
  } else {
    draw_limits(ui, *trial);
  }
  if (!rung.is_wrong()) paragraph(capitalised(faults), color::warning, type::tiny);
  if (shared != nullptr) {
    for (const std::string& caveat : shared->caveats) paragraph(caveat, color::faint, type::tiny);
  }
  ImGui::PopStyleVar();
  divider();
}

}  // namespace kernelscope::viewer
