#include "app/user_kernel/child.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {
namespace {

ProcessPlan plan_for(int socket, int memory) {
  if (program_invocation_name == child_name) {
    throw Error("this program's main() must begin with serve_if_child()");
  }
  // What a kernel prints must not mix with a command's results.
  return {"/proc/self/exe",
          {std::string(child_name), std::to_string(socket), std::to_string(memory)},
          {{socket, socket}, {memory, memory}, {STDERR_FILENO, STDOUT_FILENO}}};
}

}  // namespace

Child::Child(std::string timeout_message)
    : timeout_message_(std::move(timeout_message)),
      memory_(checked_descriptor(memfd_create("kernelscope", MFD_CLOEXEC))) {}

void Child::ask(const Talk& request, const Talk& read) {
  if (is_running() && process_->has_ended()) stop();
  if (!is_running()) start();
  try {
    request(*channel_);
    if (!read) return;
    read_status();
    read(*channel_);
  } catch (const HungUp&) {
    const int status = stop();
    if (!WIFSIGNALED(status)) throw KernelError("its process ended without an answer");
    if (WTERMSIG(status) == SIGALRM) throw Hung(timeout_message_);
    throw KernelError(fmt::format("its process ended: {}", strsignal(WTERMSIG(status))));
  }
}

void Child::read_status() {
  const auto status = channel_->receive<Status>();
  if (status == Status::done) return;
  const auto message = channel_->receive<std::string>();
  if (status == Status::does_not_fit) throw DoesNotFit(message);
  if (status == Status::failed) throw KernelError(message);
  stop();
  throw Crashed(message);
}

void Child::shut_down() {
  const std::scoped_lock lock(mutex_);
  is_shut_down_ = true;
  if (channel_) channel_->hang_up();
}

void Child::start() {
  const std::scoped_lock lock(mutex_);
  if (is_shut_down_) throw KernelError("it was cancelled");
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  Descriptor ours = checked_descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  try {
    process_.emplace(plan_for(theirs.get(), memory_.descriptor()));
  } catch (const std::system_error& error) {
    throw KernelError("cannot start a process for it: " + error.code().message());
  }
  channel_.emplace(std::move(ours));
}

int Child::stop() {
  if (!is_running()) return 0;
  const int status = process_->end();
  const std::scoped_lock lock(mutex_);
  channel_.reset();
  return status;
}

}  // namespace kernelscope::user_kernel
