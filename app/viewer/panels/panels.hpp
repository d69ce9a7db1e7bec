// The panels, one to a file. Each fills the current ImGui window, and a class keeps only what
// nobody else needs to know.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/ui.hpp"
#include "app/viewer/widgets/widgets.hpp"

namespace kernelscope::viewer {

// What lies under the cursor, as names and values.
using Readout = std::vector<std::pair<std::string, std::string>>;

void draw_toolbar(const Ui& ui);
void draw_view_bar(const Ui& ui);
// A user's operation goes by its file's name.
std::string step_title(StepId id);
// How the file is read, if there is anything to choose.
void draw_reading(const Ui& ui);
// The control's number, or the one that the step chose in place of a word.
double number_on_show(const Ui& ui, StepId step, const Control& control);
void draw_histogram(const Ui& ui, StepId step, float height);
void draw_area_histogram(const Ui& ui, float height);
void draw_table_options(const Ui& ui, Operation operation, float plot_height);
// Over the current window's top left corner.
void draw_count(const Ui& ui);
void draw_headline(const Ui& ui);
void draw_ladder(const Ui& ui);
void draw_block_sliders(const Ui& ui);
// The launch that the block shape makes, and the time of every shape.
void draw_blocks(const Ui& ui);
void draw_sweep(const Ui& ui);
void draw_verdict(const Ui& ui);
// In recorded.cpp.
void draw_record_mark(const Ui& ui);
void draw_recorded_kernels(const Ui& ui, const live::RecordedRung& rung);
void draw_kernels(const Ui& ui);
void draw_source(const Ui& ui);
// Over the current window's top right corner.
void draw_trace_card(const Ui& ui);
// Of a trace whose heat map shows time.
void draw_timeline(const Ui& ui);
void draw_transport(const Ui& ui);
void draw_messages(const Ui& ui);
void draw_status(const Ui& ui, const Readout& readout);

struct StepNote;

class ChainStrip {
 public:
  void draw(const Ui& ui);

 private:
  void draw_steps(const Ui& ui, const std::vector<StepNote>& notes);
  void draw_menu(State& state, ImVec2 corner);

  StepId revealed_;
  std::optional<StepId> dragged_;
  bool has_menu_ = false;
  int marked_ = 0;  // of the menu's offers, by the arrows
};

// Every step's sliders under its name.
class StepsColumn {
 public:
  void draw(const Ui& ui);

 private:
  StepId revealed_;
};

class BoxTable {
 public:
  void draw(const Ui& ui);

 private:
  void take_up(const std::shared_ptr<const live::Snapshot>& snapshot);
  void sort(const Objects& objects);
  [[nodiscard]] std::string title_of(const io::MeasureColumn& column) const;
  void draw_head() const;
  void draw_row(Selection& selection, const Objects& objects, std::size_t row) const;
  void draw_rows(const Ui& ui, const Objects& objects) const;

  std::weak_ptr<const live::Snapshot> taken_;
  io::FrameBoxes rows_;  // of that snapshot
  std::string area_unit_;
  std::vector<io::MeasureColumn> columns_;
  std::vector<std::array<double, 2>> summaries_;  // of each column; none for boxes
  std::int64_t pixels_ = 0;
  std::vector<std::uint32_t> order_;
};

// The dialogs return whether they are still open.
bool draw_help(const Ui& ui);
bool draw_quit_question(const Ui& ui);

class FileBrowser {
 public:
  bool draw(const Ui& ui);

 private:
  struct Entry {
    std::string name;
    bool is_folder = false;
  };

  void type(std::string text);
  void list_typed();
  void complete();
  void edit(ImGuiInputTextCallbackData& field, std::size_t recent_files);
  // Each returns the path chosen, if any.
  std::optional<std::string> draw_contents(const Ui& ui);
  std::optional<std::string> draw_path(const Ui& ui);
  std::optional<std::string> draw_entries();
  std::optional<std::string> follow(const std::string& path);

  std::string start_;   // the folder that a relative path is in
  std::string folder_;  // the one listed
  std::string typed_;
  std::optional<std::string> to_type_;  // the field keeps its own text while it is active
  std::string problem_;
  std::vector<Entry> entries_;
  std::vector<Entry> matches_;  // those that begin with the typed name
  int marked_ = 0;              // by the arrows: a match from 1, a recent file from -1, or none
  bool reveals_mark_ = false;
};

class SaveForm {
 public:
  bool draw(const Ui& ui);

 private:
  bool draw_contents(const Ui& ui);

  std::string warned_of_;  // a path that exists, which a second Save replaces
  std::string problem_;
};

class GenerateForm {
 public:
  bool draw(const Ui& ui);

 private:
  bool draw_contents(const Ui& ui);

  live::Origin origin_;
};

}  // namespace kernelscope::viewer
