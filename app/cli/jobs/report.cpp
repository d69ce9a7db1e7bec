#include "app/cli/jobs/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "app/cli/console.hpp"

namespace kernelscope::cli {
namespace {

std::string text_of(Seconds time) { return duration_text(1e6 * time.count()); }

std::string describe_launch(const KernelReport& stage, const BatchReport& report) {
  const Grid& grid = stage.grid;
  std::string line = fmt::format("  {:<18} grid {}x{}, block {}x{}, {} threads", stage.stage,
                                 grid.blocks.x, grid.blocks.y * grid.blocks.z, grid.threads.x,
                                 grid.threads.y, grid.total_threads());
  if (grid.tile.pixels() > 0)
    line += fmt::format(" ({} idle)", grid.idle_threads(report.first_size));
  if (stage.launches > 1) line += fmt::format(", {} launches", stage.launches);
  if (report.launches_are_warm) line += ", " + duration_text(stage.total_us);
  return line + '\n';
}

std::string describe_versions(const BatchPlan& plan, const BatchReport& report) {
  const Version& version = version_of(plan.settings);
  const std::string_view operation = name_of(version.operation);
  if (report.effort.gpu_frames == 0) {
    return fmt::format("{} {}, on the CPU\n", operation,
                       plan.gpu != nullptr ? "cpu" : version.name);
  }
  std::string text = fmt::format("{} {}, on GPU {}, for {} pixels{}\n", operation, version.name,
                                 plan.gpu->device(), to_text(report.first_size),
                                 report.first_launches.empty() ? "" : ":");
  for (const KernelReport& stage : report.first_launches) {
    text += describe_launch(stage, report);
  }
  return text;
}

std::string describe_effort(const BatchPlan& plan, const BatchReport& report) {
  const Effort& effort = report.effort;
  std::vector<std::string> parts{"decode " + text_of(effort.decode)};
  if (effort.gpu_frames > 0) {
    parts.push_back("upload " + text_of(effort.upload));
    parts.push_back(fmt::format("kernels with their loading{} {}",
                                plan.runner != nullptr ? " and the copies to their process" : "",
                                text_of(effort.gpu_kernels)));
    parts.push_back("download " + text_of(effort.download));
  }
  if (effort.cpu_frames > 0) parts.push_back("CPU kernels " + text_of(effort.cpu_kernels));
  parts.push_back("encode " + text_of(effort.encode));
  std::string text = fmt::format(
      "  {}{}\n", report.threads > 1 ? fmt::format("over {} threads: ", report.threads) : "",
      fmt::join(parts, ", "));
  if (effort.gpu_frames == 0) {
    const bool had_no_need = plan.gpu != nullptr && !plan.gpu->finished();
    return had_no_need ? text + "  the job was too short to wait for CUDA; --kernel tuned does\n"
                       : text;
  }
  if (report.lanes > 1) text += fmt::format("  up to {} frames on the GPU at once\n", report.lanes);
  text += "  CUDA start-up " + text_of(plan.gpu->duration());
  if (const std::size_t early = effort.cpu_frames - effort.oversized_frames; early > 0) {
    text += fmt::format(", by the end of which `cpu` took {}", counted(early, "frame"));
  }
  return text + '\n';
}

}  // namespace

std::string closing_report(const BatchPlan& plan, const BatchReport& report, const Tally& tally) {
  const std::size_t done = tally.frames - tally.failures - tally.skipped;
  const std::string failed = tally.failures > 0 ? fmt::format("; {} failed", tally.failures) : "";
  if (done == 0)
    return fmt::format("{} skipped as done already{}\n", counted(tally.skipped, "frame"), failed);
  return fmt::format(
      "{}{} in {}, {:.1f} frames a second{}{}\n{}", describe_versions(plan, report),
      counted(done, "frame"), text_of(tally.elapsed), done / tally.elapsed.count(),
      tally.skipped > 0 ? fmt::format("; {} skipped as done already", tally.skipped) : "", failed,
      describe_effort(plan, report));
}

}  // namespace kernelscope::cli
