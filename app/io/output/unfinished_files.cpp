// Removes unfinished files when a signal ends the process.
//
// A signal handler can take no lock, and other threads go on creating files while it runs. So it
// only wakes a thread, which shuts those out, removes the files and lets the signal take effect.
#include "app/io/output/unfinished_files.hpp"

#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <thread>

namespace kernelscope::io {
namespace {

class Registry {
 public:
  // Signals belong to the process, so there is one. It is never destroyed: its thread may run
  // during exit.
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  static void wait_if_ending() {
    while (caught_signal != 0) ::pause();
  }

  int create(const std::string& path) {
    wait_if_ending();
    const std::shared_lock creating(creation_);
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      const std::scoped_lock lock(paths_mutex_);
      paths_.insert(path);
    }
    return descriptor;
  }

  void forget(const std::string& path) {
    const std::scoped_lock lock(paths_mutex_);
    paths_.erase(path);
  }

 private:
  Registry() {
    ::sem_init(&woken, 0, 0);
    std::thread([this] { clean_up_on_signal(); }).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
      replace_default_action(signal, on_signal);
    }
    replace_default_action(SIGXFSZ, SIG_IGN);  // a size limit is then an error, like a full disk
  }

  static void replace_default_action(int signal, void (*handler)(int)) {
    struct sigaction action = {};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }

  static void on_signal(int signal) {
    const int error = errno;
    caught_signal = signal;
    ::sem_post(&woken);
    errno = error;
  }

  void clean_up_on_signal() {
    while (::sem_wait(&woken) != 0) {
    }
    const std::scoped_lock lock(creation_, paths_mutex_);
    for (const std::string& path : paths_) ::unlink(path.c_str());
    if (std::signal(caught_signal, SIG_DFL) == SIG_ERR || std::raise(caught_signal) != 0)
      std::abort();
    std::_Exit(128 + caught_signal);  // only if this thread blocks the signal
  }

  static inline std::atomic<int> caught_signal = 0;
  static inline sem_t woken;
  std::shared_mutex creation_;
  std::mutex paths_mutex_;
  std::set<std::string> paths_;
};

}  // namespace

int create_unfinished_file(const std::string& path) { return Registry::instance().create(path); }

void forget_unfinished_file(const std::string& path) { Registry::instance().forget(path); }

void wait_if_ending() { Registry::wait_if_ending(); }

}  // namespace kernelscope::io
