// kernelscope trace: what limits a GPU version, and what each of its lines does.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "app/base/words.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trials/lineup.hpp"
#include "app/trace/figures.hpp"
#include "app/trace/warp.hpp"

namespace kernelscope::cli {
namespace {

using trace::KernelTrace;
using trace::Trace;

using AddRow = std::function<void(const KernelTrace&, Row)>;

// One kind of row: its columns after the stage, and how to make them.
struct TraceRows {
  std::vector<Field> columns;
  void (*make)(const Trace&, const AddRow&);
};

Row place_cells(const trace::Line& line) {
  return line.number > 0 ? Row{{"file", line.file}, {"line", line.number}} : Row{};
}

Row access_cells(const trace::Line& line, trace::Space space, trace::Access access) {
  Row row = place_cells(line);
  row.insert({{"space", name_of(space)}, {"access", name_of(access)}});
  return row;
}

void make_access_rows(const Trace& trace, const AddRow& add) {
  for (const trace::AccessRow& access : access_rows(trace)) {
    const trace::Counters& counters = access.counters;
    Row row = access_cells(access.line, access.space, access.access);
    row.insert({{"requests", counters.requests},
                {"cost", counters.cost()},
                {"ideal", counters.ideal},
                {"active", trace::active_share(counters.requests, counters.idle_lanes)},
                {"note", access.is_costly ? "costly" : ""}});
    if (access.access == trace::Access::atomic) row.emplace("collisions", counters.collisions);
    add(*access.kernel, row);
  }
}

void make_limit_rows(const Trace& trace, const AddRow& add) {
  for (const KernelTrace& kernel : trace.kernels) {
    const trace::Verdict& verdict = kernel.verdict;
    const double kernel_us = kernel.report.total_us;
    Row first{{"note", verdict_text(trace, kernel, {})}};
    const auto add_row = [&](std::string_view limit, double us, const trace::Line& line) {
      Row row = std::exchange(first, {});
      row.merge(place_cells(line));
      row.insert({{"limit", limit},
                  {"time_us", us},
                  {"share", us / kernel_us},
                  {"kernel_us", kernel_us},
                  {"symbol", kernel.probed->code.symbol}});
      add(kernel, row);
    };
    if (!verdict.is_explained)
      add_row(verdict.limit_name(),
              kernel_us - (verdict.demands.empty() ? 0 : verdict.demands.front().time_us), {});
    for (const trace::Demand& demand : verdict.demands)
      add_row(name_of(demand.limit), demand.time_us, first.empty() ? demand.line : verdict.line());
  }
}

void make_line_rows(const Trace& trace, const AddRow& add) {
  for (const KernelTrace& kernel : trace.kernels) {
    for (const auto& [line, executed] : executed_lines(kernel)) {
      Row row = place_cells(line);
      row.insert({{"instructions", executed.instructions},
                  {"active", trace::active_share(executed.instructions, executed.idle_lanes)}});
      add(kernel, row);
    }
  }
}

void make_block_rows(const Trace& trace, const AddRow& add) {
  for (const KernelTrace& kernel : trace.kernels) {
    const auto& [cells, costs] = kernel.heat;
    const Size tile = kernel.launch.grid.tile;
    for (int i = 0; i < std::ssize(costs); ++i) {
      Row row{{"x", i % cells.count.width * cells.blocks.width * tile.width},
              {"y", i / cells.count.width * cells.blocks.height * tile.height}};
      for (int metric = 0; metric < trace::counted_metrics; ++metric)
        row.emplace(name_of(static_cast<trace::Metric>(metric)), costs[i].at(metric));
      add(kernel, row);
    }
  }
}

void make_request_rows(const Trace& trace, const AddRow& add) {
  for (const KernelTrace& kernel : trace.kernels) {
    for (const trace::Request& request : kernel.requests) {
      const trace::Site& site = kernel.probed->sites.at(request.site);
      Row row = access_cells(trace::own_line(site.places.front()), site.space, site.access);
      row.insert({{"lanes", std::popcount(request.lanes)},
                  {"bytes", site.bytes},
                  {"cost", request.cost},
                  {"ideal", request.ideal}});
      const auto role = site.space == trace::Space::global ? role_of(trace, request) : std::nullopt;
      if (role) row.emplace("image", name_of(*role));
      add(kernel, row);
    }
  }
}

TraceRows trace_rows(std::string_view kind) {
  const Field file{"file", "file", 26};
  const Field line{"line", "line", 4, 0};
  const Field space{"space", "space", 6};
  const Field access{"access", "access", 6};
  const Field active{"active", "active", 6, 2};
  if (kind == "limits") {
    return {{{"limit", "limit", 8},
             {"time_us", "time_us", 10, 2},
             {"share", "share", 5, 2},
             file,
             line,
             {"note"},
             {"kernel_us", "", 0, 2},
             {"symbol"}},
            make_limit_rows};
  }
  if (kind == "lines")
    return {{file, line, {"instructions", "instructions", 12, 0}, active}, make_line_rows};
  if (kind == "blocks") {
    TraceRows rows{{{"x", "x", 6, 0}, {"y", "y", 6, 0}}, make_block_rows};
    for (int metric = 0; metric < trace::counted_metrics; ++metric) {
      const std::string_view name = name_of(static_cast<trace::Metric>(metric));
      rows.columns.push_back({name, name, 10, 1});
    }
    return rows;
  }
  if (kind == "requests") {
    return {{file,
             line,
             space,
             access,
             {"image", "image", 7},
             {"lanes", "lanes", 5, 0},
             {"bytes", "bytes", 5, 0},
             {"cost", "cost", 4, 0},
             {"ideal", "ideal", 5, 0}},
            make_request_rows};
  }
  return {{file,
           line,
           space,
           access,
           {"requests", "requests", 9, 0},
           {"cost", "cost", 9, 0},
           {"ideal", "ideal", 9, 0},
           {"collisions", "collisions", 10, 0},
           active,
           {"note", " "}},
          make_access_rows};
}

struct TraceOptions {
  LineupOptions lineup{.subjects = {{.generated_size = {3840, 2160}}}, .patience = Seconds(60)};
  std::string_view rows;
  std::optional<trace::Pixel> pixel;
};

// What is the same for all of a version's rows stands above them in a table.
std::vector<Field> trace_columns(const TraceRows& rows) {
  std::vector<Field> columns = identity_and({});
  for (Field& column : columns) column.heading = {};
  columns.push_back({"stage", "stage", 14});
  columns.insert(columns.end(), rows.columns.begin(), rows.columns.end());
  columns.insert(columns.end(), {{"ptx_per_pixel", "", 0, 2}, {"sampled", "", 0, 0}, {"result"}});
  return columns;
}

// A wrong version's speed matters less than that it is wrong, so that comes first.
std::string trace_caption(const Trial& trial, const Trial* before) {
  const Trace& trace = *trial.trace;
  const std::string faults = trial.faults();
  std::string text = fmt::format("{} at {}: ", trial.version().name, to_text(trial.block()));
  text += trial.is_wrong()
              ? "it is wrong: " + faults
              : fmt::format("{}, {:.1f} PTX a pixel; the traced run equals the reference",
                            time_text(trace.time_us), ptx_a_pixel(trace));
  const auto add_line = [&](std::string_view line) {
    if (!line.empty()) text.append("\n  ").append(line);
  };
  if (!trial.is_wrong()) add_line(faults);
  for (const KernelTrace& kernel : trace.kernels) {
    if (trial.is_wrong()) break;
    add_line(fmt::format("{}, {}: {}", kernel.launch.stage, time_text(kernel.report.total_us),
                         verdict_text(trace, kernel, trial.own_file())));
  }
  if (before != nullptr && !trial.is_wrong())
    add_line(relief_text(*before->trace, before->version().name, trace));
  std::ranges::for_each(caveats(trace), add_line);
  if (trial.shared_check) std::ranges::for_each(trial.shared_check->caveats, add_line);
  for (const KernelTrace& kernel : trace.kernels) {
    if (trace.pixel)
      add_line(fmt::format("{}: {}", kernel.launch.stage, describe_warp(trace, kernel)));
  }
  return text;
}

void print_trace(Printout& table, const TraceRows& rows, const Subject& subject,
                 const Trial& trial) {
  Row common = identify(subject, trial);
  common.insert({{"ptx_per_pixel", ptx_a_pixel(*trial.trace)}, {"result", result_of(trial)}});
  rows.make(*trial.trace, [&](const KernelTrace& kernel, Row row) {
    row.insert(common.begin(), common.end());
    row.insert({{"stage", kernel.launch.stage}, {"sampled", kernel.stride}});
    table.add(row);
  });
}

int trace_versions(TraceOptions& options) {
  if (options.lineup.only == Memory::host) throw ArgumentError("only GPU versions can be traced");
  if (options.lineup.subjects.is_chain())
    throw ArgumentError("a trace is of one operation; name it in place of chain");
  if (options.pixel && !options.rows.empty())
    throw ArgumentError("--pixel has rows of its own, so leave out --rows");
  options.lineup.only = Memory::device;
  Lineup lineup(options.lineup);
  const TraceRows rows = trace_rows(options.pixel ? "requests" : options.rows);
  Printout table(options.lineup.format, trace_columns(rows));
  bool all_are_right = true;
  bool lacks_verdict = false;
  const int status = lineup.for_each_subject([&](const Subject& subject, auto& trials,
                                                 Meter& meter) {
    const Size image = rated_size(subject.settings.last(), subject.input.pixels);
    if (options.pixel && !options.pixel->lies_in(image))
      throw ArgumentError(
          fmt::format("--pixel lies outside the image, which is {}", to_text(image)));
    table.caption(subject.describe());
    const TimingOptions timing{.patience = options.lineup.patience};
    const Trial* before = nullptr;
    for (Trial& trial : trials) {
      meter.trace(trial, options.pixel, timing);
      meter.verify({&trial, 1}, timing);
      meter.check_shared(trial, timing);
      all_are_right &= trial.check && !trial.is_wrong();
      if (trial.trouble == Trouble::too_slow)
        print_notice(fmt::format("{}: {}; raise --timeout", trial.version().name, trial.failure));
      if (!trial.check || !trial.trace) continue;
      const auto is_judged = [](const KernelTrace& kernel) {
        return kernel.verdict.failure.empty();
      };
      lacks_verdict |= !std::ranges::all_of(trial.trace->kernels, is_judged);
      table.caption(trace_caption(trial, before));
      print_trace(table, rows, subject, trial);
      if (!trial.is_wrong()) before = &trial;
    }
  });
  table.finish();
  return all_are_right && !(lacks_verdict && options.rows == "limits") ? status : exit_failure;
}

}  // namespace

void add_trace(Program& program) {
  const auto options = std::make_shared<TraceOptions>();
  Command command =
      program.add({"trace",
                   "Say what limits a GPU version, and what each line does",
                   {"sobel", "label --rows limits", "blur photo.jpg --kernel naive --block 4x64",
                    "canny --kernel tuned --pixel 400,300",
                    "sobel --kernel my_sobel.cu --format csv", "transpose.cu --kernel tiled"}},
                  [options] { return trace_versions(*options); });
  options->lineup.add_to(command, "every GPU version");
  command.option("--rows", "accesses|limits|lines|blocks", "What a row is about [accesses]",
                 [options](const auto& text) {
                   options->rows = parse_choice<std::string_view>(text, {{"accesses", "accesses"},
                                                                         {"limits", "limits"},
                                                                         {"lines", "lines"},
                                                                         {"blocks", "blocks"}});
                 });
  command.option("--pixel", "X,Y", "List the requests of the warp that wrote this pixel",
                 [options](const auto& text) { options->pixel = parse_pixel(text); });
}

}  // namespace kernelscope::cli
