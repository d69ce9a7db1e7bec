#include "app/cli/jobs/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "app/base/text.hpp"
#include "app/cli/console.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::cli {

void require_image_name(const std::string& path) {
  try {
    io::check_image_output(path);
  } catch (const FileError& error) {
    throw ArgumentError(error.what());
  }
}

std::string image_extension(const std::string& out, const std::string& format,
                            std::string_view usual) {
  if (!format.empty()) return fmt::format(".{}", format);
  return std::string(io::is_image_output(out) ? extension_of(out) : usual);
}

bool is_done_already(const std::string& path, const io::WriteOptions& writing) {
  const std::optional<io::Stamp> stamp = io::read_intact_stamp(path);
  return stamp && stamp->recipe == io::hash_of_recipe(writing.recipe);
}

void tell_if_redone(const std::string& path, const io::WriteOptions& writing,
                    std::vector<std::string>& notices) {
  if (writing.existing != io::Existing::resume || access(path.c_str(), F_OK) != 0) return;
  notices.emplace_back(
      "it was not skipped, as its output is not known to be whole and of these settings");
}

FrameFiles::FrameFiles(std::string file, const ProtectedFiles& sources)
    : prefix_(std::move(file)), sources_(sources) {
  sources_.check(prefix_);
}

FrameFiles::FrameFiles(const std::string& folder, std::string extension,
                       std::vector<io::Input> named, const ProtectedFiles& sources)
    : prefix_(folder.ends_with('/') ? folder : folder + '/'),
      extension_(std::move(extension)),
      inputs_(std::move(named)),
      sources_(sources) {
  if (access(folder.c_str(), F_OK) == 0 && !is_folder(folder)) {
    throw ArgumentError(
        fmt::format("{}: this is a file, and several frames need a folder", folder));
  }
  OutputNames names(inputs_);
  stems_ = std::move(names.stems);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].error.empty()) static_cast<void>(path_of({.input = i}));
  }
  if (!names.notice.empty()) print_notice(names.notice);
}

std::string FrameFiles::name_of(const io::Frame& frame) const {
  if (inputs_.empty()) return prefix_;
  return prefix_ + frame_stem(stems_.at(frame.input), inputs_.at(frame.input), frame.index) +
         extension_;
}

std::string FrameFiles::name_in_sequence(const io::Frame& frame) const {
  if (inputs_.empty()) return "";
  return prefix_ + frame_stem(stems_.at(frame.input), {.kind = io::InputKind::video}, frame.index) +
         extension_;
}

std::string FrameFiles::path_of(const io::Frame& frame) const {
  std::string path = name_of(frame);
  sources_.check(path);
  return path;
}

}  // namespace kernelscope::cli
