#include "app/batch/names.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "app/base/text.hpp"

namespace kernelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t frame_digits = 6;

bool has_frames(const io::Input& input) { return input.kind != io::InputKind::image; }

// "clip" for "clip_000012", which a frame of the video "clip" could be named too.
std::optional<std::string> sequence_stem(const std::string& stem) {
  const std::size_t mark = stem.find_last_not_of("0123456789");
  if (mark == std::string::npos || stem[mark] != '_' || stem.size() - mark <= frame_digits) {
    return std::nullopt;
  }
  return stem.substr(0, mark);
}

// The inputs whose outputs would meet, in groups. A failed input has no output.
std::vector<std::vector<std::size_t>> clashes(const std::vector<io::Input>& inputs,
                                              const std::vector<std::string>& stems) {
  std::set<std::string> sequences;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (has_frames(inputs[i])) sequences.insert(stems[i]);
  }
  std::map<std::pair<std::string, bool>, std::vector<std::size_t>> claims;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].error.empty()) continue;
    const auto sequence = has_frames(inputs[i]) ? stems[i] : sequence_stem(stems[i]);
    const bool is_frame = sequence && sequences.contains(*sequence);
    claims[{is_frame ? *sequence : stems[i], is_frame}].push_back(i);
  }
  std::vector<std::vector<std::size_t>> groups;
  for (auto& [name, claimants] : claims) {
    if (claimants.size() > 1) groups.push_back(std::move(claimants));
  }
  return groups;
}

// The folder that `relative` starts from.
fs::path base_of(const io::Input& input) {
  fs::path base = fs::absolute(input.path).lexically_normal().parent_path();
  for (auto depth = std::ranges::count(input.relative, '/'); depth > 0; --depth) {
    base = base.parent_path();
  }
  return base;
}

// Each input's `relative` name, from the deepest folder that holds them all.
std::vector<std::string> names_with_folders(const std::vector<io::Input>& inputs) {
  std::optional<fs::path> common;
  for (const io::Input& input : inputs) {
    if (!input.error.empty()) continue;
    const fs::path base = base_of(input);
    if (!common) common = base;
    while (*base.lexically_relative(*common).begin() == "..") common = common->parent_path();
  }
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const io::Input& input : inputs) {
    const fs::path folder = input.error.empty() ? base_of(input).lexically_relative(*common) : ".";
    names.push_back((folder / input.relative).lexically_normal().string());
  }
  return names;
}

// Each input's path below the folder, or empty.
std::vector<std::string> paths_below(const std::vector<io::Input>& inputs,
                                     const std::string& folder) {
  std::error_code missing;
  const fs::path root = fs::canonical(folder, missing);
  std::map<fs::path, fs::path> places;  // by parent
  std::vector<std::string> paths(inputs.size());
  for (std::size_t i = 0; i < inputs.size() && !root.empty(); ++i) {
    const fs::path path = fs::absolute(inputs[i].path, missing);
    const auto [place, is_new] = places.try_emplace(path.parent_path());
    if (is_new) place->second = fs::canonical(place->first, missing).lexically_relative(root);
    if (place->second.empty() || *place->second.begin() == "..") continue;
    paths[i] = (place->second / path.filename()).lexically_normal();
  }
  return paths;
}

// Whether the folder was named as an input, or lies above one that was.
bool was_asked_for(const io::Input& input, const std::string& path_below) {
  return std::ranges::count(input.relative, '/') <= std::ranges::count(path_below, '/');
}

}  // namespace

std::size_t leave_out_earlier_outputs(std::vector<io::Input>& inputs, const OutputPlace& place,
                                      bool nothing_is_replaced) {
  if (place.extension.empty() || !is_folder(place.path)) return 0;
  const std::vector<std::string> below = paths_below(inputs, place.path);
  const auto is_suspect = [&](std::size_t i) {
    return !below[i].empty() && (!was_asked_for(inputs[i], below[i]) ||
                                 (nothing_is_replaced && below[i].ends_with(place.extension)));
  };
  std::vector<io::Input> kept;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!is_suspect(i)) kept.push_back(inputs[i]);
  }
  if (kept.size() == inputs.size()) return 0;
  const std::vector<std::string> names = OutputNames(kept).stems;
  const std::set<std::string> stems(names.begin(), names.end());
  kept.clear();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string stem(without_extension(below[i]));
    if (is_suspect(i) && (stems.contains(stem) || stems.contains(sequence_stem(stem).value_or(""))))
      continue;
    if (is_suspect(i) && !nothing_is_replaced) return 0;
    kept.push_back(inputs[i]);
  }
  inputs.swap(kept);
  return kept.size() - inputs.size();
}

OutputNames::OutputNames(const std::vector<io::Input>& inputs) {
  for (const io::Input& input : inputs) stems.emplace_back(without_extension(input.relative));
  folder_stems = stems;
  const auto alike = clashes(inputs, stems);
  if (alike.empty()) return;

  const std::vector<std::string> names = names_with_folders(inputs);
  for (std::size_t i = 0; i < names.size(); ++i) stems[i] = without_extension(names[i]);
  folder_stems = stems;
  for (const auto& group : clashes(inputs, stems)) {
    for (const std::size_t i : group) stems[i] = names[i];
  }
  for (auto left = clashes(inputs, stems); !left.empty(); left = clashes(inputs, stems)) {
    for (const auto& group : left) {
      for (std::size_t n = 1; n < group.size(); ++n) stems[group[n]] += fmt::format("-{}", n + 1);
    }
  }
  const std::size_t a = alike.front()[0];
  const std::size_t b = alike.front()[1];
  notice = fmt::format("{} and {} would share an output name, so theirs begin with {} and {}",
                       inputs[a].path, inputs[b].path, stems[a], stems[b]);
}

std::string frame_stem(const std::string& stem, const io::Input& input, int frame) {
  return has_frames(input) ? fmt::format("{}_{:0{}}", stem, frame, frame_digits) : stem;
}

void ProtectedFiles::add(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode)) {
    identities_.emplace(facts.st_dev, facts.st_ino);
  }
}

bool ProtectedFiles::holds(const std::string& output) const {
  // "new/../input.png" is not there yet, but will be once the folder is made.
  std::error_code unreachable;
  struct stat facts{};
  const bool exists = stat(output.c_str(), &facts) == 0 ||
                      (output.find("..") != std::string::npos &&
                       stat(fs::weakly_canonical(output, unreachable).c_str(), &facts) == 0);
  return exists && identities_.contains({facts.st_dev, facts.st_ino});
}

void ProtectedFiles::check(const std::string& output) const {
  if (holds(output)) {
    throw ArgumentError(
        fmt::format("{}: this output would replace an input; write somewhere else", output));
  }
}

bool is_same_path(const std::string& a, const std::string& b) {
  std::error_code unreachable;
  const fs::path place = fs::weakly_canonical(fs::absolute(a), unreachable);
  return !unreachable && place == fs::weakly_canonical(fs::absolute(b), unreachable);
}

bool is_folder(const std::string& path) {
  std::error_code unreachable;
  return fs::is_directory(path, unreachable);
}

}  // namespace kernelscope
