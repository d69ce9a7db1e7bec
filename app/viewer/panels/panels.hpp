// The panels, one to a file. Each fills the current ImGui window, and a class keeps only what
// nobody else needs to know.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "app/viewer/ui.hpp"
#include "app/viewer/widgets.hpp"

namespace kernelscope::viewer {

// What lies under the cursor, as names and values.
using Readout = std::vector<std::pair<std::string, std::string>>;

// `roomy` is for a panel with a column to itself.
void draw_toolbar(const Ui& ui);
// From and to where the toolbar leaves room, in a window of that width.
std::pair<float, float> toolbar_gap(float window_width);
float chain_strip_width(const Settings& chain);
void draw_chain_strip(const Ui& ui);
void draw_view_bar(const Ui& ui, bool roomy);
void draw_adjustments(const Ui& ui, bool roomy);
void draw_overlay_options(const Ui& ui);
// The parameter's number, or the one that the step chose in place of a word.
double number_on_show(const Ui& ui, Operation step, const Parameter& parameter);
void draw_histogram(const Ui& ui, Operation step, float height);
void draw_area_histogram(const Ui& ui, float height);
void draw_table_options(const Ui& ui, float plot_height);
// Over the current window's top left corner.
void draw_count(const Ui& ui);
void draw_headline(const Ui& ui);
void draw_ladder(const Ui& ui);
void draw_blocks(const Ui& ui);
void draw_sweep(const Ui& ui);
void draw_kernels(const Ui& ui, bool roomy);
void draw_source(const Ui& ui);
// Over the current window's top right corner.
void draw_trace_card(const Ui& ui);
void draw_transport(const Ui& ui);
void draw_messages(const Ui& ui);
void draw_status(const Ui& ui, const Readout& readout);

class BoxTable {
 public:
  void draw(const Ui& ui);

 private:
  void take_up(const std::shared_ptr<const live::Snapshot>& snapshot);
  void sort(const pipeline::Objects& objects);
  void draw_head() const;
  void draw_row(Selection& selection, const pipeline::Objects& objects, std::size_t row) const;
  void draw_rows(const Ui& ui, const pipeline::Objects& objects) const;

  std::weak_ptr<const live::Snapshot> taken_;
  std::vector<io::MeasureColumn> columns_;
  std::vector<std::array<std::string, 2>> summaries_;  // of each column; none for boxes
  std::int64_t pixels_ = 0;
  std::vector<std::uint32_t> order_;
};

// The dialogs return whether they are still open.
bool draw_help();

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
