// Starts, reads and ends ffmpeg.
#include "app/io/ffmpeg.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "app/io/fail.hpp"

namespace kernelscope::io {
namespace {

constexpr int pipe_bytes = 1 << 20;

[[noreturn]] void fail_to_start(int error) {
  if (error == ENOENT) fail("video needs the ffmpeg program, which is not on PATH; install it");
  fail("cannot start ffmpeg: {}", system_message(error));
}

pid_t spawn(std::vector<std::string> words, int output, int complaints) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t process = 0;
  const int error = posix_spawnp(&process, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(error);
  return process;
}

// Lines look like "[h264 @ 0x55d0] [error] Invalid NAL unit size". Those with no level come from
// the loader or a wrapper script, and matter only if ffmpeg failed.
std::string first_complaint(int descriptor, bool failed) {
  std::array<char, 4096> bytes{};
  const ssize_t count = ::pread(descriptor, bytes.data(), bytes.size(), 0);
  std::string_view text(bytes.data(), count < 0 ? 0 : count);
  const std::size_t level = std::min(text.find("[error] "), text.find("[fatal] "));
  if (level == std::string_view::npos && !failed) return {};
  if (level != std::string_view::npos) text.remove_prefix(text.find(' ', level) + 1);
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace

Ffmpeg::Ffmpeg(const std::string& path, const FfmpegOptions& options)
    : complaints_(::memfd_create("ffmpeg", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  if (complaints_.get() < 0 || ::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  const Descriptor write_end(ends[1]);
  output_.reset(::fdopen(ends[0], "r"));
  if (!output_) {
    ::close(ends[0]);
    throw std::bad_alloc();
  }
  ::fcntl(ends[0], F_SETPIPE_SZ, pipe_bytes);  // fewer wake-ups; harmless if refused

  std::vector<std::string> words = {"ffmpeg", "-nostdin", "-loglevel", "level+error"};
  words.insert(words.end(), options.input.begin(), options.input.end());
  // The capital V passes over cover art.
  words.insert(words.end(), {"-protocol_whitelist", "file", "-i", "file:" + path, "-map", "0:V:0"});
  words.insert(words.end(), options.output.begin(), options.output.end());
  words.emplace_back("pipe:1");
  process_ = spawn(std::move(words), write_end.get(), complaints_.get());
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  ::kill(process_, SIGKILL);
  wait();
}

bool Ffmpeg::read_line(std::string& line) {
  line.clear();
  for (int c = 0; (c = std::getc(output_.get())) != EOF; line += static_cast<char>(c)) {
    if (c == '\n') return true;
  }
  return false;
}

bool Ffmpeg::read(void* target, std::size_t count) {
  return std::fread(target, 1, count, output_.get()) == count;
}

int Ffmpeg::wait() {
  int status = 0;
  while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

std::string Ffmpeg::finish() {
  output_.reset();
  const int status = wait();
  if (WIFSIGNALED(status)) return "it was killed by signal " + std::to_string(WTERMSIG(status));
  std::string complaint = first_complaint(complaints_.get(), status != 0);
  if (!complaint.empty() || status == 0) return complaint;
  return "it ended with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace kernelscope::io
