#include "gpu/runtime/team.hpp"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace kernelscope::detail {
namespace {

using Clock = std::chrono::steady_clock;

// A thread that is this late has lost its core, or has so much work that waking the others costs
// nothing beside it. Either way, nobody spins for a while: briefly after a single mishap, such as a
// first call's page faults, and twice as long each time that it happens again at once.
constexpr std::chrono::microseconds spinning_time{1000};
constexpr std::chrono::milliseconds shortest_sleep{2};
constexpr std::chrono::milliseconds longest_sleep{256};
constexpr std::chrono::milliseconds at_once{10};

// A number that threads can wait to see change.
class alignas(64) Signal {
 public:
  [[nodiscard]] std::uint64_t value() const { return value_; }

  void set(std::uint64_t value) {
    value_ = value;
    if (sleepers_ == 0) return;
    mutex_.lock();  // a sleeper has then either seen the value, or begun to wait
    mutex_.unlock();
    changed_.notify_all();
  }

  [[nodiscard]] bool spin_past(std::uint64_t seen) const {
    for (const auto end = Clock::now() + spinning_time; Clock::now() < end;) {
      for (int turn = 0; turn < 16; ++turn) {
        if (value_ != seen) return true;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
      }
    }
    return false;
  }

  void sleep_past(std::uint64_t seen) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, [&] { return value_ != seen; });
    --sleepers_;
  }

 private:
  std::atomic<std::uint64_t> value_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

// OMP_PROC_BIND ties the first thread to one place, which its helpers would inherit.
void take_place(int index) {
  if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) return;
  const int place = index % omp_get_num_places();
  std::vector<int> cores(omp_get_place_num_procs(place));
  omp_get_place_proc_ids(place, cores.data());
  cpu_set_t set{};
  for (const int core : cores) CPU_SET(core, &set);
  sched_setaffinity(0, sizeof set, &set);
}

class Team;

struct Membership {
  Team* team = nullptr;
  int count = 0;  // 0 outside any job
};

Membership& membership() {
  thread_local Membership own;
  return own;
}

class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  ~Team() {
    start(0);
    for (std::thread& helper : helpers_) helper.join();
  }

  void run(int wanted, const std::function<void(int, int)>& work) {
    try {
      while (size() < wanted) helpers_.emplace_back(&Team::help, this, size(), job_.value());
    } catch (const std::system_error&) {
      wanted = size();  // the system starts no more
    }
    work_ = &work;
    start(wanted);
    take_part(0, wanted);
    meet(wanted);
  }

  void meet(int count) {
    const std::uint64_t round = rounds_.value();
    arrive(count, round);
    if (may_spin()) {
      if (rounds_.spin_past(round)) return;
      stop_spinning();
    }
    rounds_.sleep_past(round);
  }

 private:
  [[nodiscard]] int size() const { return static_cast<int>(helpers_.size()) + 1; }
  [[nodiscard]] bool may_spin() const { return Clock::now() >= sleeps_until_.load(); }

  void stop_spinning() {
    const std::scoped_lock lock(stopping_);
    const auto now = Clock::now();
    const auto spun_for = now - sleeps_until_.load();
    if (spun_for.count() < 0) return;  // another thread was first
    sleep_ = spun_for < at_once ? std::min(2 * sleep_, longest_sleep) : shortest_sleep;
    sleeps_until_ = now + sleep_;
  }

  // A job is its number and its count of threads, in one word, so that a helper that has no part
  // in it reads nothing else. A count of 0 ends them all.
  void start(std::uint32_t count) { job_.set(((job_.value() >> 32U) + 1) << 32U | count); }

  void take_part(int index, int count) {
    membership() = {this, count};
    (*work_)(index, count);
    membership() = {};
  }

  void arrive(int count, std::uint64_t round) {
    if (++arrived_ < count) return;
    arrived_ = 0;
    rounds_.set(round + 1);
  }

  void help(int index, std::uint64_t job) {
    take_place(index);
    for (bool took_part = false;;) {
      if (!took_part || !may_spin() || !job_.spin_past(job)) job_.sleep_past(job);
      job = job_.value();
      const auto count = static_cast<int>(job & UINT32_MAX);
      if (count == 0) return;
      took_part = index < count;
      if (!took_part) continue;
      take_part(index, count);
      arrive(count, rounds_.value());
    }
  }

  Signal job_;
  Signal rounds_;
  std::atomic<int> arrived_ = 0;
  std::atomic<Clock::time_point> sleeps_until_;
  std::mutex stopping_;
  std::chrono::milliseconds sleep_ = shortest_sleep;
  const std::function<void(int, int)>* work_ = nullptr;
  std::vector<std::thread> helpers_;
};

// Each thread that starts jobs has its own.
std::unique_ptr<Team>& own_team() {
  thread_local std::unique_ptr<Team> team;
  return team;
}

}  // namespace

int team_size() {
  return membership().count > 0 || omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

void as_team(int most, const std::function<void(int index, int count)>& work) {
  const int wanted = std::min(most, team_size());
  if (wanted <= 1) {
    const Membership outer = std::exchange(membership(), {nullptr, 1});
    work(0, 1);
    membership() = outer;
    return;
  }
  // A forked child has none of the helpers, so it can neither use nor join them.
  [[maybe_unused]] static const int forgets_in_child = pthread_atfork(
      nullptr, nullptr, [] { [[maybe_unused]] const Team* const left = own_team().release(); });
  if (!own_team()) own_team() = std::make_unique<Team>();
  own_team()->run(wanted, work);
}

void wait_for_team() {
  if (const auto [team, count] = membership(); count > 1) team->meet(count);
}

}  // namespace kernelscope::detail
