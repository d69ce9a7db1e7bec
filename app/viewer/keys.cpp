#include "app/viewer/keys.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>

#include "app/viewer/actions.hpp"

namespace kernelscope::viewer {
namespace {

ImGuiKey key_of(ImGuiKeyChord keys) { return static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_); }

// Those held when the key went down. In a slow frame, Ctrl may have been let go since.
ImGuiKeyChord modifiers_of(ImGuiKey key) {
  const ImGuiKeyChord now = ImGui::GetIO().KeyMods;
  std::optional<ImGuiKeyChord> then;
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail) {
    if (event.Type != ImGuiInputEventType_Key) continue;
    if (event.Key.Key == key) then = now;
    if (then) *then ^= event.Key.Key & ImGuiMod_Mask_;
  }
  return then.value_or(now);
}

bool moves_focus(ImGuiKey key) {
  constexpr std::array keys{ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_UpArrow,
                            ImGuiKey_DownArrow, ImGuiKey_PageUp,     ImGuiKey_PageDown,
                            ImGuiKey_Home,      ImGuiKey_Space,      ImGuiKey_Escape};
  return std::ranges::count(keys, key) > 0;
}

// With Shift the arrows pan, and with Ctrl they move the wipe.
void steer_by_arrows(State& state) {
  const auto way = [](ImGuiKeyChord held, ImGuiKey back, ImGuiKey forth) {
    const auto pressed = [&](ImGuiKey key) {
      return ImGui::IsKeyPressed(key) && modifiers_of(key) == held ? 1.0F : 0;
    };
    return pressed(forth) - pressed(back);
  };
  Camera& camera = state.camera;
  const double step = px(60) / camera.zoom;
  const double right = step * way(ImGuiMod_Shift, ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
  const double down = step * way(ImGuiMod_Shift, ImGuiKey_UpArrow, ImGuiKey_DownArrow);
  if (right != 0 || down != 0) camera = {false, camera.x + right, camera.y + down, camera.zoom};
  state.display.wipe = std::clamp(
      state.display.wipe + way(ImGuiMod_Ctrl, ImGuiKey_LeftArrow, ImGuiKey_RightArrow) / 20, 0.01F,
      0.99F);
}

}  // namespace

std::string keys_text(ImGuiKeyChord keys) {
  constexpr auto signs =
      std::to_array<std::pair<ImGuiKey, const char*>>({{ImGuiKey_Equal, "="},
                                                       {ImGuiKey_Minus, "−"},
                                                       {ImGuiKey_Comma, ","},
                                                       {ImGuiKey_Period, "."},
                                                       {ImGuiKey_LeftBracket, "["},
                                                       {ImGuiKey_RightBracket, "]"},
                                                       {ImGuiKey_LeftArrow, "←"},
                                                       {ImGuiKey_RightArrow, "→"},
                                                       {ImGuiKey_UpArrow, "↑"},
                                                       {ImGuiKey_DownArrow, "↓"},
                                                       {ImGuiKey_Escape, "Esc"}});
  const auto* sign =
      std::ranges::find(signs, key_of(keys), [](const auto& pair) { return pair.first; });
  return fmt::format("{}{}{}{}", (keys & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "",
                     (keys & ImGuiMod_Alt) != 0 ? "Alt+" : "",
                     (keys & ImGuiMod_Shift) != 0 ? "Shift+" : "",
                     sign != signs.end() ? sign->second : ImGui::GetKeyName(key_of(keys)));
}

void handle_keys(const Ui& ui) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || ui.state.dialog != Dialog::none) return;
  if (io.InputQueueCharacters.contains('?')) perform(ui, Do::help);
  const bool has_focus = (io.ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) != 0;
  if (!has_focus) steer_by_arrows(ui.state);
  for (const Action& action : actions()) {
    const ImGuiKeyChord keys = keys_of(ui, action);
    const ImGuiKey key = key_of(keys);
    if (has_focus && moves_focus(key)) continue;
    const bool repeats = action.id == Do::previous_frame || action.id == Do::next_frame ||
                         action.id == Do::previous_request || action.id == Do::next_request;
    if (ImGui::IsKeyPressed(key, repeats) && (key | modifiers_of(key)) == keys) {
      perform(ui, action.id);
    }
  }
  const auto ladder = ladder_of(ui.state);
  for (int rung = 0; rung < 10 && rung < std::ssize(ladder); ++rung) {
    const auto digit = static_cast<ImGuiKey>(ImGuiKey_0 + (rung + 1) % 10);
    if (ImGui::IsKeyPressed(digit, false) && (modifiers_of(digit) & ~ImGuiMod_Shift) == 0) {
      pick_version(ui, *ladder[rung], modifiers_of(digit) != 0);
    }
  }
}

}  // namespace kernelscope::viewer
