#include "app/live/session.hpp"

#include <cuda_runtime_api.h>

#include <utility>

#include "app/base/failure.hpp"
#include "app/live/change.hpp"
#include "app/live/frames_export.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::live {
namespace {

// Settings that last this long are worth measuring well.
constexpr std::chrono::milliseconds resting_time{150};

}  // namespace

Machine find_machine(int device) {
  if (const auto problem = try_use_device(device)) return {.gpu_problem = problem->message};
  return {.gpu = current_device()};
}

Session::Session(const Machine& machine, std::function<void()> wake)
    : machine_(machine),
      mailbox_(std::move(wake)),
      user_runner_(machine.gpu ? machine.gpu->index : 0),
      previewer_(machine, mailbox_, &user_runner_),
      finisher_(machine, mailbox_, &user_runner_),
      surveyor_(machine, mailbox_, &user_runner_) {}

Session::~Session() {
  loading_.cancel();
  running_.cancel();
  surveying_.cancel();
  disassembling_.cancel();
  comparing_.cancel();
  exporting_.cancel();
  user_runner_.shut_down();
}

std::string Session::attempt(const std::function<void()>& work) const {
  return failure_of([&] {
    if (machine_.gpu) check_cuda(cudaSetDevice(machine_.gpu->index), "choosing the GPU");
    work();
  });
}

void Session::load(const Wanted& wanted) {
  loading_.replace([this, wanted](const std::stop_token& stop) {
    Load load{wanted};
    const std::string failure = failure_of([&] { load.image = loader_.load(wanted, stop); });
    mailbox_.change([&](Results& results) {
      // A frame that comes late still shows where a scrub has got to; a late failure helps nobody.
      if (!load.image && stop.stop_requested()) return;
      results.load = load;
      if (!load.image) results.messages.push_back({failure, true});
    });
  });
}

void Session::run(const Request& request) {
  running_.cancel();
  surveying_.cancel();
  if (request.kernel != last_request_.kernel) {
    // What an earlier build did wrong is no news about this one, which may run for seconds.
    mailbox_.change([](Results& results) {
      results.failure.clear();
      results.comparison.reset();
    });
  }
  last_request_ = request;
  running_.append([this, request](const std::stop_token& stop) { run_then_survey(request, stop); });
}

void Session::run_then_survey(const Request& request, const std::stop_token& stop) {
  if (std::exchange(retimings_, request.retimings) != request.retimings)
    user_runner_.forget_crashes();
  std::shared_ptr<const Snapshot> snapshot;
  bool is_oversized = false;
  const std::string failure = attempt([&] {
    try {
      snapshot = previewer_.run(request, stop);
    } catch (const GpuError& error) {
      if (!is_out_of_gpu_memory(error)) throw;
      previewer_.release();
      finisher_.release();
      is_oversized = true;
    }
    if (snapshot) finish_chain(request);
    if (snapshot && request.traces && version_of(request.settings).on_gpu()) trace(request);
    if (snapshot && rest(stop, resting_time)) previewer_.settle(stop);
  });
  if (stop.stop_requested()) return;
  if (is_oversized) return mailbox_.change([&](Results& results) { results.oversized = request; });
  if (!failure.empty()) {
    snapshot.reset();
    mailbox_.change([&](Results& results) {
      results.failure = failure;
      results.timings.reset();
    });
  }
  // Only now, so that the chosen version has its turn first.
  surveying_.append([this, request, snapshot, failure](const std::stop_token& survey_stop) {
    const std::string trouble = attempt([&] { surveyor_.survey(request, snapshot, survey_stop); });
    if (!trouble.empty() && trouble != failure && !survey_stop.stop_requested()) {
      mailbox_.say({"measuring the ladder: " + trouble, true});
    }
  });
  if (stop.stop_requested()) surveying_.cancel();  // a newer request came in between
}

// For the final count and the later steps' histograms. Every version gives the same, so it takes
// the quickest. If it fails they stay blank, and the step at fault says why once it is chosen.
void Session::finish_chain(const Request& request) {
  std::shared_ptr<const Snapshot> whole;
  if (request.chosen() != request.chain.last().id()) {
    Request all = request;
    all.settings = request.chain;
    for (Step& step : all.settings.steps) step.forget_choice();
    failure_of([&] { whole = finisher_.compute(all); });
  }
  if (!whole) finisher_.release();
  mailbox_.change([&](Results& results) { results.whole = whole; });
}

// Ahead of the timing that waits for the settings to rest.
void Session::trace(const Request& request) {
  surveying_.replace([this, request](const std::stop_token& stop) {
    const std::string trouble = attempt([&] { surveyor_.trace(request, stop); });
    if (!trouble.empty()) mailbox_.say({"tracing: " + trouble, true});
  });
}

void Session::disassemble(const CodeWanted& subject) {
  disassembling_.replace([this, subject](const std::stop_token& stop) {
    const auto gpu = machine_.gpu ? std::optional(machine_.gpu->architecture) : std::nullopt;
    const auto done = std::make_shared<Disassembly>(Disassembly{subject});
    done->failure = failure_of([&] { done->code = assembly_of(subject, gpu, stop); });
    if (stop.stop_requested()) return;
    mailbox_.change([&](Results& results) { results.disassembly = done; });
  });
}

void Session::expect_user_kernel() {
  if (!machine_.gpu) return;
  running_.append(
      [this](const std::stop_token& /*stop*/) { attempt([&] { user_runner_.warm_up(); }); });
}

void Session::save(std::function<std::string()> write) {
  chores_.append([this, write = std::move(write)](const std::stop_token& /*stop*/) {
    std::string path;
    const std::string failure = attempt([&] { path = write(); });
    mailbox_.say(failure.empty() ? Message{"Saved " + path, false, path} : Message{failure, true});
  });
}

void Session::compare(const std::shared_ptr<const Snapshot>& from,
                      const std::shared_ptr<const Snapshot>& to) {
  comparing_.replace([=, this](const std::stop_token& /*stop*/) {
    Change change{from, to};
    const std::string failure = attempt([&] { change.pixels = changed_pixels(*from, *to); });
    if (!failure.empty()) mailbox_.say({"comparing with the pinned result: " + failure, true});
    mailbox_.change([&](Results& results) { results.change = change; });
  });
}

void Session::export_frames(const Request& request, io::BoxFormat format, const std::string& path) {
  exporting_.append([=, this](const std::stop_token& stop) {
    // Each report wakes the window for a frame.
    constexpr std::chrono::milliseconds between_reports{50};
    Clock::time_point next_report;
    const auto report = [&](std::size_t done) {
      if (Clock::now() < next_report) return;
      next_report = Clock::now() + between_reports;
      mailbox_.change([&](Results& results) { results.exporting = {done, request.image->frames}; });
    };
    report(0);
    const BusyCores busy;
    Message outcome;
    const std::string failure =
        failure_of([&] { outcome = live::export_frames(request, format, path, report, stop); });
    mailbox_.change([&](Results& results) {
      results.exporting.reset();
      results.messages.push_back(failure.empty() ? outcome : Message{failure, true});
    });
  });
}

bool Session::busy() const {
  // In the order that work moves on in, so that none slips past.
  return loading_.busy() || running_.busy() || surveying_.busy() || disassembling_.busy() ||
         comparing_.busy() || exporting_.busy() || chores_.busy() || mailbox_.changed();
}

}  // namespace kernelscope::live
