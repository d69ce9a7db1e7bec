// The threads of the `cpu` versions.
#include "gpu/runtime/team.hpp"

#include <gtest/gtest.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>
#include <vector>

namespace kernelscope::detail {
namespace {

class Team : public testing::Test {
 protected:
  void SetUp() override { omp_set_num_threads(5); }
  void TearDown() override { omp_set_num_threads(before_); }

  // Each thread reads what all the others wrote before the barrier. Returns how many there were.
  static int pass_numbers_round(int most) {
    std::vector<int> numbers(most);
    std::atomic<int> right = 0;
    as_team(most, [&](int index, int count) {
      bool is_right = true;
      for (int round = 1; round <= 3; ++round) {
        numbers[index] = round;
        wait_for_team();
        for (int other = 0; other < count; ++other) is_right &= numbers[other] == round;
        wait_for_team();
      }
      right += is_right ? 1 : 0;
    });
    return right;
  }

 private:
  int before_ = omp_get_max_threads();
};

TEST_F(Team, JobsOfAnySizeFollowEachOtherAndOpenMpSetsTheLimit) {
  for (int job = 0; job < 400; ++job) {
    const int most = 1 + job * 5 % 7;
    ASSERT_EQ(pass_numbers_round(most), std::min(most, 5));
  }
}

TEST_F(Team, AJobWithinAJobHasOneThreadAndItsOwnBarrier) {
  std::atomic<int> inner = 0;
  as_team(3, [&](int index, int /*count*/) {
    if (index > 0) inner += pass_numbers_round(4);
    wait_for_team();
  });
  EXPECT_EQ(inner, 2);
}

TEST_F(Team, SeveralThreadsStartJobsAtOnce) {
  std::atomic<int> all = 0;
  const auto start_jobs = [&] {
    omp_set_num_threads(2);
    for (int job = 0; job < 100; ++job) all += pass_numbers_round(2);
  };
  {
    const std::jthread first(start_jobs);
    const std::jthread second(start_jobs);
  }
  EXPECT_EQ(all, 400);
}

TEST_F(Team, AForkedChildStartsThreadsOfItsOwn) {
  ASSERT_EQ(pass_numbers_round(3), 3);
  const pid_t child = fork();
  if (child == 0) _exit(pass_numbers_round(3));
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(WEXITSTATUS(status), 3);
}

}  // namespace
}  // namespace kernelscope::detail
