#include "app/base/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace kernelscope {

Process::Process(ProcessPlan plan) {
  std::vector<char*> arguments(plan.words.size() + 1);
  for (std::size_t i = 0; i < plan.words.size(); ++i) arguments[i] = plan.words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicating a descriptor onto itself keeps it open across exec.
  for (const auto [ours, theirs] : plan.descriptors) {
    posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  }
  if (!plan.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, plan.folder.c_str());
  const int error =
      posix_spawnp(&id_, plan.program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

bool Process::has_ended() const {
  siginfo_t ended{};
  return id_ == 0 || ::waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ended.si_pid != 0;
}

int Process::wait(const std::stop_token& kills) {
  if (id_ == 0) return status_;
  {
    // It is reaped only afterwards, so that no other process can have its number by then.
    const std::stop_callback kill(kills, [this] { ::kill(id_, SIGKILL); });
    siginfo_t ended{};
    while (::waitid(P_PID, id_, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
  }
  ::waitpid(std::exchange(id_, 0), &status_, 0);
  return status_;
}

int Process::end() {
  if (id_ != 0) ::kill(id_, SIGKILL);
  return wait();
}

std::string how_it_ended(int status) {
  return WIFSIGNALED(status) ? "it was killed by signal " + std::to_string(WTERMSIG(status))
                             : "it ended with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace kernelscope
