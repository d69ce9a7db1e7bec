#include "app/viewer/interface.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <array>

#include "app/viewer/actions.hpp"
#include "app/viewer/keys.hpp"

namespace kernelscope::viewer {
namespace {

constexpr ImGuiWindowFlags fixed =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
constexpr ImGuiWindowFlags scrolling = ImGuiWindowFlags_NoSavedSettings;

// Under the panels, which leave a line's width free for it.
void rule(ImVec2 from, ImVec2 to) {
  ImGui::GetWindowDrawList()->AddRectFilled(from, ImMax(to, from + ImVec2(1, 1)), color::line);
}

// Splits the area in two, with `share` of its height below, and returns where the upper part ends.
float drag_divide(float& share, ImVec2 min, ImVec2 max) {
  const float edge = std::round(max.y - share * (max.y - min.y));
  rule({min.x, edge}, {max.x, edge});
  ImGui::SetCursorScreenPos({min.x, edge});
  ImGui::InvisibleButton("divide", {max.x - min.x, px(6)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive()) {
    share = std::clamp((max.y - ImGui::GetIO().MousePos.y) / (max.y - min.y), 0.2F, 0.85F);
  }
  const ImVec2 grip{std::round((min.x + max.x) / 2), edge + px(4)};
  ImGui::GetWindowDrawList()->AddRectFilled(grip - px(18, 1), grip + px(18, 2), color::faint,
                                            px(1));
  return edge;
}

// From a Tab until Esc or a click, the arrows, Space and Enter belong to the control in focus, and
// not to the shortcuts. Tab must be seen before ImGui takes it.
void hand_keys_to_focus(Dialog dialog) {
  ImGuiContext& context = *ImGui::GetCurrentContext();
  const bool tab_completes =
      dialog == Dialog::open || dialog == Dialog::open_photo || dialog == Dialog::open_input;
  const auto is_pressed = [&](ImGuiKey key) {
    return std::ranges::any_of(context.InputEventsQueue, [key](const ImGuiInputEvent& event) {
      return event.Type == ImGuiInputEventType_Key && event.Key.Key == key && event.Key.Down;
    });
  };
  if (!tab_completes && is_pressed(ImGuiKey_Tab)) {
    context.IO.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
  } else if (tab_completes || (is_pressed(ImGuiKey_Escape) && context.ActiveId == 0) ||
             ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    context.IO.ConfigFlags &= ~ImGuiConfigFlags_NavEnableKeyboard;
    ImGui::SetNavCursorVisible(false);
  }
}

void draw_speed(const Ui& ui) {
  draw_headline(ui);
  draw_ladder(ui);
  divider();
  const bool has_blocks =
      ui.state.version().on_gpu() && (ui.state.machine.gpu ? can_run(ui.state, ui.state.version())
                                                           : !is_users(ui.state.operation()));
  // A user's file tells its launches only as it runs.
  if (ui.state.machine.gpu || !is_users(ui.state.operation())) draw_block_sliders(ui);
  const std::array<std::string_view, 2> tabs{"Where the time goes",
                                             ui.state.machine.gpu ? "Every shape" : "The launch"};
  if (!has_blocks) {
    heading(tabs.front());
  } else if (const auto clicked = segments(tabs, static_cast<int>(ui.state.tab))) {
    ui.state.tab = static_cast<Tab>(*clicked);
  }
  const ImVec2 min = ImGui::GetCursorScreenPos();
  region(
      "Tab", min, min + ImGui::GetContentRegionAvail(), {0, 0},
      [&] { has_blocks&& ui.state.tab == Tab::sweep ? draw_blocks(ui) : draw_kernels(ui); },
      scrolling);
}

}  // namespace

Interface::Interface(Window& window, Painter& painter) : window_(window), canvas_(painter) {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // blinking would need frames
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = 0;
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = 0;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Interface::~Interface() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

bool Interface::has_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

void Interface::draw(const Ui& ui, Transcript* transcript,
                     const std::function<void()>& sliders_drawn) {
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = transcript;
  if (transcript != nullptr) *transcript = {};
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  if (const float scale = scale_for(io.DisplaySize, window_.desktop_scale()); scale != scale_) {
    scale_ = scale;
    apply_theme(scale);
  }
  hand_keys_to_focus(ui.state.dialog);
  ImGui::NewFrame();
  handle_keys(ui);

  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(io.DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin("Kernelscope", nullptr,
               fixed | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar(3);
  lay_out(ui, sliders_drawn);
  draw_dialog(ui);
  ImGui::End();
  // A drag or a typed number is one step to undo.
  if (!ImGui::IsAnyItemActive()) ui.state.history.record(moment_of(ui.state));
  ImGui::Render();
}

void Interface::render() {
  const ImVec4 panel = as_vector(color::panel);
  glClearColor(panel.x, panel.y, panel.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

// What is computed is on the left, under the chain, and how fast on the right.
void Interface::lay_out(const Ui& ui, const std::function<void()>& sliders_drawn) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const bool is_wide = size.x >= px(1600);
  const float top = px(44);
  const float below_chain = top + px(40);
  const float bottom = size.y - px(26);
  const float left = px(is_wide ? 304 : 280);
  const float right = size.x - px(is_wide ? 384 : 356);

  region("Toolbar", {0, 0}, {size.x, top - 1}, px(14, 10), [&] { draw_toolbar(ui); }, fixed);
  rule({0, top - 1}, {size.x, top});
  region(
      "Chain", {0, top + px(2)}, {right - px(8), top + px(37)}, {0, 0},
      [&] { chain_strip_.draw(ui); }, fixed);
  rule({0, below_chain - 1}, {right, below_chain});
  // Code needs more width than a narrow window has beside the column.
  const ImVec2 source_left{is_wide ? left : 0, below_chain};
  float middle_end = bottom;
  if (ui.state.display.source)
    middle_end = drag_divide(ui.state.display.source_share, source_left, {right, bottom});
  const float left_end = is_wide ? bottom : middle_end;
  region(
      "Left", {0, below_chain}, {left - 1, left_end}, px(12, 4), [&] { steps_column_.draw(ui); },
      scrolling);
  rule({left - 1, below_chain}, {left, left_end});
  sliders_drawn();
  if (middle_end < bottom)
    region(
        "Source", {source_left.x, middle_end + px(6)}, {right, bottom}, px(14, 4),
        [&] { draw_source(ui); }, fixed);
  draw_middle(ui, {left, below_chain}, {right, middle_end});
  // Last, while OpenGL paints the canvas.
  region("Right", {right + 1, top}, {size.x, bottom}, px(14, 10), [&] { draw_speed(ui); });
  rule({right, top}, {right, bottom});
  rule({0, bottom}, {size.x, bottom});
  region(
      "Status", {0, bottom + 1}, size, px(14, 0), [&] { draw_status(ui, canvas_.readout()); },
      fixed);
}

void Interface::draw_middle(const Ui& ui, ImVec2 min, ImVec2 max) {
  const float strip = px(38);
  region("Views", min, {max.x, min.y + strip - 1}, px(8, 7), [&] { draw_view_bar(ui); }, fixed);
  min.y += strip;
  rule({min.x, min.y - 1}, {max.x, min.y});
  if (ui.state.image && ui.state.image->frames > 1) {
    max.y -= strip;
    rule({min.x, max.y}, max);
    region(
        "Transport", {min.x, max.y + 1}, {max.x, max.y + strip}, px(8, 6),
        [&] { draw_transport(ui); }, fixed);
  }
  if (ui.state.trace.shows_time()) {
    const float edge = max.y - std::min(px(190), std::round((max.y - min.y) / 2));
    rule({min.x, edge}, {max.x, edge});
    region("Timeline", {min.x, edge + 1}, max, px(14, 4), [&] { draw_timeline(ui); }, fixed);
    max.y = edge;
  } else if (!ui.state.display.source && describe(ui.state.operation()).output == Kind::table) {
    const float edge = drag_divide(ui.state.display.table_share, min, max);
    region("Table", {min.x, edge + px(6)}, max, px(14, 4), [&] { box_table_.draw(ui); }, fixed);
    max.y = edge;
  }
  canvas_area_ = {static_cast<int>(min.x),
                  static_cast<int>(min.y),
                  {static_cast<int>(max.x - min.x), static_cast<int>(max.y - min.y)}};
  region(
      "Canvas", min, max, {0, 0},
      [&] {
        canvas_.draw(ui);
        draw_count(ui);
        draw_messages(ui);
        draw_trace_card(ui);
      },
      fixed);
}

void Interface::draw_dialog(const Ui& ui) {
  bool open = true;
  switch (ui.state.dialog) {
    case Dialog::open:
    case Dialog::open_photo:
    case Dialog::open_input:
      open = file_browser_.draw(ui);
      break;
    case Dialog::generate:
      open = generate_form_.draw(ui);
      break;
    case Dialog::save_as:
      open = save_form_.draw(ui);
      break;
    case Dialog::help:
      open = draw_help(ui);
      break;
    case Dialog::quit:
      open = draw_quit_question(ui);
      break;
    case Dialog::add_step:  // the strip's own
    case Dialog::none:
      break;
  }
  if (!open) ui.state.dialog = Dialog::none;
}

}  // namespace kernelscope::viewer
