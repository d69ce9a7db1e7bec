// Output that appears whole or not at all.
#include "app/io/output/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output/unfinished_files.hpp"

namespace kernelscope::io {
namespace {

namespace fs = std::filesystem;

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

// Returns a descriptor, or -1 with errno set.
int create_beside(const std::string& target, std::string& temporary) {
  static std::atomic<std::uint64_t> serial = 0;
  const fs::path folder = fs::path(target).parent_path();
  for (bool made_folder = false;;) {
    temporary = folder / fmt::format(".kernelscope-{}-{}.part", ::getpid(), serial++);
    const int descriptor = create_unfinished_file(temporary);
    if (descriptor >= 0) return descriptor;
    if (errno == EEXIST) continue;
    if (errno != ENOENT || std::exchange(made_folder, true)) return -1;
    std::error_code error;
    fs::create_directories(folder, error);
    errno = error.value();
    if (error) return -1;
  }
}

// Fails with EEXIST rather than replace a file.
int rename_if_free(const std::string& from, const std::string& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL && errno != ENOSYS) return -1;
  // Network file systems lack that flag.
  return ::link(from.c_str(), to.c_str()) == 0 ? ::unlink(from.c_str()) : -1;
}

[[noreturn]] void fail_to_write(const std::string& path, int error) {
  throw FileError(is_standard_output(path) ? "standard output" : path,
                  "cannot write it: " + system_message(error));
}

std::string take_free_name(const std::string& file, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; rename_if_free(file, name) != 0; ++number) {
    if (errno != EEXIST) fail_to_write(wanted, errno);
    name = fmt::format("{}-{}{}", without_extension(wanted), number, extension_of(wanted));
  }
  return name;
}

std::string free_previous_name(const std::string& path) {
  std::string previous = path + ".previous";
  if (::access(previous.c_str(), F_OK) == 0) take_free_name(previous, previous);
  return previous;
}

// A power cut can leave zeros where the end of a file should be.
bool is_cut_from(const std::string& path, const std::string& whole) {
  InputFile file(path);
  const std::string_view bytes = file.all();
  return InputFile(whole).all().starts_with(bytes.substr(0, bytes.find_last_not_of('\0') + 1));
}

}  // namespace

OutputFile::OutputFile(std::string path, WriteOptions options)
    : path_(std::move(path)), options_(std::move(options)), target_(path_) {
  struct stat old = {};
  const bool replaces = options_.existing != Existing::keep && ::stat(path_.c_str(), &old) == 0;
  if (is_standard_output(path_)) {
    descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (replaces && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (replaces) {
    // Renaming would get past a file's write protection, and would replace a link to it.
    if (::access(path_.c_str(), W_OK) != 0) fail(errno);
    std::error_code error;
    if (fs::is_symlink(path_, error)) target_ = fs::canonical(path_, error);
    if (error) fail(error.value());
    descriptor_ = create_beside(target_, temporary_);
    if (descriptor_ >= 0) ::fchmod(descriptor_, old.st_mode & ACCESSPERMS);
  } else {
    descriptor_ = create_beside(target_, temporary_);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  forget_unfinished_file(temporary_);
}

void OutputFile::write(std::string_view bytes) {
  if (pending_.size() + bytes.size() > most_pending_) flush();
  if (bytes.size() > most_pending_) {
    write_through(bytes);
  } else {
    pending_ += bytes;
  }
}

void OutputFile::flush() {
  write_through(pending_);
  pending_.clear();
}

void OutputFile::hold_back() { most_pending_ = std::size_t{64} << 20U; }

void OutputFile::write_through(std::string_view bytes) {
  if (!options_.recipe.empty()) digest_.add(bytes);
  while (!bytes.empty() && error_ == 0) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) error_ = errno;
  }
  if (error_ != 0) fail(error_);
}

std::string OutputFile::commit() {
  flush();
  const bool is_renamed = !temporary_.empty();
  if (is_renamed && !options_.recipe.empty())
    write_stamp(descriptor_, {hash_of_recipe(options_.recipe), options_.is_overlay, digest_});
  // EINVAL is from a file system that cannot sync.
  if (is_renamed && options_.syncs && ::fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!is_renamed) return path_;
  wait_if_ending();  // Ctrl-C ends ffmpeg too, which must not pass for the end of the input
  if (options_.existing == Existing::resume && !resumes_by_replacing()) return path_;
  if (options_.existing == Existing::keep) {
    path_ = take_free_name(temporary_, path_);
  } else if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail(errno);
  }
  forget_unfinished_file(std::exchange(temporary_, {}));
  return path_;
}

bool OutputFile::resumes_by_replacing() const {
  if (::access(target_.c_str(), F_OK) != 0 || read_intact_stamp(target_)) return true;
  if (naming_errors(path_, [&] { return is_cut_from(target_, temporary_); })) return true;
  const std::optional<Stamp> stamp = read_stamp(target_);
  if (stamp && stamp->recipe == hash_of_recipe(options_.recipe)) return false;
  throw FileError(path_,
                  "it is not what these settings give, and --skip-existing leaves it as it is; "
                  "delete it, or leave out --skip-existing");
}

std::string OutputFile::keep_previous() {
  if (temporary_.empty() || ::access(target_.c_str(), F_OK) != 0) return "";
  flush();  // a full disk must leave everything where it is
  std::string previous = free_previous_name(target_);
  if (::link(target_.c_str(), previous.c_str()) != 0 &&
      std::rename(target_.c_str(), previous.c_str()) != 0) {
    fail(errno);
  }
  return previous;
}

void OutputFile::fail(int error) const { fail_to_write(path_, error); }

std::string write_file(const std::string& path, std::string_view bytes,
                       const WriteOptions& options) {
  OutputFile out(path, options);
  out.write(bytes);
  return out.commit();
}

std::string set_aside(const std::string& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return "";
  std::string previous = free_previous_name(path);
  if (std::rename(path.c_str(), previous.c_str()) != 0) fail_to_write(path, errno);
  return previous;
}

}  // namespace kernelscope::io
