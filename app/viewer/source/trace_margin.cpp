// A trace's figures beside each line of the source.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/viewer/source/trace.hpp"

namespace kernelscope::viewer {
namespace {

using trace::Counters;
using trace::LineFigures;

std::string total_text(trace::Count count) { return count_text(static_cast<std::int64_t>(count)); }

// Three digits.
std::string short_count(trace::Count count) {
  auto number = static_cast<double>(count);
  std::size_t unit = 0;
  for (; number >= 999.5; ++unit) number /= 1000;
  return count == 0 ? ""
                    : fmt::format("{:.3g}{}", number,
                                  std::array{"", " k", " M", " G", " T", " P", " E"}.at(unit));
}

std::string against_ideal(const Counters& counters) {
  if (counters.requests == 0) return "";
  return trace::mean_text(counters.cost(), counters.requests) + " / " +
         trace::mean_text(counters.ideal, counters.requests);
}

std::string totals_of(const LineFigures& line) {
  std::string text =
      fmt::format("This line and what it calls, in the whole run:\n{} PTX instructions of a warp",
                  total_text(line.executed.instructions));
  const auto add = [&](const Counters& counters, const char* space, const char* unit) {
    if (counters.requests == 0) return;
    text += fmt::format("\n{} {} requests: {} {}, where {} would do", total_text(counters.requests),
                        space, total_text(counters.cost()), unit, total_text(counters.ideal));
  };
  add(line.global, "global", "sectors");
  add(line.shared, "shared", "wavefronts");
  if (line.atomics.requests > 0) {
    text += fmt::format("\n{} of the requests are atomic, and {} of their lanes collide",
                        total_text(line.atomics.requests), total_text(line.atomics.collisions));
  }
  return text;
}

}  // namespace

struct TraceMargin::Column {
  const char* title;
  const char* explanation;
  float width;
  std::string (*text)(const LineFigures&, Size image);
};

TraceMargin::TraceMargin(const trace::Trace& trace, std::string_view file)
    : image_(trace.image), figures_(figures_in(trace, file)) {
  static constexpr std::array<Column, 7> all{
      {{"PTX", "PTX instructions executed, a pixel of the image", 40,
        [](const LineFigures& line, Size image) {
          const double count = trace::ptx_a_pixel(line.executed.instructions, image);
          return count < 0.05 ? "<0.1" : fmt::format("{:.{}f}", count, count < 9.95 ? 1 : 0);
        }},
       {"lanes", "The share of a warp's lanes that are active", 44,
        [](const LineFigures& line, Size) {
          const auto [instructions, idle_lanes] = line.executed;
          return fmt::format("{:.0f}%", 100 * trace::active_share(instructions, idle_lanes));
        }},
       {"requests", "To global memory. A request is one warp's instruction.", 60,
        [](const LineFigures& line, Size) { return short_count(line.global.requests); }},
       {"sectors", "The 32-byte sectors that a request touches / the fewest that would do", 66,
        [](const LineFigures& line, Size) { return against_ideal(line.global); }},
       {"wavefronts", "The turns that a request to shared memory takes / the fewest possible", 72,
        [](const LineFigures& line, Size) { return against_ideal(line.shared); }},
       {"atomics", "Requests that are atomic, in either memory", 54,
        [](const LineFigures& line, Size) { return short_count(line.atomics.requests); }},
       {"collide", "The lanes of an atomic whose address an earlier lane has", 48,
        [](const LineFigures& line, Size) {
          const Counters& atomics = line.atomics;
          return atomics.requests > 0 ? trace::mean_text(atomics.collisions, atomics.requests) : "";
        }}}};
  for (const Column& column : all) {
    const auto fills = [&](const auto& line) { return !column.text(line.second, image_).empty(); };
    if (std::ranges::any_of(figures_, fills)) columns_.push_back(&column);
  }
}

float TraceMargin::width() const {
  float width = 0;
  for (const Column* column : columns_) width += px(column->width);
  return width;
}

void TraceMargin::draw_titles(const Row& row) const {
  ImVec2 corner = row.min;
  for (const Column* column : columns_) {
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({px(column->width), row.max.y - row.min.y});
    draw_text(last_item().from_right(), column->title, {color::faint, type::tiny, Align::right});
    tooltip(column->explanation);
    corner.x = last_item().max.x;
  }
}

void TraceMargin::draw_line(int line) const {
  if (!figures_.contains(line)) return;
  const LineFigures& figures = figures_.at(line);
  float right = 0;
  for (const Column* column : columns_) {
    right += px(column->width);
    const ImU32 plain = column == columns_.front() ? color::accent : color::muted;
    draw_text(last_item().from_left(right), column->text(figures, image_),
              {figures.is_costly ? color::warning : plain, type::tiny, Align::right});
  }
  if (ImGui::GetIO().MousePos.x < last_item().from_left(right).x) tooltip(totals_of(figures));
}

}  // namespace kernelscope::viewer
