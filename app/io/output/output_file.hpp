// Output that appears whole or not at all.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/base/error.hpp"
#include "app/io/output/stamp.hpp"

namespace kernelscope::io {

// What to do when the name is taken.
enum class Existing : std::uint8_t {
  replace,
  keep,  // and take the first free name of NAME-2.EXT, NAME-3.EXT...
  // Replace a file that is as the program left it, or that is this one cut short. Keep one of the
  // same recipe that someone has edited. Any other may be someone's own, and is an error.
  resume
};

struct WriteOptions {
  WriteOptions(Existing existing = Existing::replace) : existing(existing) {}

  Existing existing;
  std::string recipe;  // if given, the file gets a Stamp
  bool is_overlay = false;
  bool is_array = false;                                // of one row, for which a .npy has no axis
  std::string_view wide_advice = "write .tif or .npy";  // for values that the format cannot hold
  // It reaches the disk before it takes an earlier file's name, so a power cut leaves one of the
  // two. That is too slow for the files of single frames, which can be made again.
  bool syncs = true;
};

// Writes to a hidden file beside `path`, which takes the name on commit(). Destruction before
// that removes it, and so do Ctrl-C, SIGTERM, SIGHUP and SIGPIPE where the program has no handler
// of its own. Missing folders are made. A device or a pipe is written directly, and the path "-"
// is standard output. Every failure throws a FileError.
class OutputFile {
 public:
  explicit OutputFile(std::string path, WriteOptions options = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // Small writes are gathered; large ones go out with no copy.
  void write(std::string_view bytes);
  void flush();

  // Gathers up to 64 MiB, so that a pipe gets nothing of most documents that are given up.
  void hold_back();

  // Before commit(): gives the file that it is about to replace the further name that set_aside()
  // would, and returns that; empty if there is none.
  std::string keep_previous();

  // Returns the path that the file got.
  std::string commit();

 private:
  void write_through(std::string_view bytes);
  [[nodiscard]] bool resumes_by_replacing() const;
  [[noreturn]] void fail(int error) const;

  std::string path_;
  WriteOptions options_;
  std::string target_;     // path_, with symbolic links followed
  std::string temporary_;  // empty when writing directly
  std::string pending_;
  std::size_t most_pending_ = std::size_t{64} << 10U;
  Digest digest_;
  int descriptor_ = -1;
  int error_ = 0;  // a failed write stays failed, so that a file with a gap is never committed
};

// The three steps at once.
std::string write_file(const std::string& path, std::string_view bytes,
                       const WriteOptions& options = {});

// Renames a file to PATH.previous, and returns that name; empty if there is no such file. One that
// had that name moves on to PATH-2.previous...
std::string set_aside(const std::string& path);

}  // namespace kernelscope::io
