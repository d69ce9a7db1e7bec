// Finds the files to read.
#include "app/io/frames/inputs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/base/threads.hpp"
#include "app/io/codecs/decoders.hpp"
#include "app/io/frames/folder.hpp"
#include "app/io/pipe.hpp"

namespace kernelscope::io {
namespace {

namespace fs = std::filesystem;

enum class Sort : std::uint8_t { media, note, other };

// A file that is named like an image or cannot be opened counts as one, so that it is reported.
Sort sort_of(const Input& file) try {
  if (!file.error.empty() || has_media_extension(file.path)) return Sort::media;
  InputFile source(file.path);
  if (detect_format(source) != Format::unknown) return Sort::media;
  const bool is_text = source.peek(0, 512).find('\0') == std::string_view::npos;
  return is_text && extension_of(file.path).empty() ? Sort::note : Sort::other;  // as a LICENSE is
} catch (const Error&) {
  return Sort::media;
}

void add_folder(const std::string& folder, bool recursive, std::vector<Input>& inputs,
                PassedOver& passed_over) {
  const std::size_t inputs_before = inputs.size();
  const std::size_t subfolders_before = passed_over.subfolders.size();
  for (Input& file : list_folder(folder, recursive, passed_over)) {
    const Sort sort = sort_of(file);
    if (sort == Sort::other) passed_over.files.push_back(file.path);
    if (sort == Sort::media) inputs.push_back(std::move(file));
  }
  if (inputs.size() > inputs_before) return;
  const FileError error(folder, passed_over.subfolders.size() > subfolders_before
                                    ? "the folder holds no image; --recursive reads its subfolders"
                                    : "the folder holds no image");
  passed_over.subfolders.resize(subfolders_before);
  inputs.push_back(
      {.path = folder, .relative = std::string(file_name_of(folder)), .error = error.what()});
}

bool may_be_an_image(const Descriptor& copy, std::size_t bytes) {
  constexpr std::size_t bytes_that_tell = 4096;
  if (bytes < bytes_that_tell) return true;
  InputFile source(path_of(copy));
  return detect_format(source) != Format::unknown;
}

// "a", or "a and 2 more"
std::string first_of(const std::vector<std::string>& paths) {
  const std::string first = printable(paths.front());
  return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
}

// As `find -print0` writes it. No image is free of both empty names and control characters.
bool is_zero_ended_list(std::string_view text) {
  return text.ends_with('\0') && text.find(std::string(2, '\0')) == std::string_view::npos &&
         std::ranges::none_of(text, [](char c) { return c > 0 && c < '\t'; });
}

std::vector<std::string> split_at_zeros(const std::string& text) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < text.size(); at += names.back().size() + 1) {
    names.emplace_back(&text[at]);
  }
  return names;
}

}  // namespace

std::string Input::source() const { return copy ? path_of(*copy) : path; }

std::vector<std::string> PassedOver::notices() const {
  std::vector<std::string> lines;
  if (!files.empty()) {
    std::map<std::string, std::size_t> counts;
    for (const std::string& file : files) ++counts[lower_case(extension_of(file))];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [extension, count] : counts) {
      kinds.push_back(fmt::format(
          "{} {}", count, extension.empty() ? "without an extension" : printable(extension)));
    }
    lines.push_back(fmt::format("passed over {} {} of no format that is read ({}), such as {}",
                                files.size(), files.size() == 1 ? "file" : "files",
                                fmt::join(kinds, ", "), printable(files.front())));
  }
  if (!subfolders.empty()) {
    lines.push_back(fmt::format("passed over the subfolder {}; --recursive reads subfolders",
                                first_of(subfolders)));
  }
  if (!repeats.empty()) {
    lines.push_back(
        fmt::format("passed over {}, as a folder is read once however many links lead to it",
                    first_of(repeats)));
  }
  return lines;
}

std::vector<Input> find_inputs(std::span<const std::string> paths, bool recursive) {
  PassedOver untold;
  return find_inputs(paths, recursive, untold);
}

std::vector<Input> find_inputs(std::span<const std::string> paths, bool recursive,
                               PassedOver& passed_over) {
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    std::error_code missing;  // opening it words that
    if (fs::is_directory(path, missing)) {
      add_folder(path, recursive, inputs, passed_over);
    } else {
      inputs.push_back({.path = path, .relative = std::string(file_name_of(path))});
    }
  }
  return inputs;
}

void find_frames(Input& input, Content content, const ReadOptions& options,
                 const std::stop_token& stop) try {
  if (!input.error.empty()) return;
  naming_errors(input.path, [&] {
    if (!input.copy && is_pipe(input.path)) {
      input.copy = std::make_shared<Descriptor>(spool(input.path, stop, may_be_an_image));
    }
    InputFile source(input.source());
    StackSearch search{content, options};
    find_pages(source, search);
    input.stack = std::move(search.stack);
    input.notices = std::move(search.notices);
    input.frames =
        std::max(static_cast<int>(input.stack.pages.size()) / input.stack.pages_per_frame, 1);
    input.kind = input.frames > 1 ? InputKind::pages : InputKind::image;
    if (detect_format(source) != Format::video) return;
    input.kind = InputKind::video;
    input.frames = 0;
  });
} catch (const FileError& error) {
  input.error = error.what();
}

void find_frames(std::span<Input> inputs, Content content, const ReadOptions& options,
                 int threads) {
  // Opening fewer takes less time than starting a thread.
  constexpr std::size_t files_a_thread = 64;
  std::atomic<std::size_t> next = 0;
  run_on_threads(affordable_threads(static_cast<int>(
                     std::min<std::size_t>(threads, inputs.size() / files_a_thread))),
                 [&](int /*thread*/, bool /*are_scarce*/) {
                   for (std::size_t i = next++; i < inputs.size(); i = next++)
                     find_frames(inputs[i], content, options);
                 });
}

std::vector<std::string> read_path_list(const std::string& path) {
  constexpr std::size_t most_mebibytes = 256;
  return naming_errors(path == "-" ? "standard input" : path, [&] {
    const std::string text =
        decode_keeping_bytes(read_whole(path, most_mebibytes, "a list of inputs"));
    if (is_zero_ended_list(text)) return split_at_zeros(text);
    if (text.find('\0') != std::string::npos) {
      fail("this is not a list of paths; to read an image from a pipe, name /dev/stdin");
    }
    std::vector<std::string> paths;
    for (const std::string_view line : split_lines(text)) {
      std::string_view name = trim(line);
      if (name.empty()) continue;
      if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) {
        name = name.substr(1, name.size() - 2);
      }
      // Spaces and quotes around a name are part of it only if such a file exists.
      std::error_code missing;
      paths.emplace_back(name != line && fs::exists(line, missing) ? line : name);
    }
    return paths;
  });
}

}  // namespace kernelscope::io
