// Where the time goes: upload, kernels and display, their history, and each kernel's figures.
#include "app/viewer/panels/panels.hpp"

#include <fmt/core.h>
#include <implot.h>

#include <algorithm>
#include <array>

namespace kernelscope::viewer {
namespace {

ImU32 tint_of(std::size_t kernel) {
  constexpr std::array tints{color::accent, color::good, color::warning,
                             color::violet, color::bad,  color::muted};
  return tints.at(kernel % tints.size());
}

// The newest value is at 0.
void plot_history(const std::vector<double>& history, ImU32 tint, bool shaded) {
  const auto count = static_cast<int>(history.size());
  if (shaded) {
    ImPlot::SetNextFillStyle(as_vector(tint), 0.07F);
    ImPlot::PlotShaded("##area", history.data(), count, 0, 1, 1 - count);
  }
  ImPlot::SetNextLineStyle(as_vector(tint));
  if (count == 1) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(2), as_vector(tint), 0);
  ImPlot::PlotLine("##line", history.data(), count, 1, 1 - count);
}

void draw_history(const live::Timings& timings, float height) {
  // A stray slow run would flatten the rest, so the scale follows the 95th percentile.
  std::vector<double> sorted = timings.history_us;
  std::ranges::sort(sorted);
  double top = std::max(sorted.at(sorted.size() * 19 / 20), timings.timing.median_us);
  for (const KernelReport& kernel : timings.kernels) top = std::max(top, kernel.total_us);
  top *= 1.5;

  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, height};
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, color::well, px(5));
  if (!ImPlot::BeginPlot("##history", size, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoDecorations);
  const double span = std::max(1.0, static_cast<double>(sorted.size()) - 1);
  ImPlot::SetupAxesLimits(-span, sorted.size() == 1 ? span : 0, 0, top, ImPlotCond_Always);
  plot_history(timings.history_us, color::text, true);
  for (std::size_t i = 0; i < timings.kernels.size(); ++i) {
    plot_history(timings.kernel_history_us.at(timings.kernels[i].stage), tint_of(i), false);
  }
  ImPlot::EndPlot();
  draw_text(next_row(px(10)).from_left(), "history, from 0 to " + time_text(top),
            {color::faint, type::tiny});
}

std::string bytes_text(std::size_t bytes) {
  return bytes < 1024 ? fmt::format("{} B", bytes)
                      : fmt::format("{:.1f} KiB", static_cast<double>(bytes) / 1024);
}

// Empty until it is known.
std::string_view limit_of(const Ui& ui, const KernelReport& kernel) {
  if (ui.traced() == nullptr || !ui.traced()->trace) return {};
  for (const trace::KernelTrace& traced : ui.traced()->trace->kernels) {
    if (traced.launch.stage == kernel.stage && traced.verdict.is_explained)
      return traced.verdict.limit_name();
  }
  return {};
}

void draw_kernel(const Ui& ui, const KernelReport& kernel, ImU32 tint, bool roomy) {
  const live::Timings& timings = *ui.timings();
  if (clickable_row("Verdict of " + kernel.stage, px(roomy ? 58 : 48), false)) {
    ui.state.trace.stage = kernel.stage;
    ImGui::SetScrollY(0);
  }
  const Row card = last_item();
  tooltip(fmt::format(
      "A click shows its verdict. It has {} blocks of {} threads, {} of them resident on a "
      "multiprocessor. Its percentage is of the "
      "kernels' times together. Its GB/s count only the input and output that it moves itself. "
      "Local memory holds spilled registers, indexed arrays and call frames.",
      count_text(kernel.grid.total_threads() / (kernel.grid.threads.x * kernel.grid.threads.y)),
      size_text(static_cast<int>(kernel.grid.threads.x), static_cast<int>(kernel.grid.threads.y)),
      kernel.facts.resident_blocks));
  const auto line = [&](float y) {
    return Row{{card.min.x + px(15), card.min.y + px(y)}, {card.max.x, card.min.y + px(y)}};
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(card.min + px(4, 9), px(4), tint);
  const Ink left{color::muted, type::small};
  const Ink right{color::muted, type::small, Align::right};
  float taken = draw_text(line(9).from_right(), time_text(kernel.total_us),
                          {color::text, type::strong, Align::right}) +
                px(8);
  taken += draw_text(line(9).from_right(taken),
                     fmt::format("{:.0f}%", 100 * share_of(kernel, timings.kernels)), right);
  const float used = draw_text(line(9).from_left(), kernel.stage,
                               {color::text, type::strong, Align::left, line(9).width() - taken});
  if (kernel.launches > 1) {
    draw_text(line(9).from_left(used + px(8)), count_text(kernel.launches) + " launches",
              {color::muted, type::tiny, Align::left, line(9).width() - taken - used - px(12)});
  }

  const KernelFacts& facts = kernel.facts;
  draw_text(
      line(25).from_left(),
      fmt::format("{} registers · {} shared{}", facts.registers,
                  facts.shared_bytes == 0 ? "none" : bytes_text(facts.shared_bytes),
                  facts.local_bytes != 0 ? " · " + bytes_text(facts.local_bytes) + " local" : ""),
      left);
  draw_text(line(40).from_left(), trace::occupancy_text(facts), left);
  draw_text(line(25).from_right(), limit_of(ui, kernel),
            {color::accent, type::small, Align::right});
  if (const auto rate = gigabytes_a_second(kernel, timings.rated_size)) {
    draw_text(line(40).from_right(), fmt::format("{:.0f} GB/s", *rate), right);
  }
}

}  // namespace

void draw_kernels(const Ui& ui) {
  if (const live::RecordedRung* rung = ui.recorded(ui.state.version()))
    return draw_recorded_kernels(ui, *rung);
  const bool roomy = ImGui::GetContentRegionAvail().y > px(480);
  draw_verdict(ui);
  const live::Timings* timings = ui.timings();
  const live::Survey* survey = ui.survey();
  const bool on_gpu = ui.state.version().on_gpu();
  const bool runs = can_run(ui.state, ui.state.version());
  const char* const unknown = runs ? "…" : "none";
  figures(
      {{"Upload, pinned",
        !on_gpu                                  ? "none"
        : survey != nullptr && survey->transfers ? time_text(survey->transfers->upload.median_us)
                                                 : unknown,
        "The image from pinned memory to the GPU. From pageable memory it takes several times as "
        "long."},
       {on_gpu ? "Kernels" : "Compute",
        timings != nullptr ? time_text(timings->timing.median_us) : unknown,
        "The chosen step alone, without those before it"},
       {"Display", time_text(ui.graphics.display_us),
        "New pixels into their textures: the median of the last five times"}});
  if (timings == nullptr) return;
  draw_history(*timings, px(roomy ? 80 : 40));
  if (!on_gpu)
    return paragraph("A CPU version is timed by the wall clock, and launches no kernels.");
  if (survey != nullptr && survey->floor) {
    const auto rate = [&](const Timing& timing) {
      return static_cast<double>(survey->floor->bytes) / timing.median_us / 1e3;
    };
    draw_text(next_row(px(20)).from_left(),
              fmt::format("{:.0f} GB/s in all; a plain copy reaches {:.0f} GB/s",
                          rate(timings->timing), rate(survey->floor->timing)),
              {color::muted, type::small});
  }
  for (std::size_t i = 0; i < timings->kernels.size(); ++i)
    draw_kernel(ui, timings->kernels[i], tint_of(i), roomy);
}

}  // namespace kernelscope::viewer
