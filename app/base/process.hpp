// Owns a child process, which is started without a shell.
#pragma once

#include <sys/types.h>

#include <stop_token>
#include <string>
#include <vector>

namespace kernelscope {

struct ProcessPlan {
  struct Handover {
    int ours;
    int theirs;
  };

  std::string program = {};             // looked for on PATH unless it has a slash
  std::vector<std::string> words = {};  // from argv[0]
  std::vector<Handover> descriptors = {};
  std::string folder = {};  // ours if empty
};

class Process {
 public:
  // Throws a std::system_error.
  explicit Process(ProcessPlan plan);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  [[nodiscard]] bool has_ended() const;

  // Both return the status that waitpid gives. A process that is dying already keeps its own.
  int wait(const std::stop_token& kills = {});
  int end();

 private:
  pid_t id_ = 0;
  int status_ = 0;
};

// For a status other than 0, as in "it was killed by signal 9".
std::string how_it_ended(int status);

}  // namespace kernelscope
