#include "app/measure/saved_bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/fail.hpp"
#include "app/base/json.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output/stamp.hpp"
#include "app/measure/trial.hpp"
#include "app/recipes/step_options.hpp"

namespace kernelscope {
namespace {

constexpr std::size_t most_bench_mebibytes = 16;

// A built-in step names only the values that are not its defaults, so that a later release may add
// parameters. A user's file can change its defaults.
std::string values_text(const Settings& settings) {
  std::string text;
  for (const Step& step : settings.steps) {
    text += fmt::format("{}{}", text.empty() ? "" : "; ", name_of(step.operation()));
    const Values values = values_read(settings, step.id());
    for (const Parameter& each : describe(step.operation()).parameters) {
      if (is_users(step.operation()) || values[each.name] != each.initial)
        text += fmt::format(" {}={}", each.name, value_text(each, values[each.name]));
    }
  }
  return text;
}

// How far down the list of op, size, input and values two are the same, and the first difference.
std::pair<int, std::string> likeness(const TimedWork& saved, const TimedWork& work) {
  const auto size_of = [](const TimedWork& each) {
    return fmt::format("{}{}x{}", each.batch > 1 ? fmt::format("{} of ", each.batch) : "",
                       each.size.width, each.size.height);
  };
  if (saved.op != as_utf8(work.op)) return {0, fmt::format("it has no timing of {}", work.op)};
  if (size_of(saved) != size_of(work))
    return {1, fmt::format("its size is {}, not {}", size_of(saved), size_of(work))};
  if (saved.checksum != work.checksum)
    return {2, fmt::format("its input, {}, had other pixels", saved.input)};
  if (saved.values != as_utf8(work.values))
    return {3, fmt::format("its values are '{}', not '{}'", saved.values, work.values)};
  return {4, ""};
}

}  // namespace

std::string checksum_of(const ChainInput& input) {
  return io::checksum_of({input.pixels, input.intensity, input.stored});
}

TimedWork timed_work(std::string_view op, const Settings& settings, const std::string& name,
                     const AnyView& pixels, std::string checksum) {
  for (const Step& step : settings.steps) {
    for (const auto& [key, further] : step.with) checksum += '+' + further->checksum;
  }
  return {std::string(op),       name,        std::move(checksum),
          values_text(settings), pixels.size, pixels.count};
}

SavedBench::SavedBench(std::string path) : path_(std::move(path)) {
  const auto refuse = [&](std::string_view why) {
    throw ArgumentError(
        fmt::format("{}: {}; make a baseline with `bench --format json`", path_, why));
  };
  const std::string text = naming_errors(path_, [&] {
    return decode_text(io::read_whole(path_, most_bench_mebibytes, "a baseline"));
  });
  try {
    const nlohmann::json rows = parse_json(text);
    if (!rows.is_array()) refuse("this is no list of timings");
    for (const nlohmann::json& row : rows) {
      if (!row.contains("checksum")) refuse("it does not say what input it was timed on");
      const auto text_at = [&](const char* key) {
        return row.contains(key) && !row[key].is_null() ? row[key].get<std::string>() : "";
      };
      if (row.at("median_us").is_null() || !text_at("stage").empty() ||
          text_at("note").starts_with("wrong"))
        continue;
      const Timing timing{row["median_us"], row.at("spread_us"), row.at("samples")};
      if (!(timing.median_us > 0)) continue;
      rows_.push_back({{text_at("op"),
                        text_at("input"),
                        text_at("checksum"),
                        text_at("values"),
                        {row.at("width"), row.at("height")},
                        row.at("batch")},
                       {{{text_at("kernel"), timing}}, text_at("gpu"), text_at("cache")}});
    }
  } catch (const nlohmann::json::exception& error) {
    refuse(text_after(error.what(), "]"));
  }
  if (rows_.empty()) refuse("it holds no timing");
}

SavedBench::Baseline SavedBench::baseline_for(const TimedWork& work) const {
  Baseline all;
  std::pair<int, std::string> nearest;
  for (const auto& [saved, row] : rows_) {
    const auto alike = likeness(saved, work);
    nearest = std::max(nearest, alike);
    if (!alike.second.empty()) continue;
    all.timings.insert(*row.timings.begin());
    all.gpu = row.gpu;
    all.cache = row.cache;
  }
  if (all.timings.empty())
    throw ArgumentError(fmt::format("{} is of other work: {}", path_, nearest.second));
  return all;
}

TimeChange::TimeChange(const Timing& before, const Timing& now)
    : change(100 * (now.median_us / before.median_us - 1)),
      noise(100 * noise_between(before, now) / before.median_us) {}

}  // namespace kernelscope
