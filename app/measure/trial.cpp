#include "app/measure/trial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/user_kernel/core/schedule.hpp"

namespace kernelscope {

std::string Trial::own_file() const {
  const SharedKernel& rung = settings.last().user_kernel;
  return rung ? rung->file->path : "";
}

std::string faults_of(const std::optional<Difference>& check, const trace::SharedCheck* shared,
                      std::string_view own_file) {
  const std::string in_shared = shared != nullptr ? shared->description(own_file) : "";
  const std::string in_answer = check ? check->description : "";
  return in_shared + (in_shared.empty() || in_answer.empty() ? "" : "; ") + in_answer;
}

std::vector<const Version*> ladder_versions(Operation operation, const SharedKernel& kernel) {
  std::vector<const Version*> ladder(versions(operation).begin(), versions(operation).end());
  for (const SharedKernel& rung : rungs_of(kernel)) {
    if (rung->version.operation == operation) ladder.push_back(&rung->version);
  }
  return ladder;
}

Settings with_version(Settings settings, const Version& version, const SharedKernel& kernel) {
  // Choosing an earlier step's version can keep it from being absorbed, which changes the work of
  // the last. So it stays chosen.
  const std::size_t steps = launched(settings).size();
  const SharedKernel rung = find_rung(kernel ? kernel : settings.last().user_kernel, version);
  for (Step& step : settings.steps) step.forget_choice();
  settings.memory = version.memory;
  if (launched(settings).size() != steps) {
    for (Step& step : settings.steps) {
      if (!is_users(step.operation()))
        step.version = default_version(step.operation(), version.memory).name;
    }
  }
  settings.last().version = version.name;
  settings.last().user_kernel = rung;
  return settings;
}

Settings by_reference(const Settings& settings) {
  const Step& last = settings.last();
  return with_version(settings, is_users(last.operation())
                                    ? last.user_kernel->file->rungs.front().version
                                    : find_version(last.operation(), "reference"));
}

bool defines_the_answer(const Settings& settings) {
  const Step& last = settings.last();
  return is_users(last.operation()) && last.user_kernel->rung == 0 &&
         block_of(settings) == version_of(settings).blocks.preferred;
}

std::vector<Trial> ladder_of(const Settings& settings, const SharedKernel& kernel) {
  std::vector<Trial> ladder;
  for (const Version* version : ladder_versions(settings.last().operation(), kernel)) {
    ladder.push_back({with_version(settings, *version, kernel)});
  }
  return ladder;
}

std::vector<BlockShape> sweep_shapes(const BlockRule& rule) {
  constexpr std::size_t few = 12;
  std::vector<BlockShape> shapes = rule.accepted();
  if (shapes.size() <= few) return shapes;
  shapes.clear();
  for (int width = 8; width <= 1024; width *= 2) {
    for (int height = 1; height <= 64; height *= 2) {
      if (rule.accepts({width, height})) shapes.push_back({width, height});
    }
  }
  if (rule.accepts(rule.preferred) && std::ranges::count(shapes, rule.preferred) == 0) {
    shapes.push_back(rule.preferred);
    std::ranges::sort(shapes, {}, [](BlockShape s) { return std::pair(s.width, s.height); });
  }
  return shapes;
}

std::vector<Trial> sweep_of(const Settings& settings) {
  Settings shaped = with_version(settings, version_of(settings), settings.last().user_kernel);
  std::vector<Trial> sweep;
  for (const BlockShape block : sweep_shapes(version_of(settings).blocks)) {
    shaped.last().block = block;
    sweep.push_back({shaped});
  }
  return sweep;
}

double noise_between(const Timing& a, const Timing& b) {
  return std::max(a.spread_us + b.spread_us, 0.01 * std::max(a.median_us, b.median_us));
}

bool within_noise(const Timing& a, const Timing& b) {
  return std::abs(a.median_us - b.median_us) <= noise_between(a, b);
}

std::vector<const Trial*> fastest_of(std::span<const Trial> trials) {
  std::vector<const Trial*> timed;
  for (const Trial& trial : trials) {
    if (trial.measured && !trial.is_wrong()) timed.push_back(&trial);
  }
  if (timed.empty()) return timed;
  std::ranges::stable_sort(timed, {}, [](const Trial* t) { return t->measured->timing.median_us; });
  std::erase_if(timed, [best = timed.front()->measured->timing](const Trial* trial) {
    return !within_noise(trial->measured->timing, best);
  });
  return timed;
}

const Trial* beaten_by(std::span<const Trial> ladder, const Version& version) {
  const auto first =
      std::ranges::find_if(ladder, [](const Trial& t) { return t.version().on_gpu(); });
  const auto own = std::ranges::find(first, ladder.end(), &version,
                                     [](const Trial& trial) { return &trial.version(); });
  if (own == ladder.end() || !own->measured) return nullptr;
  const std::vector<const Trial*> fastest = fastest_of({first, own + 1});
  return !fastest.empty() && !own->is_wrong() && std::ranges::count(fastest, &*own) == 0
             ? fastest.front()
             : nullptr;
}

const KernelReport* shaped_kernel(std::span<const KernelReport> kernels) {
  if (kernels.empty()) return nullptr;
  return &*std::ranges::max_element(kernels, {},
                                    [](const auto& each) { return trace::prominence(each.grid); });
}

double share_of(const KernelReport& kernel, std::span<const KernelReport> kernels) {
  double total_us = 0;
  for (const KernelReport& each : kernels) total_us += each.total_us;
  return kernel.total_us / total_us;
}

std::optional<double> gigabytes_a_second(const KernelReport& kernel, Size image) {
  if (kernel.grid.pixel_bytes == 0) return std::nullopt;
  return static_cast<double>(image.pixels()) * kernel.grid.pixel_bytes * kernel.launches /
         kernel.total_us / 1e3;
}

std::size_t floor_bytes(const AnyView& given, const Step& step, const AnyView& intensity) {
  const AnyView input = is_users(step.operation()) ? input_shape(*step.user_kernel, given) : given;
  const AnyView output = output_shape(step, given);
  std::size_t further_bytes = 0;
  if (is_users(step.operation())) {
    const user_kernel::Plan& plan = step.user_kernel->file->plan;
    const user_kernel::Schedule schedule(
        plan, inputs_for(*step.user_kernel, given, step.values, step.with));
    for (const int place : user_kernel::further_inputs(plan))
      further_bytes += schedule.region(place).size.pixels() * plan.buffers[place].type.bytes;
  }
  return further_bytes + ((input.row_bytes() + intensity.row_bytes()) * input.size.height +
                          output.row_bytes() * output.size.height) *
                             given.count;
}

}  // namespace kernelscope
