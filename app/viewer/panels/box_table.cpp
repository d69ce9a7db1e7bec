// The objects as a table that sorts, sums up, exports, and follows the canvas.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <functional>
#include <numeric>

#include "app/io/output/overlay.hpp"
#include "app/live/saving.hpp"
#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

using Column = io::MeasureColumn;

constexpr std::array summary_names{"mean", "SD"};

Column box_column(const char* name, auto value, int dimension = 0) {
  return {name,
          [value](const io::FrameBoxes& frame, std::size_t row) {
            return std::invoke(value, frame.boxes[row]);
          },
          dimension};
}

// The files have all the columns. Here a frame's own are left out, and a channel has only its mean.
bool is_left_out(const Column& column, bool has_channels) {
  const std::string& name = column.name;
  if (name.size() == 1) return true;
  const bool is_of_channel = std::isdigit(name.back()) != 0;
  return is_of_channel
             ? !name.starts_with("mean")
             : has_channels && column.dimension == 0 && name != "angle" && name != "circularity";
}

// With a pixel size, the scaled columns take the places of their own.
std::vector<Column> columns_for(const live::Snapshot& snapshot) {
  std::vector<Column> columns{box_column("id", &Box::id)};
  const io::MeasureColumns measured = columns_of(snapshot);
  if (measured.in_pixels.empty()) {
    columns.insert(columns.end(), {box_column("x", &Box::x0), box_column("y", &Box::y0),
                                   box_column("w", &Box::width), box_column("h", &Box::height)});
  }
  columns.push_back(box_column("area", &Box::area, 2));
  for (const Column& column : measured.in_pixels) {
    if (!is_left_out(column, !snapshot.table.objects.channels.empty())) columns.push_back(column);
  }
  for (Column& column : columns) {
    const auto scaled = std::ranges::find(measured.scaled, column.name + "_scaled", &Column::name);
    if (scaled != measured.scaled.end()) column.value = scaled->value;
    // The full names do not fit a small window.
    if (column.name.starts_with("centroid_")) column.name = column.name.back();
    if (column.name.ends_with("_axis")) column.name.resize(column.name.find('_'));
    for (const auto& [whole, cut] :
         {std::pair("circularity", "circ."), {"diameter", "diam."}, {"perimeter", "perim."}}) {
      if (column.name == whole) column.name = cut;
    }
  }
  return columns;
}

// The whole table has one size of type, by the width of its average column.
Type cell_type() {
  const float column = ImGui::GetWindowWidth() / static_cast<float>(ImGui::TableGetColumnCount());
  return column < px(56) ? type::tiny : type::small;
}

float room_in_cell() { return ImGui::GetContentRegionAvail().x + px(3); }

void draw_cell(float y, std::string_view text, ImU32 tint, float indent = 0) {
  draw_text({ImGui::GetCursorScreenPos().x + indent, y}, text,
            {tint, cell_type(), Align::left, room_in_cell() - indent});
}

void draw_number(float y, double value, ImU32 tint) {
  const auto fits = [](std::string_view text) {
    return width_of(text, cell_type()) <= room_in_cell();
  };
  draw_cell(y, number_that_fits(value, fits), tint);
}

void draw_export(const Ui& ui) {
  if (!begin_menu("Export", "Export", {})) return;
  using io::BoxFormat;
  const live::Image& image = *ui.results.snapshot->request.image;
  const auto item = [&](const char* name, const live::Export& wanted,
                        Do action = Do::export_boxes) {
    if (ImGui::MenuItem(name)) {
      ui.state.last_export = wanted;
      perform(ui, action);
    }
    name_last_item(name);
  };
  // Nothing in a mask says which its ids are.
  const auto for_training = [&](const char* name, BoxFormat format, bool has_polygons) {
    if (!image.is_mask()) return item(name, {format, has_polygons});
    const bool is_open = ImGui::BeginMenu(name);
    if (!is_open) return name_last_item(name);
    item("Ids are instances of one class", {format, has_polygons, false});
    item("Ids are classes", {format, has_polygons, true});
    ImGui::EndMenu();
  };
  item("CSV", {BoxFormat::csv});
  item("JSON", {BoxFormat::json});
  item("Summary", {BoxFormat::summary});
  for_training("COCO", BoxFormat::coco, false);
  for_training("COCO with polygons", BoxFormat::coco, true);
  for_training("YOLO", BoxFormat::yolo, false);
  for_training("YOLO with polygons", BoxFormat::yolo, true);
  if (image.frames > 1) {
    ImGui::Separator();
    item("Every frame, as CSV", {BoxFormat::csv}, Do::export_frames);
    item("Every frame, as JSON", {BoxFormat::json}, Do::export_frames);
    item("Every frame's summary", {BoxFormat::summary}, Do::export_frames);
  }
  ImGui::EndPopup();
}

void draw_table_title(const Ui& ui, const live::Snapshot& snapshot, std::int64_t pixels) {
  const std::int64_t count = std::ssize(snapshot.table.boxes);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const Row row{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight())};
  if (describe(snapshot.request.operation()).has_sums) {
    std::string note = counted_text(pixels, "pixel") + " in all";
    const auto& size = snapshot.table.objects.pixel_size;
    note += size
                ? fmt::format(", or {0} {1}².  Lengths are in {1}, and areas in {1}².",
                              number_text(static_cast<double>(pixels) * size->width * size->height),
                              size->unit)
                : ".  Lengths and areas are in pixels.";
    const float used = draw_text(row.from_left(), counted_text(count, "object")) + px(12);
    draw_text(
        row.from_left(used), note,
        {color::muted, type::small, Align::left, row.width() - used - button_width("Export")});
  } else {
    draw_text(row.from_left(),
              fmt::format("{} {}", count_text(count), count == 1 ? "box" : "boxes"));
  }
  ImGui::SetCursorScreenPos({row.max.x - button_width("Export"), corner.y});
  draw_export(ui);
}

}  // namespace

void BoxTable::take_up(const std::shared_ptr<const live::Snapshot>& snapshot) {
  taken_ = snapshot;
  const Objects& objects = snapshot->table.objects;
  rows_ = objects.rows({});
  columns_ = columns_for(*snapshot);
  area_unit_ = objects.pixel_size ? objects.pixel_size->unit + "²" : "px";
  order_.clear();
  pixels_ = 0;
  for (const Box& box : objects.boxes) pixels_ += box.area;
  summaries_.clear();
  if (objects.measures.empty()) return;
  for (const Column& column : columns_) {
    // Welford's running mean and sum of squared deviations.
    double mean = 0;
    double squares = 0;
    double count = 0;
    for (std::size_t row = 0; row < objects.boxes.size(); ++row) {
      const double value = column.value(rows_, row);
      if (std::isnan(value)) continue;
      const double step = value - mean;
      mean += step / ++count;
      squares += step * (value - mean);
    }
    // Directions wrap around, so their plain mean says nothing.
    const bool has_mean = column.name != "angle" && count > 0;
    summaries_.push_back(
        {has_mean ? mean : NAN, has_mean && count > 1 ? std::sqrt(squares / (count - 1)) : NAN});
  }
}

void BoxTable::sort(const Objects& objects) {
  ImGuiTableSortSpecs& specs = *ImGui::TableGetSortSpecs();
  if (!std::exchange(specs.SpecsDirty, false) && !order_.empty()) return;
  order_.resize(objects.boxes.size());
  std::iota(order_.begin(), order_.end(), 0);
  if (specs.SpecsCount == 0) return;
  // They come in order of id.
  if (const std::size_t column = specs.Specs->ColumnIndex; column != 0) {
    std::ranges::stable_sort(order_, {}, [&](std::uint32_t row) {
      const double value = columns_.at(column).value(rows_, row);
      return std::isnan(value) ? -HUGE_VAL : value;
    });
  }
  if (specs.Specs->SortDirection == ImGuiSortDirection_Descending) std::ranges::reverse(order_);
}

std::string BoxTable::title_of(const Column& column) const {
  return column.dimension == 2 ? column.name + ' ' + area_unit_ : column.name;
}

void BoxTable::draw_head() const {
  ImGui::TableSetupScrollFreeze(0, summaries_.empty() ? 1 : 1 + summary_names.size());
  for (const Column& column : columns_) {
    const auto letters = static_cast<float>(title_of(column).size());
    float weight =
        column.name == "id" || column.name == "sum" ? 2 : std::max(1.6F, 0.26F * letters);
    if (summaries_.empty() && column.name.size() == 1) weight = 1;
    ImGui::TableSetupColumn(column.name.c_str(), ImGuiTableColumnFlags_WidthStretch, weight);
  }
  ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
  for (const Column& column : columns_) {
    ImGui::TableNextColumn();
    // ImGui would cut every name short, to keep room for an arrow that only one column has.
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float room = room_in_cell();
    ImGui::TableHeader(("##" + column.name).c_str());
    draw_text(corner + ImVec2(0, ImGui::GetTextLineHeight() / 2), title_of(column),
              {color::text, cell_type(), Align::left, room});
    name_last_item(fmt::format("Column {}", column.name));
  }
  for (std::size_t line = 0; !summaries_.empty() && line < summary_names.size(); ++line) {
    ImGui::TableNextRow(0, ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y);
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, color::well);
    ImGui::TableNextColumn();
    const float y = ImGui::GetCursorScreenPos().y + ImGui::GetTextLineHeight() / 2;
    draw_cell(y, summary_names.at(line), color::accent);
    for (const auto& summary : std::span(summaries_).subspan(1)) {
      ImGui::TableNextColumn();
      draw_number(y, summary.at(line), color::accent);
    }
  }
}

void BoxTable::draw_row(Selection& selection, const Objects& objects, std::size_t row) const {
  const std::uint32_t id = objects.pixel_ids[row];
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool isolated = selection.isolated == id;
  ImGui::PushID(static_cast<int>(id));
  if (ImGui::Selectable("", isolated, ImGuiSelectableFlags_SpanAllColumns)) {
    selection.isolated = isolated ? std::nullopt : std::optional(id);
    selection.move_canvas = !isolated;
  }
  ImGui::PopID();
  name_last_item(fmt::format("Row {}", id));
  if (ImGui::IsItemHovered()) selection.under_table = id;
  if (selection.under_canvas == id)
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1, color::hovered);

  const float y = corner.y + ImGui::GetTextLineHeight() / 2;
  const io::Color tint = io::id_color(id);
  ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + px(5), y}, px(3.5F),
                                              IM_COL32(tint.r, tint.g, tint.b, 255));
  draw_cell(y, std::to_string(objects.boxes[row].id), color::text, px(13));
  for (const Column& column : std::span(columns_).subspan(1)) {
    ImGui::TableNextColumn();
    draw_number(y, column.value(rows_, row), color::muted);
  }
}

void BoxTable::draw_rows(const Ui& ui, const Objects& objects) const {
  Selection& selection = ui.state.selection;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(order_.size()));
  int revealed = -1;
  if (std::exchange(selection.scroll_table, false)) {
    const auto found = std::ranges::find_if(
        order_, [&](std::uint32_t row) { return objects.pixel_ids[row] == selection.isolated; });
    if (found != order_.end())
      clipper.IncludeItemByIndex(revealed = static_cast<int>(found - order_.begin()));
  }
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      draw_row(selection, objects, order_[row]);
      if (row == revealed) ImGui::SetScrollHereY();
    }
  }
}

void BoxTable::draw(const Ui& ui) {
  const auto& snapshot = ui.results.snapshot;
  if (!snapshot || snapshot->kind() != Kind::table) return;
  if (taken_.lock() != snapshot) take_up(snapshot);
  draw_table_title(ui, *snapshot, pixels_);
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_Sortable | ImGuiTableFlags_ScrollY |
                                    ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX;
  const int count = static_cast<int>(columns_.size());
  if (!ImGui::BeginTable(fmt::format("Objects {}", count).c_str(), count, flags)) return;
  draw_head();
  sort(snapshot->table.objects);
  // A row reaches half this far into its neighbours, so more would put the cursor in two.
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2 * ImGui::GetStyle().CellPadding.y);
  draw_rows(ui, snapshot->table.objects);
  ImGui::PopStyleVar();
  ImGui::EndTable();
}

}  // namespace kernelscope::viewer
