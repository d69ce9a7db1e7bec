// Choosing a file or a folder inside the window, which works on any desktop.
#include "app/base/failure.hpp"
#include "app/recipes/users_choices.hpp"
#include "app/viewer/panels/panels.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <filesystem>

#include "app/base/text.hpp"
#include "app/batch/names.hpp"
#include "app/io/frames/folder.hpp"

namespace kernelscope::viewer {
namespace {

namespace fs = std::filesystem;

// A path that is typed after another starts afresh, as "/here//there" does.
fs::path path_typed(const std::string& start, std::string text) {
  if (const std::size_t restart = text.rfind("//"); restart != std::string::npos)
    text.erase(0, restart + 1);
  if (const std::size_t restart = text.rfind("/~/"); restart != std::string::npos)
    text.erase(0, restart + 1);
  return fs::path(start) / with_home(text);
}

bool draw_entry(std::string_view id, std::string_view text, ImU32 tint, bool is_marked) {
  const bool clicked = clickable_row(id, px(22), is_marked);
  draw_text(last_item().from_left(px(8)), text,
            {tint, type::body, Align::left, last_item().width() - px(16)});
  return clicked;
}

std::optional<std::string> draw_recent(const std::vector<std::string>& recent, int marked) {
  std::optional<std::string> chosen;
  heading("Recent");
  if (recent.empty()) paragraph("Files that you open will be listed here.", color::faint);
  for (const std::string& path : recent) {
    const bool is_marked = &path - recent.data() == marked;
    if (draw_entry(path, fs::path(path).filename().string(), color::text, is_marked)) chosen = path;
    tooltip(path);
  }
  return chosen;
}

bool can_open(const std::string& name) {
  return name.ends_with(".cu") || lower_case(name).ends_with(".json") ||
         io::has_media_extension(name);
}

}  // namespace

void FileBrowser::type(std::string text) {
  typed_ = text;
  to_type_ = std::move(text);
  list_typed();
}

void FileBrowser::list_typed() {
  const fs::path typed = path_typed(start_, typed_);
  std::error_code error;
  const std::string folder = fs::canonical(typed.parent_path(), error) / "";
  if (std::exchange(folder_, error ? "" : folder) != folder_) {
    entries_.clear();
    for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::error_code broken_link;
      const Entry found{entry->path().filename().string(), entry->is_directory(broken_link)};
      if (found.is_folder || can_open(found.name)) entries_.push_back(found);
    }
    std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
      return a.is_folder != b.is_folder ? a.is_folder : io::natural_less(a.name, b.name);
    });
  }
  problem_ = error ? typed.parent_path().string() + ": " + error.message() : "";
  const std::string name = lower_case(typed.filename().string());
  marked_ = 0;
  matches_.clear();
  if (name.empty() && folder_.size() > 1) matches_.push_back({"..", true});
  std::ranges::copy_if(entries_, std::back_inserter(matches_), [&](const Entry& entry) {
    return name.empty() ? !entry.name.starts_with('.') : lower_case(entry.name).starts_with(name);
  });
}

// To the marked name, or as far as all the matches agree.
void FileBrowser::complete() {
  std::span<const Entry> names = matches_;
  if (marked_ > 0) names = names.subspan(marked_ - 1, 1);
  if (marked_ <= 0 && !names.empty() && names.front().name == "..") names = names.subspan(1);
  if (names.empty()) return;
  std::string shared = names.front().name + (names.front().is_folder ? "/" : "");
  for (const Entry& entry : names.subspan(1))
    shared.erase(std::ranges::mismatch(shared, entry.name).in1, shared.end());
  // Names may differ within a character, or in the case of what was typed.
  while (names.size() > 1 && !is_utf8(shared)) shared.pop_back();
  if (shared.size() >= path_typed(start_, typed_).filename().string().size())
    type(folder_ + shared);
}

void FileBrowser::edit(ImGuiInputTextCallbackData& field, std::size_t recent_files) {
  if (field.EventFlag == ImGuiInputTextFlags_CallbackCompletion) complete();
  if (field.EventFlag == ImGuiInputTextFlags_CallbackHistory) {
    const int down = field.EventKey == ImGuiKey_DownArrow ? 1 : -1;
    marked_ = std::clamp(marked_ + down, -static_cast<int>(recent_files),
                         static_cast<int>(matches_.size()));
    reveals_mark_ = true;
  }
  if (const auto text = std::exchange(to_type_, {})) {
    field.DeleteChars(0, field.BufTextLen);
    field.InsertChars(0, text->c_str());
    field.ClearSelection();
  }
}

std::optional<std::string> FileBrowser::follow(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!error && !fs::is_directory(status)) return path;
  const fs::path folder = error ? fs::path() : fs::canonical(path, error) / "";
  type(error ? typed_ : folder.string());
  if (error) problem_ = path + ": " + error.message();
  return {};
}

std::optional<std::string> FileBrowser::draw_entries() {
  std::optional<std::string> clicked;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(1));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(matches_.size()));
  const bool reveals = std::exchange(reveals_mark_, false) && marked_ > 0;
  if (reveals) clipper.IncludeItemByIndex(marked_ - 1);
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = matches_[i];
      if (draw_entry(entry.name, entry.is_folder ? entry.name + '/' : entry.name,
                     entry.is_folder ? color::accent : color::text, i + 1 == marked_)) {
        clicked = entry.name;
      }
      if (reveals && i + 1 == marked_) ImGui::SetScrollHereY();
    }
  }
  ImGui::PopStyleVar();
  if (!clicked) return {};
  ImGui::SetScrollY(0);
  return follow(folder_ + *clicked);
}

std::optional<std::string> FileBrowser::draw_path(const Ui& ui) {
  const std::vector<std::string>& recent = ui.state.recent;
  if (ImGui::IsWindowAppearing()) {
    const auto& image = ui.state.image;
    const std::string beside = image ? fs::path(image->path).parent_path().string() : "";
    std::error_code missing;
    start_ =
        fs::canonical(beside.empty() ? (folder_.empty() ? "." : folder_) : beside, missing) / "";
    folder_.clear();  // so that it is listed afresh
    type(start_);
  }
  if (to_type_ && !ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
  std::function on_edit = [&](ImGuiInputTextCallbackData& field) { edit(field, recent.size()); };
  const std::string before = typed_;
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputText(
      "##path", &typed_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackCompletion |
          ImGuiInputTextFlags_CallbackHistory | ImGuiInputTextFlags_CallbackAlways,
      [](ImGuiInputTextCallbackData* field) {
        (*static_cast<decltype(on_edit)*>(field->UserData))(*field);
        return 0;
      },
      &on_edit);
  name_last_item("Path");
  if (typed_ != before) list_typed();
  if (!entered) return {};
  if (marked_ < 0) return recent.at(-marked_ - 1);
  const std::string path =
      marked_ > 0 ? folder_ + matches_.at(marked_ - 1).name : path_typed(start_, typed_).string();
  const bool wants_frames =
      ImGui::GetIO().KeyCtrl && ui.state.dialog == Dialog::open && is_folder(path);
  return wants_frames ? path : follow(path);
}

std::optional<std::string> FileBrowser::draw_contents(const Ui& ui) {
  std::optional<std::string> chosen = draw_path(ui);
  const ImVec2 min = ImGui::GetCursorScreenPos() + px(0, 6);
  const ImVec2 max = ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail() - px(0, 36);
  const float divide = min.x + px(220);
  region("Recent", min, {divide - px(10), max.y}, px(0, 6), [&] {
    if (auto recent = draw_recent(ui.state.recent, -marked_ - 1)) chosen = recent;
  });
  ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
  ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(5));
  region(
      "Entries", {divide, min.y}, max, px(6, 6),
      [&] {
        if (auto entry = draw_entries()) chosen = entry;
      },
      ImGuiWindowFlags_NoSavedSettings);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();

  constexpr std::string_view whole_folder = "Open this folder as frames";
  ImGui::SetCursorScreenPos({max.x - button_width(whole_folder), max.y + px(10)});
  ImGui::BeginDisabled(ui.state.dialog != Dialog::open || folder_.empty());
  if (button(whole_folder, whole_folder)) chosen = folder_;
  ImGui::EndDisabled();
  tooltip("Ctrl+Enter");
  draw_text({min.x, last_item().from_left().y},
            problem_.empty()
                ? "Tab completes, ↓ picks a file and ↑ a recent one. Or drop files on the window."
                : problem_,
            {problem_.empty() ? color::faint : color::bad, type::small, Align::left,
             last_item().min.x - min.x - px(10)});
  return chosen;
}

bool FileBrowser::draw(const Ui& ui) {
  State& state = ui.state;
  const Dialog dialog = state.dialog;
  const auto& [step, input] = state.further_input;
  const std::string title = dialog == Dialog::open_photo ? "Lay the mask over a photo"
                            : dialog == Dialog::open     ? "Open"
                                                         : "Choose the input " + input;
  return sheet(title.c_str(), px(760, 540), [&, &step = step, &input = input] {
    const std::optional<std::string> chosen = draw_contents(ui);
    if (chosen && dialog == Dialog::open_photo) state.wanted.origin.photo = *chosen;
    if (chosen && dialog == Dialog::open) open_paths(state, {*chosen});
    if (chosen && dialog == Dialog::open_input && state.chains.steps.contains(step)) {
      const std::string failure =
          failure_of([&] { give_input(state.chains[step], input, *chosen); });
      if (!failure.empty()) say(state, {failure, true});
    }
    return !chosen;
  });
}

}  // namespace kernelscope::viewer
