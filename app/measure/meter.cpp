#include "app/measure/meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <thread>

#include "app/base/failure.hpp"

namespace kernelscope {
namespace {

using Turn = std::unique_lock<std::mutex>;

// A race need not show in every run.
constexpr int runs_of_a_definition = 5;

// Checks and users' kernels take a turn too, as they would disturb a timing.
std::mutex measuring;
std::atomic<int> busy_cores = 0;

// `timed` is the memory of the version to be timed, if one is.
Turn try_for_turn(std::optional<Memory> timed) {
  Turn turn(measuring, std::try_to_lock);
  return timed == Memory::host && BusyCores::exist() ? Turn() : std::move(turn);
}

// Holds nothing if cancelled.
Turn wait_for_turn(const TimingOptions& options, std::optional<Memory> timed = {}) {
  while (!options.is_cancelled()) {
    if (Turn turn = try_for_turn(timed)) return turn;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return {};
}

// Others may time the GPU meanwhile, though not the cores. False if it was cancelled.
bool compile_between_turns(Turn& turn, const TimingOptions& options,
                           const std::function<void()>& compile) {
  turn.unlock();
  {
    const BusyCores busy;
    compile();
  }
  turn = wait_for_turn(options);
  return turn.owns_lock();
}

Settings on_gpu(const Settings& settings) {
  if (is_users(settings.last().operation())) return by_reference(settings);
  return with_version(settings, default_version(settings.last().operation(), Memory::device));
}

}  // namespace

BusyCores::BusyCores() {
  const Turn turn(measuring);
  ++busy_cores;
}

BusyCores::~BusyCores() { --busy_cores; }
bool BusyCores::exist() { return busy_cores > 0; }

void Meter::load(const ChainInput& input) {
  chain_.load(input);
  expected_.reset();
}

void Meter::attempt(Trial& trial, const TimingOptions& options, const std::function<void()>& work) {
  const auto note = [&](Trouble trouble, std::string failure) {
    if (options.is_cancelled()) return;
    trial.trouble = trouble;
    trial.failure = std::move(failure);
  };
  try {
    work();
  } catch (const ArgumentError&) {
    throw;
  } catch (const Stopped&) {
    note(Trouble::too_slow,
         fmt::format("it was stopped after {} s on this image", options.patience.count()));
    chain_.wait();
  } catch (const user_kernel::DoesNotFit& error) {
    note(Trouble::does_not_fit, error.what());
  } catch (const std::exception& error) {
    note(Trouble::failed, cause_of(error));
    trial.lacked_gpu_memory = is_out_of_gpu_memory(error);
    if (trial.lacked_gpu_memory) chain_.release();
  }
}

std::unique_ptr<Workload> Meter::prepare(const Settings& settings, const TimingOptions& options) {
  return options.workload({chain_, stopwatch_, options}, settings);
}

Answer Meter::compute(const Settings& settings, const TimingOptions& options) {
  const auto workload = prepare(settings, options);
  workload->poison_output();
  workload->run(plain_run);
  return workload->answer();
}

void Meter::record(Trial& trial, Workload::Run run, const Workload& workload,
                   const TimingOptions& options) {
  if (options.is_cancelled()) return;  // it may have shared the machine with what came next
  trial.rated_size = rated_size(trial.settings.last(), chain_.input());
  const std::int64_t pixels = trial.rated_size.pixels() * chain_.input().count;
  std::vector<KernelReport>& kernels = run.measured.kernels;
  if (kernels.size() == 1 && kernels.front().launches == 1) {
    // A lone kernel moves all the bytes itself, which need not be a whole number for each pixel.
    const double bytes = 1.0 * workload.bytes_moved() / pixels;
    const bool is_whole = std::abs(bytes - std::round(bytes)) < 0.005 * bytes;
    kernels.front().grid.pixel_bytes = is_whole ? static_cast<int>(std::round(bytes)) : 0;
  }
  trial.measured = std::move(run.measured);
  trial.workspace_bytes = run.workspace_bytes;
}

void Meter::time(std::span<Trial> trials, const TimingOptions& options) {
  for (Trial& trial : trials) {
    if (trial.is_timed()) continue;
    Turn turn = wait_for_turn(options, trial.version().memory);
    if (!turn) return;
    const bool checks = options.checks_timed && trial.settings.last().user_kernel;
    attempt(trial, options, [&] {
      const auto workload = prepare(trial.settings, options);
      Workload::Run run = workload->run(options.method);
      if (run.had_wrong_capacity) run = workload->run(options.method);
      record(trial, std::move(run), *workload, options);
      if (checks) trial.unchecked_answer = std::make_shared<const Answer>(workload->answer());
    });
    turn.unlock();
    if (checks && trial.measured) check(trial, options);
    if (options.after_each) options.after_each();
  }
}

void Meter::sweep(std::span<Trial> shapes, const TimingOptions& options) {
  if (shapes.empty()) return;
  const auto own =
      std::ranges::find(shapes, shapes.front().version().blocks.preferred, &Trial::block);
  time({own, 1}, options);
  if (own->trouble == Trouble::too_slow) {
    for (Trial& other : shapes) other = {other.settings, {}, 0, {}, own->trouble, own->failure};
    if (options.after_each) options.after_each();
  }
  time(shapes, options);
}

void Meter::trace(Trial& trial, std::optional<trace::Pixel> pixel, const TimingOptions& options) {
  constexpr Method method{
      .repeats = 11, .budget = std::chrono::milliseconds(30), .with_kernels = true};
  Turn turn = wait_for_turn(options);
  if (!turn) return;
  const auto enqueue = [&](LaunchObserver* observer) {
    if (options.is_cancelled()) throw Stopped();
    Deadline deadline(trial.version(), options.patience, options.cancelled, observer);
    chain_.run_last(&deadline);
  };
  const trace::Runnable version{enqueue, [&] { chain_.poison_output(); },
                                trial.version().synchronises};
  attempt(trial, options, [&] {
    const auto workload = prepare(trial.settings, options);
    if (pixel && !pixel->lies_in(chain_.rated_size())) pixel.reset();
    Workload::Run run = workload->run(method);
    if (run.had_wrong_capacity) run = workload->run(method);
    const double floor_us = stopwatch_.measure_floor(workload->bytes_moved(), method).median_us;
    const trace::Rates& rates = trace::rates_of_this_gpu(stopwatch_, chain_.stream());
    const auto launches =
        trial.settings.last().user_kernel ? std::vector<Launch>() : tracer_.launches_of(version);
    if (!compile_between_turns(turn, options, [&] {
          tracer_.compile(trial.settings, launches, {trace::Probes::counts, trace::Probes::clocks});
        }))
      return;
    trace::Trace trace = tracer_.trace(trial.settings, pixel, version);
    trace.floor_us = floor_us;
    tracer_.judge(trace, run.measured, rates);
    trial.unchecked_answer = std::make_shared<const Answer>(download_answer(chain_));
    trial.trace = std::make_shared<const trace::Trace>(std::move(trace));
  });
}

void Meter::check_shared(Trial& trial, const TimingOptions& options) {
  const SharedKernel& rung = trial.settings.last().user_kernel;
  if (!rung || !trial.check || trial.shared_check) return;
  Turn turn = wait_for_turn(options);
  if (!turn) return;
  trace::SharedCheck check;
  const std::string failure = failure_of([&] {
    if (!compile_between_turns(
            turn, options, [&] { tracer_.compile(trial.settings, {}, {trace::Probes::events}); }))
      return;
    prepare(trial.settings, options);
    check = tracer_.check_shared(rung, 0x00);
    if (!check.has(trace::Hazard::Kind::unwritten)) return;
    const Answer from_zeros = download_answer(chain_);
    // It stays so if the poison makes the rung crash.
    check.poison_changes_output = true;
    tracer_.check_shared(rung, 0xff);
    check.poison_changes_output = compare(download_answer(chain_), from_zeros).any();
  });
  if (options.is_cancelled()) return;
  if (!failure.empty() && check.faults.empty())
    check.caveats = {"it could not be checked for races: " + failure};
  trial.shared_check = std::make_shared<const trace::SharedCheck>(std::move(check));
}

bool Meter::preview(Trial& trial, const TimingOptions& options) {
  // Below this a second run, for the kernels or after a cold one, delays nobody.
  constexpr double brief_us = 2000;
  const Turn turn = runs_users_kernel(trial.settings) ? wait_for_turn(options)
                                                      : try_for_turn(trial.version().memory);
  if (options.is_cancelled()) return false;
  bool finished = false;
  attempt(trial, options, [&] {
    const auto workload = prepare(trial.settings, options);
    // Each run of a user's rung copies the image to its process and back, so one has to do.
    const bool runs_once = trial.settings.last().user_kernel != nullptr;
    Workload::Run run = workload->run(
        {.repeats = 1, .warm_up = false, .with_kernels = runs_once && options.method.with_kernels});
    bool counts = !run.was_first && !run.had_wrong_capacity;
    if (turn && !runs_once && trial.version().on_gpu() &&
        run.measured.timing.median_us < brief_us && (!counts || options.method.with_kernels)) {
      run = workload->run({.repeats = 1, .warm_up = false, .with_kernels = true});
      counts = true;
    }
    if (turn && counts) record(trial, std::move(run), *workload, options);
    finished = true;
  });
  return finished;
}

bool Meter::knows_expected(const Settings& settings) const {
  return expected_ && expected_->first == by_reference(settings);
}

const Answer* Meter::expected(const Settings& settings, const TimingOptions& options) {
  if (!knows_expected(settings)) {
    const Turn turn = wait_for_turn(options);
    if (!turn) return nullptr;
    expected_.reset();
    expected_.emplace(by_reference(settings),
                      compute(by_reference(settings),
                              {.patience = options.patience, .workload = options.workload}));
  }
  return &expected_->second;
}

void Meter::verify(std::span<Trial> trials, const TimingOptions& options) {
  for (Trial& trial : trials) {
    if (trial.is_checked()) continue;
    check(trial, options);
    if (options.is_cancelled()) return;
    if (options.after_each) options.after_each();
  }
}

void Meter::check_against(const OutsideAnswer& outside, Trial& trial,
                          const TimingOptions& options) {
  const Turn turn = wait_for_turn(options);
  if (!turn) return;
  attempt(trial, options, [&] {
    Difference difference;
    const int runs = defines_the_answer(trial.settings) ? runs_of_a_definition : 1;
    for (int run = 0; run < runs && !difference.any(); ++run)
      difference =
          compare(compute(trial.settings, options), outside, trial.settings, chain_.whole_input());
    trial.check = difference;
  });
}

void Meter::check(Trial& trial, const TimingOptions& options) {
  const Answer* right = nullptr;
  try {
    right = expected(trial.settings, options);
  } catch (const user_kernel::KernelError& error) {
    trial.trouble = Trouble::failed;
    trial.failure = trial.settings == by_reference(trial.settings)
                        ? error.what()
                        : fmt::format("there is no right answer to check it by; {}", error.what());
  }
  const Turn turn = wait_for_turn(options);
  if (right == nullptr || !turn) return;
  attempt(trial, options, [&] {
    const auto run_and_compare = [&] { return compare(compute(trial.settings, options), *right); };
    const bool is_definition = defines_the_answer(trial.settings);
    Difference difference;
    if (const auto kept = std::exchange(trial.unchecked_answer, {})) {
      difference = compare(*kept, *right);
    } else if (is_definition) {
      for (int run = 1; run < runs_of_a_definition && !difference.any(); ++run)
        difference = run_and_compare();
    } else if (trial.settings != expected_->first) {
      difference = run_and_compare();
    }
    if (is_definition && difference.any())
      difference.description.insert(0, "its own runs differ: ");
    trial.check = difference;
  });
}

std::optional<Floor> Meter::floor(const Settings& settings, const TimingOptions& options) {
  const Turn turn = wait_for_turn(options);
  if (!turn) return std::nullopt;
  const TimingOptions to_the_end{.workload = options.workload};
  const std::size_t bytes = prepare(on_gpu(settings), to_the_end)->bytes_moved();
  const Floor floor{stopwatch_.measure_floor(bytes, options.method), bytes};
  return options.is_cancelled() ? std::nullopt : std::optional(floor);
}

std::optional<Transfers> Meter::transfers(const Settings& settings, const TimingOptions& options) {
  const Turn turn = wait_for_turn(options);
  if (!turn) return std::nullopt;
  // A copy takes as long whatever the pixels are, and a user's rung might fail.
  chain_.prepare(on_gpu(settings));
  if (!chain_.step().user_kernel) chain_.run_last();
  const Method method{.repeats = std::min(options.method.repeats, 11),
                      .budget = options.method.budget,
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
  return options.is_cancelled() ? std::nullopt : std::optional(transfers);
}

}  // namespace kernelscope
