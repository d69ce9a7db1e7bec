#include "app/viewer/served_page.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <thread>

#include "app/base/failure.hpp"
#include "app/base/text.hpp"

namespace kernelscope::viewer {
namespace {

// No display paces the frames, and each takes a turn on the GPU that runs the kernels.
constexpr std::chrono::milliseconds frame_interval{10};
// What the panels need at their smallest. A smaller page scrolls.
constexpr Size least_page{768, 432};

const std::map<std::string, ImGuiKey>& keys_by_name() {
  static const auto keys = [] {
    std::map<std::string, ImGuiKey> named{
        {"Ctrl", ImGuiMod_Ctrl}, {"Shift", ImGuiMod_Shift}, {"Alt", ImGuiMod_Alt}};
    for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key)
      named[ImGui::GetKeyName(static_cast<ImGuiKey>(key))] = static_cast<ImGuiKey>(key);
    return named;
  }();
  return keys;
}

const char* css_cursor(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput:
      return "text";
    case ImGuiMouseCursor_ResizeAll:
      return "move";
    case ImGuiMouseCursor_ResizeNS:
      return "ns-resize";
    case ImGuiMouseCursor_ResizeEW:
      return "ew-resize";
    case ImGuiMouseCursor_Hand:
      return "pointer";
    case ImGuiMouseCursor_NotAllowed:
      return "not-allowed";
    default:
      return "default";
  }
}

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace

ServedPage::ServedPage(int port, Window& window)
    : window_(window),
      server_(port, [&window] { window.wake(); }),
      signals_([&window] { window.wake(); }) {
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = &server_.link();
  platform.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) {
    static_cast<serve::Link*>(ImGui::GetPlatformIO().Platform_ClipboardUserData)
        ->tell("copied", text);
  };
}

std::string ServedPage::directions() const {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  const passwd* const user = getpwuid(getuid());
  return fmt::format(
      "{0}\nFrom another machine, run this there first:\n  ssh -N -L {1}:127.0.0.1:{1} {2}{3}\n"
      "Whoever has that address can do all that you can here. Ctrl-C closes the window.\n",
      server_.address(), server_.port(), user != nullptr ? user->pw_name + std::string("@") : "",
      host.data());
}

void ServedPage::take_input(State& state) {
  if (signals_.has_come()) state.errands.push_back(Errand::quit_now);
  ImGuiIO& io = ImGui::GetIO();
  const Overloaded take{
      [&](const serve::Pointer& pointer) { io.AddMousePosEvent(pointer.x, pointer.y); },
      [&](const serve::Leave&) { io.AddMousePosEvent(-FLT_MAX, -FLT_MAX); },
      [&](const serve::Button& button) { io.AddMouseButtonEvent(button.which, button.is_down); },
      [&](const serve::Wheel& wheel) { io.AddMouseWheelEvent(wheel.left, wheel.up); },
      [&](const serve::Text& text) { io.AddInputCharactersUTF8(text.typed.c_str()); },
      [&](const serve::Key& key) {
        if (keys_by_name().contains(key.name))
          io.AddKeyEvent(keys_by_name().at(key.name), key.is_down);
      },
      [&](const serve::Release&) {
        for (const auto& [name, key] : keys_by_name()) io.AddKeyEvent(key, false);
        for (int which = 0; which < ImGuiMouseButton_COUNT; ++which)
          io.AddMouseButtonEvent(which, false);
      },
      [&](const serve::Resize& page) {
        window_.resize_offscreen({std::max(page.size.width, least_page.width),
                                  std::max(page.size.height, least_page.height)},
                                 page.density);
      },
      [&](const serve::Open& wanted) { open(state, wanted); },
      [](const serve::Drawn&) {}};
  for (const serve::Message& message : server_.link().take_messages()) {
    const std::string failure = failure_of([&] { std::visit(take, message); });
    if (!failure.empty()) say(state, {failure, true});
  }
}

void ServedPage::open(State& state, const serve::Open& wanted) const {
  std::vector<std::string> paths;
  for (const std::size_t number : wanted.uploads) {
    if (const auto path = server_.uploads().find(number)) paths.push_back(*path);
  }
  if (!paths.empty()) open_paths(state, paths);
}

void ServedPage::present(const Area& canvas) {
  serve::Link& link = server_.link();
  link.tell("title", window_.title(), true);
  link.tell("cursor", css_cursor(ImGui::GetMouseCursor()), true);
  // A drag goes on outside the panel where it began.
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 at = io.MouseDown[0] ? io.MouseClickedPos[0] : io.MousePos;
  Area pointer;
  if (ImGui::IsMousePosValid(&at))
    pointer = {static_cast<int>(at.x), static_cast<int>(at.y), {1, 1}};
  if (link.has_page())
    link.show({std::make_shared<io::Picture>(window_.read_pixels()), canvas, pointer});
  window_.present();
  std::this_thread::sleep_until(next_frame_);
  next_frame_ = std::chrono::steady_clock::now() + frame_interval;
}

void ServedPage::forget_uploads(State& state) const {
  std::erase_if(state.opened, [&](const auto& path) { return server_.uploads().holds(path); });
}

}  // namespace kernelscope::viewer
