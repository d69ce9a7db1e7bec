// The files below a folder.
#include "app/io/frames/folder.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include "app/base/text.hpp"

namespace kernelscope::io {
namespace {

namespace fs = std::filesystem;

// The last three cannot be read, but a folder must not lose such photos without a word.
constexpr auto media_extensions = std::to_array<std::string_view>(
    {".png", ".jpg",  ".jpeg", ".jpe",  ".jfif", ".bmp",  ".tga", ".gif",  ".webp",
     ".tif", ".tiff", ".pbm",  ".pgm",  ".ppm",  ".pnm",  ".npy", ".mp4",  ".m4v",
     ".mov", ".mkv",  ".webm", ".avi",  ".mpg",  ".mpeg", ".mts", ".m2ts", ".wmv",
     ".flv", ".ogv",  ".y4m",  ".heic", ".heif", ".avif"});

// Never opened. The last ones hold pixels or sound, but only accompany an image or a video.
constexpr auto sidecar_extensions = std::to_array<std::string_view>(
    {".txt", ".json", ".xml", ".csv", ".yaml", ".yml", ".md", ".xmp", ".db", ".ini", ".bak",
     ".previous", ".ovr", ".msk", ".thm", ".lrv", ".m4a", ".ogg"});

bool has_extension(std::string_view name, std::span<const std::string_view> extensions) {
  return std::ranges::find(extensions, lower_case(extension_of(name))) != extensions.end();
}

bool is_hidden(std::string_view name) {
  return name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || name == "@eaDir";
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A text whose plain order is the natural one: each number is led by its count of digits.
std::string natural_key(std::string_view name) {
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    if (!is_digit(name[i])) {
      key += name[i] == '/' ? '\0' : name[i];
      ++i;
      continue;
    }
    const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    const std::size_t first = std::min(name.find_first_not_of('0', i), end);
    key += '0';
    key.append(end - first, '\xFF').append(name.substr(first, end - first));
    i = end;
  }
  // The name itself settles ties, such as 01 and 1.
  return lower_case(key).append(1, '\0').append(name);
}

class FolderWalk {
 public:
  FolderWalk(const std::string& root, bool recursive, PassedOver& passed_over)
      : root_(root), recursive_(recursive), passed_over_(passed_over) {}

  std::vector<Input> run() {
    visit({});
    // Links come last, so that a folder keeps its own name.
    for (; !links_.empty(); links_.pop_front()) visit(links_.front());
    std::vector<Input> files;
    files.reserve(files_.size());
    for (auto& [key, file] : files_) files.push_back(std::move(file));
    return files;
  }

 private:
  void add(const fs::path& path, const fs::path& relative, const std::string& error = "") {
    files_.emplace(natural_key(relative.native()),
                   Input{.path = path, .relative = relative, .error = error});
  }

  void visit(const fs::path& relative) {
    const fs::path folder = relative.empty() ? root_ : root_ / relative;
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!error && !visited_.insert(real).second) return passed_over_.repeats.push_back(folder);
    std::map<fs::path, bool> subfolders;  // and whether each is a link
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (is_hidden(name)) continue;
      std::error_code unreachable;  // such as a broken link, which reading reports
      if (entry->is_directory(unreachable)) {
        subfolders.emplace(name, entry->is_symlink(unreachable));
      } else if (!unreachable && !entry->is_regular_file(unreachable)) {
        passed_over_.files.push_back(entry->path());
      } else if (!has_extension(name, sidecar_extensions)) {
        add(entry->path(), relative / name);
      }
    }
    if (error)
      add(folder, relative, FileError(folder, "cannot list it: " + error.message()).what());
    for (const auto& [name, is_link] : subfolders) {
      if (!recursive_) {
        passed_over_.subfolders.push_back(folder / name);
      } else if (is_link) {
        links_.push_back(relative / name);
      } else {
        visit(relative / name);
      }
    }
  }

  fs::path root_;
  bool recursive_;
  PassedOver& passed_over_;
  std::set<fs::path> visited_;
  std::deque<fs::path> links_;
  std::map<std::string, Input> files_;  // by natural key
};

}  // namespace

std::vector<Input> list_folder(const std::string& folder, bool recursive, PassedOver& passed_over) {
  return FolderWalk(folder, recursive, passed_over).run();
}

bool natural_less(std::string_view a, std::string_view b) {
  return natural_key(a) < natural_key(b);
}

bool has_media_extension(std::string_view name) { return has_extension(name, media_extensions); }

}  // namespace kernelscope::io
