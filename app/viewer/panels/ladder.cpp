// Every version as a bar, with its speed-up, its check and its sentence, and the floor among them.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/base/text.hpp"
#include "app/trace/figures.hpp"
#include "app/viewer/actions.hpp"

namespace kernelscope::viewer {
namespace {

struct Bar {
  const Version* version;
  Reading rung;
  bool chosen;
  std::string loss;  // why an earlier rung is faster on this image, or why the time is doubtful
  std::optional<Timing> baseline = {};

  [[nodiscard]] std::string_view sentence() const { return loss.empty() ? version->summary : loss; }
  [[nodiscard]] ImU32 tint(ImU32 otherwise) const {
    return loss.empty() ? otherwise : color::warning;
  }
};

// The ladder is timed at each rung's own block shape. At another, the shape may be the cause.
std::string loss_of(const Ui& ui, const Version& version) {
  const bool reshaped =
      &version == &ui.state.version() && ui.state.block() != version.blocks.preferred;
  if (const auto timing = ui.rung(version).timing;
      timing && timing->samples > 1 && timing->includes_host_waits()) {
    return capitalised(std::string(host_waits_note)) + '.';
  }
  if (ui.survey() == nullptr || version.drawback.empty() || reshaped) return "";
  const Trial* winner = beaten_by(ui.survey()->ladder, version);
  if (winner == nullptr) return "";
  return fmt::format("Loses to {}. {}", winner->version().name, version.drawback);
}

std::vector<Bar> bars_of(const Ui& ui) {
  std::vector<Bar> bars;
  for (const Version* version : ladder_of(ui.state)) {
    bars.push_back(
        {version, ui.rung(*version), version == &ui.state.version(), loss_of(ui, *version)});
    if (ui.survey() == nullptr) continue;
    const auto& saved = ui.survey()->baseline.timings;
    if (const auto found = saved.find(version->name); found != saved.end())
      bars.back().baseline = found->second;
  }
  return bars;
}

void draw_mark(const Reading& rung, ImVec2 at) {
  if (!rung.failure.empty() || rung.is_wrong()) {
    draw_text(at, "✗", {color::bad, type::small, Align::centre});
  } else if (rung.check) {
    draw_text(at, "✓", {color::good, type::small, Align::centre});
  }
}

std::string explanation(const Ui& ui, const Bar& bar) {
  if (is_too_shallow(ui.state, *bar.version))
    return "It takes only 8 bits, and this picture is deeper. A click shows its source.";
  if (bar.rung.is_recorded) return "Recorded elsewhere. `cpu` gives the same picture here.";
  if (!can_run(ui.state, *bar.version)) return capitalised(ui.state.machine.gpu_problem);
  if (!bar.rung.failure.empty()) return capitalised(bar.rung.failure);
  if (!bar.rung.check) return "Not yet checked on this image";
  if (bar.rung.is_wrong())
    return capitalised(
        faults_of(bar.rung.check, bar.rung.shared_check.get(), ui.state.kernel_path));
  if (!is_users(bar.version->operation)) return "Equal to the reference on this image";
  return bar.version == ladder_of(ui.state).front()
             ? "The reference. Its runs agree with each other on this image"
             : "Agrees with the first rung on this image";
}

// After a line break.
std::string change_since_baseline(const Bar& bar) {
  if (!bar.baseline) return "";
  std::string before = "\nIn the baseline it took " + time_text(bar.baseline->median_us);
  if (!bar.rung.timing) return before;
  const auto [change, noise] = TimeChange(*bar.baseline, *bar.rung.timing);
  return fmt::format("{}: now {:+.1f}%, with a noise of {:.1f}%", before, change, noise);
}

// Where the parts of a row go, from its corner.
struct RowLayout {
  float name;
  float bars;
  float bars_end;
  float time;
  float speed_up;
  float line_height;
  float sentence_width;
  float sentence_height;  // of the longest, so that nothing moves
  bool has_sentence;      // with less room, one sentence is told under all the rows

  [[nodiscard]] float height() const {
    return line_height + (has_sentence ? sentence_height + px(4) : 0);
  }
};

RowLayout lay_out_rows(const std::vector<Bar>& bars) {
  const float width = ImGui::GetContentRegionAvail().x;
  RowLayout layout{.name = px(21),
                   .bars = px(89),
                   .bars_end = width - px(128),
                   .time = width - px(70),
                   .speed_up = width - px(23),
                   .line_height = px(25),
                   .sentence_width = width - px(25),
                   .sentence_height = 0,
                   .has_sentence = true};
  std::string_view longest_name;
  for (const Bar& bar : bars) {
    if (bar.version->name.size() > longest_name.size()) longest_name = bar.version->name;
    layout.bars = std::max(layout.bars, px(29) + std::min(width_of(bar.version->name), px(120)));
    layout.sentence_height =
        std::max({layout.sentence_height,
                  height_of(bar.version->summary, type::small, layout.sentence_width),
                  height_of(bar.loss, type::small, layout.sentence_width)});
  }
  const float room = ImGui::GetWindowHeight() - px(510);
  layout.has_sentence = layout.height() * static_cast<float>(bars.size()) < room;
  for (const Bar& bar : bars) {
    if (layout.has_sentence || bar.version->drawback.empty()) continue;
    const std::string longest = fmt::format("Loses to {}. {}", longest_name, bar.version->drawback);
    layout.sentence_height =
        std::max(layout.sentence_height, height_of(longest, type::small, layout.sentence_width));
  }
  // A long ladder in a low window must leave room for the block shape and the tabs.
  if (room < px(280)) layout.line_height = px(bars.size() > 8 ? 18 : 21);
  return layout;
}

// A sampled one is an estimate.
std::string ptx_text(const trace::Trace& trace) {
  const double count = ptx_a_pixel(trace);
  const std::string sign = trace.stride() > 1 ? "~" : "";
  if (count >= 9999.5) return sign + count_text(std::llround(count / 1000)) + " k";
  return sign + (count < 9.95 ? fmt::format("{:.1f}", count) : count_text(std::llround(count)));
}

void draw_rung(const Ui& ui, const Bar& bar, std::size_t index, const RowLayout& layout,
               std::optional<double> unit_us) {
  const Row row{last_item().min, {last_item().max.x, last_item().min.y + layout.line_height}};
  const bool usable = can_run(ui.state, *bar.version) || bar.rung.is_recorded;
  if (index < 10) {
    draw_text(row.from_left(px(11)), std::to_string((index + 1) % 10),
              {bar.chosen ? color::muted : color::faint, type::tiny, Align::centre});
  }
  draw_text(row.from_left(layout.name), bar.version->name,
            {usable || bar.chosen ? color::text : color::faint, type::body, Align::left,
             layout.bars - layout.name - px(4)});
  if (is_too_shallow(ui.state, *bar.version)) {
    draw_text(row.from_left(layout.speed_up), "8 bits only",
              {color::faint, type::small, Align::right});
  } else if (const auto& timing = bar.rung.timing) {
    draw_text(row.from_left(layout.time), time_text(timing->median_us),
              {bar.rung.fresh ? bar.tint(bar.rung.is_recorded ? color::violet : color::text)
                              : color::faint,
               type::small, Align::right});
    // Another machine's times are compared only with each other.
    const bool is_comparable = ui.record() == nullptr || bar.rung.is_recorded;
    if (unit_us && is_comparable && !ui.state.trace.is_open && !bar.rung.is_wrong()) {
      draw_text(row.from_left(layout.speed_up), ratio_text(*unit_us / timing->median_us),
                {color::muted, type::small, Align::right});
    }
  }
  if (const trace::Trace* trace = ui.trace_of(*bar.version)) {
    draw_text(row.from_left(layout.speed_up), ptx_text(*trace),
              {color::accent, type::small, Align::right});
  }
  draw_mark(bar.rung, row.from_right(px(12)));
  if (layout.has_sentence) {
    draw_wrapped({row.min.x + layout.name, row.max.y - px(2)}, bar.sentence(),
                 {bar.tint(bar.chosen ? color::text : (usable ? color::muted : color::faint)),
                  type::small, Align::left, layout.sentence_width});
  }
}

double log_time(const Timing& timing) { return std::log10(std::max(timing.median_us, 0.01)); }

// The vertical axis is in the window's units. Returns where the floor is.
std::optional<float> plot_bars(const std::vector<Bar>& bars, std::optional<double> floor,
                               const RowLayout& layout) {
  std::vector<double> logs;
  for (const Bar& bar : bars) {
    if (bar.rung.timing) logs.push_back(log_time(*bar.rung.timing));
    if (bar.baseline) logs.push_back(log_time(*bar.baseline));
  }
  if (floor) logs.push_back(std::log10(*floor));
  const ImVec2 size{layout.bars_end - layout.bars,
                    layout.height() * static_cast<float>(bars.size())};
  if (logs.empty()) return {};
  if (!ImPlot::BeginPlot("##ladder", size, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
    return {};
  const auto [least, most] = std::ranges::minmax(logs);
  const double start = least - std::max(0.3, 0.12 * (most - least));
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                    ImPlotAxisFlags_NoDecorations | ImPlotAxisFlags_Invert);
  // A baseline's mark may lie at the very end.
  ImPlot::SetupAxesLimits(0, 1.02 * (most - start), 0, size.y, ImPlotCond_Always);
  const double floor_at = floor ? std::log10(*floor) - start : 0;
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Bar& bar = bars[i];
    const double middle = layout.height() * static_cast<double>(i) + layout.line_height / 2 + 0.5;
    if (bar.rung.timing) {
      const double length = log_time(*bar.rung.timing) - start;
      const ImU32 tint = bar.rung.is_recorded                  ? color::violet
                         : bar.chosen || bar.version->on_gpu() ? color::accent
                                                               : color::muted;
      ImPlot::SetNextFillStyle(as_vector(tint), bar.chosen ? 1.0F : (bar.rung.fresh ? 0.5F : 0.2F));
      ImPlot::SetNextLineStyle({}, 0);
      ImPlot::PlotBars("##bar", &length, &middle, 1, px(9), ImPlotBarsFlags_Horizontal);
    }
    if (bar.baseline) {
      const ImVec2 at = ImFloor(ImPlot::PlotToPixels(log_time(*bar.baseline) - start, middle));
      ImPlot::GetPlotDrawList()->AddRectFilled(at - px(1, 7), at + px(1, 7), color::text);
      name_place(fmt::format("Baseline of {}", bar.version->name), at - px(1, 7), at + px(1, 7));
    }
    if (!floor) continue;
    const double reach = layout.has_sentence ? px(8) : layout.line_height / 2;
    ImPlot::SetNextLineStyle(as_vector(color::warning), px(1));
    ImPlot::PlotLine("##floor", std::array{floor_at, floor_at}.data(),
                     std::array{middle - reach, middle + reach}.data(), 2);
  }
  const float floor_x = ImPlot::PlotToPixels(floor_at, 0).x;
  ImPlot::EndPlot();
  return floor ? std::optional(floor_x) : std::nullopt;
}

void draw_legend(const Ui& ui, std::optional<float> floor_x, std::string_view unit) {
  const Row legend = next_row(px(18));
  tooltip(
      fmt::format("The floor is the time that {} GPU takes just to copy as many bytes as the "
                  "operation must read and write.",
                  ui.record() != nullptr ? "the recorded" : "this"));
  if (const auto floor = ui.floor_us(); floor && floor_x) {
    draw_text({*floor_x, legend.from_left().y}, "floor " + time_text(*floor),
              {color::warning, type::tiny, Align::centre});
  }
  const bool traces = ui.state.trace.is_open;
  const float used =
      draw_text(legend.from_right(px(4)), traces ? "PTX a pixel" : fmt::format("× over {}", unit),
                {traces ? color::accent : color::faint, type::tiny, Align::right});
  draw_text(legend.from_right(px(4) + used), "log scale  ·  ",
            {color::faint, type::tiny, Align::right});
}

// Its row stays while a slider moves the work away from the baseline's.
void draw_baseline(const Ui& ui) {
  if (!ui.state.saved_bench) return;
  const Row row = next_row(px(16));
  const live::Survey* survey = ui.survey();
  if (survey == nullptr) return;
  const std::string_view name = file_name_of(ui.state.saved_bench->path());
  const std::string& problem = survey->baseline_problem;
  const std::string& gpu = survey->baseline.gpu;
  const bool is_this_gpu =
      gpu.empty() || (ui.state.machine.gpu && ui.state.machine.gpu->name == gpu);
  draw_text(
      row.from_left(),
      !problem.empty()
          ? fmt::format("{} is of other work, so it has no marks", name)
          : fmt::format("White marks: {}{}{}", name, is_this_gpu ? "" : ", from " + gpu,
                        survey->baseline.cache == "warm" ? ", warm cache" : ""),
      {problem.empty() ? color::muted : color::warning, type::tiny, Align::left, row.width()});
  if (!problem.empty()) tooltip(problem);
}

// Its row is there before the floor is known, so that no slider moves under the pointer.
void draw_tiling(const Ui& ui) {
  // An empty kernel takes about 3 us.
  constexpr double launch_bound_us = 5;
  const bool is_tiled = ui.state.wanted.tiled;
  if (!is_tiled &&
      !(ui.state.machine.gpu && ui.state.image && live::is_small(ui.state.image->size())))
    return;
  const std::string_view label = is_tiled ? "Untile" : "Tile to 4K";
  const Row row = next_row(ImGui::GetFrameHeight());
  if (is_tiled || ui.floor_us().value_or(launch_bound_us) < launch_bound_us) {
    draw_text(row.from_left(),
              is_tiled ? "This image is tiled" : "This image is too small to fill the GPU",
              {is_tiled ? color::muted : color::warning, type::tiny, Align::left,
               row.width() - button_width(label)});
  }
  ImGui::SetCursorScreenPos({row.max.x - button_width(label), row.min.y});
  action_button(ui, Do::tile, label);
}

}  // namespace

void draw_ladder(const Ui& ui) {
  const std::vector<Bar> bars = bars_of(ui);
  const bool starts_with_unit =
      (!ui.state.machine.gpu && ui.record() == nullptr) || is_users(ui.state.operation());
  const std::string_view unit = starts_with_unit ? bars.front().version->name : "naive";
  std::optional<double> unit_us;
  for (const Bar& bar : bars) {
    if (bar.version->name == unit && bar.rung.timing) unit_us = bar.rung.timing->median_us;
  }

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const RowLayout layout = lay_out_rows(bars);
  const Bar* told = &*std::ranges::max_element(bars, {}, &Bar::chosen);
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const Bar& bar = bars[i];
    ImGui::SetCursorScreenPos(corner + ImVec2(0, layout.height() * static_cast<float>(i)));
    if (clickable_row(bar.version->name, layout.height(), bar.chosen)) {
      pick_version(ui, *bar.version, ImGui::GetIO().KeyShift);
    }
    if (ImGui::IsItemHovered()) told = &bar;
    draw_rung(ui, bar, i, layout, unit_us);
    tooltip((bar.loss.empty() ? "" : fmt::format("{}\n", bar.version->summary)) +
            explanation(ui, bar) + change_since_baseline(bar));
  }
  const ImVec2 below{corner.x, last_item().max.y};
  ImGui::SetCursorScreenPos(corner + ImVec2(layout.bars, 0));
  const auto floor_x = plot_bars(bars, ui.floor_us(), layout);
  ImGui::SetCursorScreenPos(below);
  draw_legend(ui, floor_x, unit);
  draw_record_mark(ui);
  draw_baseline(ui);
  if (!layout.has_sentence) {
    const Row row = next_row(layout.sentence_height);
    draw_wrapped(row.min, told->sentence(),
                 {told->tint(told->chosen ? color::text : color::muted), type::small, Align::left,
                  row.width()});
  }
  paragraph(capitalised(ui.state.machine.gpu_problem), color::warning);
  draw_tiling(ui);
}

}  // namespace kernelscope::viewer
