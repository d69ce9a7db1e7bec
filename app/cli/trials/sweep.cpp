// kernelscope sweep: times a version at each block shape.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trials/timings.hpp"

namespace kernelscope::cli {
namespace {

// One shape is the fastest only if it is clear of the noise.
std::string note_on(const Trial& shape, const std::vector<const Trial*>& fastest) {
  std::vector<std::string_view> notes;
  if (shape.block() == shape.version().blocks.preferred) notes.emplace_back("default");
  if (std::ranges::count(fastest, &shape) > 0) {
    notes.emplace_back(fastest.size() == 1 ? "fastest" : "tied for fastest");
  }
  return fmt::format("{}", fmt::join(notes, " and "));
}

std::vector<Trial> sweep_version(Printout& table, Meter& meter, const Subject& subject,
                                 const Trial& version, const TimingOptions& timing,
                                 std::optional<double> floor_us) {
  if (version.settings.last().block) {
    std::vector<Trial> named{version};
    meter.time(named, timing);
    table.add(timing_row(subject, named.front(), floor_us));
    return named;
  }
  std::vector<Trial> shapes = sweep_of(version.settings);
  meter.sweep(shapes, timing);
  const Trial& own = *std::ranges::find(shapes, version.block(), &Trial::block);
  const std::vector<const Trial*> fastest = fastest_of(shapes);
  for (const Trial& shape : shapes) {
    if (fastest.empty() && !shape.measured && &shape != &own) continue;
    Row row = timing_row(subject, shape, floor_us);
    if (shape.measured && own.measured && !shape.is_wrong()) {
      row.emplace("speedup", own.measured->timing.median_us / shape.measured->timing.median_us);
    }
    if (const std::string note = note_on(shape, fastest); !note.empty()) row.emplace("note", note);
    table.add(row);
  }
  return shapes;
}

int sweep(BenchOptions& options) {
  if (options.lineup.only == Memory::host) {
    throw ArgumentError("a CPU version has no block shape to sweep; use bench");
  }
  options.lineup.only = Memory::device;
  if (options.lineup.version.kernel.empty() && !options.lineup.subjects.is_file())
    options.lineup.version.kernel = "tuned";
  Lineup lineup(options.lineup);
  Printout table(options.lineup.format, timing_columns_and({{"speedup", "vs default", 10, 2}}));
  table.caption(options.describe(lineup));
  const int status =
      lineup.for_each_subject([&](const Subject& subject, auto& trials, Meter& meter) {
        const TimingOptions timing = options.timing(subject);
        std::optional<double> floor_us;
        if (timing.method.warm_up)
          floor_us = meter.floor(subject.settings, timing)->timing.median_us;
        table.caption(subject.describe() + (floor_us ? "; floor " + duration_text(*floor_us) : ""));
        for (const Trial& version : std::exchange(trials, {})) {
          std::ranges::move(sweep_version(table, meter, subject, version, timing, floor_us),
                            std::back_inserter(trials));
        }
      });
  table.finish();
  return status;
}

}  // namespace

void add_sweep(Program& program) {
  const auto options = std::make_shared<BenchOptions>();
  Command command =
      program.add({"sweep",
                   "Time a GPU version at each block shape",
                   {"all", "blur photo.jpg --kernel naive --format csv",
                    "sobel --kernel my_sobel.cu --size 1920x1080", "median.cu --kernel tiled"}},
                  [options] { return sweep(*options); });
  options->add_to(command, "tuned, or every rung of a file");
}

}  // namespace kernelscope::cli
