// The card over the canvas that chooses what of a trace is drawn, and tells of one warp.
#include <fmt/format.h>
#include <imgui_internal.h>

#include <array>

#include "app/trace/warp.hpp"
#include "app/viewer/actions.hpp"
#include "app/viewer/source/trace.hpp"
#include "app/viewer/source/trace_choice.hpp"

namespace kernelscope::viewer {
namespace {

constexpr float card_width = 300;
constexpr float card_margin = 8;

void draw_heat_menu(TraceChoice& choice) {
  constexpr std::array<const char*, trace::metrics> titles{"PTX", "Sectors", "Wavefronts",
                                                           "Atomic lanes", "Time"};
  const char* label = choice.heat ? titles.at(static_cast<std::size_t>(*choice.heat)) : "Heat map";
  ImGui::SameLine(ImGui::GetWindowWidth() - px(8) - button_width(label));
  if (!begin_menu("Heat map", label, {.on = choice.heat.has_value(), .quiet = true})) return;
  if (ImGui::MenuItem("None", nullptr, !choice.heat)) choice.heat.reset();
  for (int index = 0; index < trace::metrics; ++index) {
    const auto metric = static_cast<trace::Metric>(index);
    if (ImGui::MenuItem(titles.at(index), nullptr, choice.heat == metric)) choice.heat = metric;
    name_last_item(fmt::format("Heat of {}", titles.at(index)));
  }
  ImGui::EndPopup();
}

void draw_stage_menu(const Ui& ui) {
  const trace::KernelTrace& shown = *traced_kernel(ui);
  if (ui.trace()->kernels.size() == 1) {
    ImGui::Dummy({px(150), ImGui::GetFrameHeight()});
    draw_text(last_item().from_left(), shown.launch.stage, {color::text, type::strong});
    return;
  }
  const std::string label = fmt::format("{}  ▼", shown.launch.stage);
  if (!begin_menu("Traced kernel", label, {.width = std::min(button_width(label), px(160))}))
    return;
  for (const trace::KernelTrace& kernel : ui.trace()->kernels) {
    const std::string stage(kernel.launch.stage);
    const std::string launches =
        kernel.launches > 1 ? fmt::format("{} launches", kernel.launches) : "";
    if (ImGui::MenuItem(stage.c_str(), launches.c_str(), &kernel == &shown)) {
      ui.state.trace.stage = stage;
      ui.state.trace.request = 0;
    }
    name_last_item("Kernel " + stage);
  }
  ImGui::EndPopup();
}

void draw_stepper(const Ui& ui, const trace::KernelTrace& kernel) {
  const Row row = next_row(ImGui::GetFrameHeight());
  const std::size_t kept = kernel.requests.size();
  std::string text =
      fmt::format("{} {} requests", kept < kernel.followed.requests ? "Its first" : "All", kept);
  if (traced_request(ui) != nullptr)
    text = fmt::format("Request {} of {}", ui.state.trace.request, kept);
  draw_text(row.from_left(row.width() / 2), text, {color::text, type::small, Align::centre});
  ImGui::SetCursorScreenPos(row.min);
  action_button(ui, Do::previous_request, "←", {.width = px(36)});
  ImGui::SetCursorScreenPos({row.max.x - px(36), row.min.y});
  action_button(ui, Do::next_request, "→", {.width = px(36)});
}

void draw_followed(const Ui& ui) {
  if (!ui.state.trace.pixel || !ui.trace()->pixel)
    return paragraph("Click a pixel to see its warp.", color::text);
  const trace::KernelTrace& kernel = *traced_kernel(ui);
  std::string text = capitalised(describe_warp(*ui.trace(), kernel));
  if (kernel.launches > 1) text += fmt::format(", in the first of {} launches", kernel.launches);
  paragraph(text, color::muted, type::tiny);
  if (kernel.requests.empty()) return;
  draw_stepper(ui, kernel);
  draw_request(ui);
}

void draw_card_contents(const Ui& ui) {
  const Trial* trial = ui.traced();
  if (!ui.state.version().on_gpu()) return paragraph("Choose a GPU version to trace it.");
  if (trial == nullptr)
    return paragraph(ui.results.failure.empty() ? "Tracing…" : "It has no trace.");
  if (!trial->trace) return paragraph("It cannot be traced: " + trial->failure, color::warning);
  draw_stage_menu(ui);
  draw_heat_menu(ui.state.trace);
  if (ui.state.trace.heat) draw_heat_scale(ui);
  if (trial->check && trial->check->any())
    paragraph("In the traced run, " + trial->check->description, color::bad, type::tiny);
  for (const std::string& caveat : caveats(*trial->trace))
    paragraph(capitalised(caveat), color::faint, type::tiny);
  draw_followed(ui);
}

}  // namespace

float trace_card_width() { return px(card_width) + 2 * px(card_margin); }

void draw_trace_card(const Ui& ui) {
  if (!ui.state.trace.is_open) return;
  const ImVec2 room = ImGui::GetWindowSize() - px(card_margin, card_margin) * 2;
  ImGui::SetCursorScreenPos(ImGui::GetWindowPos() + ImVec2(room.x - px(card_width), 0) +
                            px(card_margin, card_margin));
  ImGui::SetNextWindowSizeConstraints({0, 0}, ImMax(room, {1, 1}));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, faded(color::panel, 0.95F));
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(7));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(12, 8));
  const bool visible = ImGui::BeginChild("Trace", {px(card_width), 0},
                                         ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_Borders);
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
  if (visible) draw_card_contents(ui);
  ImGui::PopStyleVar();
  if (ImGui::GetScrollMaxY() > 0 && transcript() != nullptr)
    transcript()->clipped.emplace_back("Trace");
  ImGui::EndChild();
  name_last_item("Trace panel");
}

}  // namespace kernelscope::viewer
