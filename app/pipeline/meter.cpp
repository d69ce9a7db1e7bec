#include "app/pipeline/meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <thread>

#include "app/pipeline/failure.hpp"
#include "app/pipeline/fused_run.hpp"

namespace kernelscope::pipeline {
namespace {

using Turn = std::unique_lock<std::mutex>;

// Checks and users' kernels take a turn too, as they would disturb a timing.
Turn try_for_turn() {
  static std::mutex measuring;
  return {measuring, std::try_to_lock};
}

// Holds nothing if cancelled.
Turn wait_for_turn(const Terms& terms) {
  while (!terms.is_cancelled()) {
    if (Turn turn = try_for_turn()) return turn;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return {};
}

bool has_user_kernel(const Settings& settings) {
  return std::ranges::any_of(launched(settings),
                             [](const Step& step) { return !!step.user_kernel; });
}

Settings on_gpu(const Settings& settings) {
  if (is_users(settings.last().operation())) return by_reference(settings);
  return with_version(settings, default_version(settings.last().operation(), Memory::device));
}

}  // namespace

void Meter::load(const AnyView& input, const AnyView& intensity) {
  chain_.load(input, intensity);
  expected_.reset();
}

void Meter::attempt(Trial& trial, const Terms& terms, const std::function<void()>& work) {
  const auto note = [&](Trouble trouble, std::string failure) {
    if (terms.is_cancelled()) return;
    trial.trouble = trouble;
    trial.failure = std::move(failure);
  };
  try {
    work();
  } catch (const ArgumentError&) {
    throw;
  } catch (const Stopped&) {
    note(Trouble::too_slow,
         fmt::format("it was stopped after {} s on this image", terms.patience.count()));
    chain_.wait();
  } catch (const user_kernel::DoesNotFit& error) {
    note(Trouble::does_not_fit, error.what());
  } catch (const std::exception& error) {
    note(Trouble::failed, cause_of(error));
    trial.lacked_gpu_memory = is_out_of_gpu_memory(error);
    if (trial.lacked_gpu_memory) chain_.release();
  }
}

void Meter::prepare(const Settings& settings, const Terms& terms) {
  std::optional<Deadline> deadline;
  chain_.prepare(settings, [&](const Version& version) {
    return &deadline.emplace(version, terms.patience, terms.cancelled);
  });
}

Measurement Meter::measure(const Terms& terms, Method method) {
  const Version& version = chain_.version();
  method.synchronises |= version.synchronises;
  const Stopwatch::Work run = [&](LaunchObserver* observer) {
    if (terms.is_cancelled()) throw Stopped();
    Deadline deadline(version, terms.patience, terms.cancelled, observer);
    terms.whole_chain ? chain_.run_all(&deadline) : chain_.run_last(&deadline);
  };
  return stopwatch_.measure(version.memory, run, method);
}

// A table's capacity is part of its time, and only a run shows which one suits.
Measurement Meter::measure_fitted(const Settings& settings, const Terms& terms) {
  const bool is_plain = !terms.method.warm_up && terms.method.repeats == 1;
  if (settings.last().user_kernel) {
    return chain_.run_user_kernel(is_plain ? std::nullopt : std::optional(terms.method));
  }
  if (describe(settings.last().operation()).output == Kind::table) {
    Measurement first = measure(terms, is_plain ? terms.method : plain_run);
    if (chain_.fit_table() && is_plain) return first;
  }
  return measure(terms, terms.method);
}

void Meter::record(Trial& trial, Measurement measured, const Terms& terms) {
  if (terms.is_cancelled()) return;  // it may have shared the machine with what came next
  if (measured.kernels.size() == 1 && measured.kernels.front().launches == 1) {
    // A lone kernel moves all the bytes itself, which need not be a whole number for each pixel.
    const AnyView input = chain_.last_input();
    const double bytes = 1.0 * floor_bytes(input, chain_.step()) / input.pixels();
    const bool is_whole = std::abs(bytes - std::round(bytes)) < 0.005 * bytes;
    measured.kernels.front().grid.pixel_bytes = is_whole ? static_cast<int>(std::round(bytes)) : 0;
  }
  trial.measured = std::move(measured);
  trial.workspace_bytes = chain_.workspace_bytes();
}

void Meter::time(std::span<Trial> trials, const Terms& terms) {
  for (Trial& trial : trials) {
    if (trial.is_timed()) continue;
    Turn turn = wait_for_turn(terms);
    if (!turn) return;
    const bool checks = terms.checks_timed && trial.settings.last().user_kernel;
    attempt(trial, terms, [&] {
      prepare(trial.settings, terms);
      chain_.wait();
      record(trial, measure_fitted(trial.settings, terms), terms);
      if (checks) trial.unchecked_answer = std::make_shared<const Answer>(download_answer(chain_));
    });
    turn.unlock();
    if (checks && trial.measured) check(trial, terms);
    if (terms.after_each) terms.after_each();
  }
}

void Meter::time(const SamCall& call, std::span<Trial> trials, const Terms& terms) {
  for (Trial& trial : trials) {
    const Turn turn = wait_for_turn(terms);
    if (!turn) return;
    attempt(trial, terms, [&] {
      const Version& version = trial.version();
      const std::function<void()> run = call.prepare(chain_.input(), version, chain_.stream());
      Method method = terms.method;
      method.synchronises |= version.synchronises;
      trial.measured = stopwatch_.measure(version.memory, [&](LaunchObserver*) { run(); }, method);
    });
  }
}

void Meter::sweep(std::span<Trial> shapes, const Terms& terms) {
  if (shapes.empty()) return;
  const auto own =
      std::ranges::find(shapes, shapes.front().version().blocks.preferred, &Trial::block);
  time({own, 1}, terms);
  if (own->trouble == Trouble::too_slow) {
    for (Trial& other : shapes) other = {other.settings, {}, 0, {}, own->trouble, own->failure};
    if (terms.after_each) terms.after_each();
  }
  time(shapes, terms);
}

void Meter::trace(Trial& trial, std::optional<trace::Pixel> pixel, const Terms& terms) {
  const Turn turn = wait_for_turn(terms);
  if (!turn) return;
  if (pixel && !pixel->lies_in(chain_.input().size)) pixel.reset();
  attempt(trial, terms, [&] {
    prepare(trial.settings, terms);
    trace::Trace trace = tracer_.trace(trial.settings, pixel, [&](LaunchObserver* observer) {
      if (terms.is_cancelled()) throw Stopped();
      Deadline deadline(trial.version(), terms.patience, terms.cancelled, observer);
      chain_.poison_output();
      chain_.run_last(&deadline);
    });
    trial.unchecked_answer = std::make_shared<const Answer>(download_answer(chain_));
    trial.trace = std::make_shared<const trace::Trace>(std::move(trace));
  });
}

bool Meter::glance(Trial& trial, const Terms& terms) {
  // Below this a second run, for the kernels or after a cold one, delays nobody.
  constexpr double brief_us = 2000;
  const Method once{.repeats = 1, .warm_up = false};
  const Turn turn = has_user_kernel(trial.settings) ? wait_for_turn(terms) : try_for_turn();
  if (terms.is_cancelled()) return false;
  bool finished = false;
  attempt(trial, terms, [&] {
    prepare(trial.settings, terms);
    if (trial.settings.last().user_kernel) {
      Method method = once;
      method.with_kernels = terms.method.with_kernels;
      record(trial, chain_.run_user_kernel(method), terms);
      finished = true;
      return;
    }
    bool counts = chain_.is_warm();
    Measurement measured = measure(terms, once);
    counts &= chain_.fit_table();
    if (turn && chain_.version().on_gpu() && measured.timing.median_us < brief_us &&
        (!counts || terms.method.with_kernels)) {
      measured = measure(terms, {.repeats = 1, .warm_up = false, .with_kernels = true});
      counts = true;
    }
    if (turn && counts) record(trial, measured, terms);
    finished = true;
  });
  return finished;
}

bool Meter::knows_expected(const Settings& settings) const {
  return expected_ && expected_->first == by_reference(settings);
}

const Answer* Meter::expected(const Settings& settings, const Terms& terms) {
  if (!knows_expected(settings)) {
    const Turn turn = wait_for_turn(terms);
    if (!turn) return nullptr;
    expected_.reset();
    expected_.emplace(by_reference(settings), compute_answer(chain_, by_reference(settings)));
  }
  return &expected_->second;
}

void Meter::verify(std::span<Trial> trials, const Terms& terms) {
  for (Trial& trial : trials) {
    if (trial.is_checked()) continue;
    check(trial, terms);
    if (terms.is_cancelled()) return;
    if (terms.after_each) terms.after_each();
  }
}

void Meter::check(Trial& trial, const Terms& terms) {
  const Answer* right = nullptr;
  try {
    right = expected(trial.settings, terms);
  } catch (const user_kernel::KernelError& error) {
    trial.trouble = Trouble::failed;
    trial.failure = trial.settings == by_reference(trial.settings)
                        ? error.what()
                        : fmt::format("there is no right answer to check it by; {}", error.what());
  }
  const Turn turn = wait_for_turn(terms);
  if (right == nullptr || !turn) return;
  attempt(trial, terms, [&] {
    const auto run_and_compare = [&] {
      Deadline deadline(trial.version(), terms.patience, terms.cancelled);
      return compare(compute_answer(chain_, trial.settings, &deadline), *right);
    };
    const bool is_definition = defines_the_answer(trial.settings);
    Difference difference;
    if (const auto kept = std::exchange(trial.unchecked_answer, {})) {
      difference = compare(*kept, *right);
    } else if (is_definition) {
      // A race need not show in every run.
      constexpr int further_runs = 4;
      for (int run = 0; run < further_runs && !difference.any(); ++run)
        difference = run_and_compare();
    } else if (trial.settings != expected_->first) {
      difference = run_and_compare();
    }
    if (is_definition && difference.any())
      difference.description.insert(0, "its own runs differ: ");
    trial.check = difference;
  });
}

std::optional<Floor> Meter::floor(const Settings& settings, const Terms& terms) {
  const Turn turn = wait_for_turn(terms);
  if (!turn) return std::nullopt;
  chain_.configure(on_gpu(settings));
  // What lies between the steps of a whole chain need never reach memory.
  return floor_of(floor_bytes(terms.whole_chain ? chain_.input() : chain_.last_input(),
                              chain_.step(), chain_.last_intensity()),
                  terms);
}

std::optional<Floor> Meter::floor(const SamCall& call, const Terms& terms) {
  const Turn turn = wait_for_turn(terms);
  return turn ? floor_of(call.pixel_bytes * chain_.input().pixels(), terms) : std::nullopt;
}

std::optional<Floor> Meter::floor_of(std::size_t bytes, const Terms& terms) {
  const Floor floor{stopwatch_.measure_floor(bytes, terms.method), bytes};
  return terms.is_cancelled() ? std::nullopt : std::optional(floor);
}

std::optional<Timing> Meter::fused(const Settings& settings, const Terms& terms) {
  const Turn turn = wait_for_turn(terms);
  if (!turn) return std::nullopt;
  FusedRun run(settings, chain_.input(), Memory::device, chain_.stream());
  const Timing timing =
      stopwatch_.measure(Memory::device, [&](LaunchObserver*) { run(); }, terms.method).timing;
  return terms.is_cancelled() ? std::nullopt : std::optional(timing);
}

std::optional<Transfers> Meter::transfers(const Settings& settings, const Terms& terms) {
  const Turn turn = wait_for_turn(terms);
  if (!turn) return std::nullopt;
  // A copy takes as long whatever the pixels are, and a user's rung might fail.
  chain_.prepare(on_gpu(settings));
  if (!chain_.step().user_kernel) chain_.run_last();
  const Method method{.repeats = std::min(terms.method.repeats, 11),
                      .budget = terms.method.budget,
                      .cold_cache = false,
                      .synchronises = true};
  const Stream stream = chain_.stream();
  AnyImage pinned(Allocation::pinned);
  AnyImage device(Allocation::device);
  pinned.copy_from(chain_.input(), stream);
  const auto time = [&](const std::function<void()>& copy) {
    return stopwatch_.measure(Memory::device, [&](LaunchObserver*) { copy(); }, method).timing;
  };
  const Transfers transfers{time([&] { device.copy_from(pinned.view(), stream); }), time([&] {
                              if (describe(chain_.version().operation).output == Kind::table) {
                                static_cast<void>(chain_.findings());
                              } else {
                                pinned.copy_from(chain_.output(), stream);
                              }
                            })};
  return terms.is_cancelled() ? std::nullopt : std::optional(transfers);
}

}  // namespace kernelscope::pipeline
