// Finds the photo that each mask belongs to, by name.
#include "app/io/datasets/photos.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"
#include "app/io/frames/folder.hpp"

namespace kernelscope::io {
namespace {

namespace fs = std::filesystem;

using Names = std::vector<std::string>;

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view separators = "_-. ";

// The file's stem, and then that without one suffix after another.
Names prefixes_of(std::string_view path) {
  Names prefixes;
  std::string_view stem = without_extension(file_name_of(path));
  for (std::size_t cut = stem.size(); cut != std::string::npos && cut > 0;
       cut = stem.find_last_of(separators)) {
    // A number is no suffix: frame_2 is not the mask of frame.
    if (stem.find_first_of(decimal_digits, cut) == cut + 1) break;
    stem = stem.substr(0, cut);
    prefixes.emplace_back(stem);
  }
  return prefixes;
}

std::string_view suffix_of(const std::string& file, const std::string& prefix) {
  return without_extension(file_name_of(file)).substr(prefix.size());
}

// "_s1" of "_s1_mask".
std::string_view first_word(std::string_view suffix) {
  return suffix.substr(0, suffix.find_first_of(separators, 1));
}

std::string without_digits(std::string_view word) {
  std::string letters(word);
  std::erase_if(letters, [](char c) { return decimal_digits.find(c) != std::string_view::npos; });
  return letters;
}

std::string place_of(const std::string& relative) { return fs::path(relative).parent_path(); }

// The subfolders that could mirror the mask's: its own, and then without a class's folder.
Names places_of(const Input& mask) {
  const std::string place = place_of(mask.relative);
  if (place.empty()) return {place, fs::path(mask.path).parent_path().filename()};
  return {place, place_of(place), std::string(text_after(place, "/"))};
}

std::string real_path(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

struct Candidates {
  void add(const std::string& photo) {
    all.push_back(photo);
    by_place[place_of(photo)].push_back(photo);
  }

  Names all;
  std::map<std::string, Names> by_place;
};

class PhotoIndex {
 public:
  PhotoIndex(const std::string& folder, const std::vector<Input>& masks) : folder_(folder) {
    std::set<std::string> mask_paths;
    for (const Input& mask : masks) mask_paths.insert(real_path(mask.path));
    Names photos;
    PassedOver untold;
    for (const Input& file : list_folder(folder, true, untold)) {
      if (!file.error.empty()) throw FileError(file.path, "cannot list this folder of photos");
      if (!has_media_extension(file.relative)) continue;
      by_stem_[std::string(without_extension(file_name_of(file.relative)))].add(file.relative);
      if (mask_paths.contains(real_path(file.path))) continue;
      photos.push_back(file.relative);
      places_.insert(place_of(file.relative));
    }
    index_prefixes(photos);
  }

  [[nodiscard]] Pairing photo_of(const Input& mask) const {
    for (const std::string& prefix : prefixes_of(mask.relative)) {
      for (const auto* index : {&by_stem_, &by_prefix_}) {
        const auto found = index->find(prefix);
        const Names photos = found == index->end() ? Names() : nearest(found->second, mask);
        if (photos.size() == 1) {
          if (is_of_another_view(mask, photos[0], prefix) || is_in_another_place(mask, photos[0]))
            fail("no photo has its name but {}, which is another mask's", photos[0]);
          return {
              .photo = photos[0], .is_by_prefix = index == &by_prefix_, .shared = prefix.size()};
        }
        if (photos.size() > 1) {
          fail("both {} and {} could be its photo; move or rename one", photos[0], photos[1]);
        }
      }
    }
    fail("no photo in {} has its name", folder_);
  }

 private:
  // In cat_white, "white" is part of the name. A suffix follows a number, or is a common one.
  void index_prefixes(const Names& photos) {
    for (const std::string& photo : photos) {
      for (const std::string& prefix : prefixes_of(photo))
        ++suffix_uses_[std::string(suffix_of(photo, prefix))];
    }
    for (const std::string& photo : photos) {
      for (const std::string& prefix : prefixes_of(photo)) {
        const std::string suffix(suffix_of(photo, prefix));
        const bool follows_number = prefix.find_first_of(decimal_digits) != std::string::npos;
        if (!suffix.empty() && (follows_number || 2 * suffix_uses_[suffix] >= photos.size())) {
          by_prefix_[prefix].add(photo);
        }
      }
    }
  }

  // There, the masks that are not in this run pass for photos.
  [[nodiscard]] bool lies_among_photos(const Input& mask) const {
    return real_path(mask.path).starts_with(real_path(folder_) + '/');
  }

  // A01_s1_mask and A01_s2_dapi share only A01, and what follows that tells two views apart: it
  // differs in a number, or else other photos have the mask's word in its place.
  [[nodiscard]] bool is_of_another_view(const Input& mask, const std::string& photo,
                                        const std::string& prefix) const {
    const std::string_view photo_suffix = suffix_of(photo, prefix);
    const std::string_view photo_word = first_word(photo_suffix);
    const std::string mask_word(first_word(suffix_of(mask.relative, prefix)));
    if (mask_word.empty() || photo_word.empty() || mask_word == photo_word) return false;
    if (without_digits(mask_word) == without_digits(photo_word)) return true;
    return suffix_uses_.contains(mask_word + std::string(photo_suffix.substr(photo_word.size()))) &&
           !lies_among_photos(mask);
  }

  // With the mask b/0 and the photos a/0 and b/1, the photo of b/0 is missing.
  [[nodiscard]] bool is_in_another_place(const Input& mask, const std::string& photo) const {
    const Names places = places_of(mask);
    return std::ranges::count(places, place_of(photo)) == 0 &&
           std::ranges::any_of(places,
                               [&](const std::string& place) {
                                 return !place.empty() && places_.contains(place);
                               }) &&
           !lies_among_photos(mask);
  }

  // Two at most, and never the mask itself.
  [[nodiscard]] Names nearest(const Candidates& candidates, const Input& mask) const {
    const auto first_two = [&](const Names& photos) {
      Names two;
      for (auto photo = photos.begin(); photo != photos.end() && two.size() < 2; ++photo) {
        std::error_code missing;
        if (!fs::equivalent(fs::path(folder_) / *photo, mask.path, missing)) two.push_back(*photo);
      }
      return two;
    };
    for (const std::string& place : places_of(mask)) {
      const auto mirrored = candidates.by_place.find(place);
      if (mirrored == candidates.by_place.end()) continue;
      if (Names photos = first_two(mirrored->second); !photos.empty()) return photos;
    }
    return first_two(candidates.all);
  }

  std::string folder_;
  std::map<std::string, Candidates> by_stem_;
  std::map<std::string, Candidates> by_prefix_;
  std::map<std::string, std::size_t> suffix_uses_;
  std::set<std::string> places_;
};

// With masks a/0 and b/0 and only the photo a/0, the photo of b/0 is missing. So is that of
// cat_black where cat_white has a mask that shares more of its name.
void refuse_borrowed_photos(const std::vector<Input>& masks, std::vector<Pairing>& pairs) {
  const auto is_mirrored = [&](std::size_t i) {
    const std::string place = place_of(pairs[i].photo);
    return !place.empty() && std::ranges::count(places_of(masks[i]), place) > 0;
  };
  std::map<std::string, std::size_t> by_place;
  std::map<std::string, std::size_t> by_name;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].photo.empty()) continue;
    if (is_mirrored(i)) by_place.emplace(pairs[i].photo, i);
    std::size_t& closest = by_name.try_emplace(pairs[i].photo, i).first->second;
    if (pairs[i].shared > pairs[closest].shared) closest = i;
  }
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::string photo = pairs[i].photo;
    const bool by_its_name = !photo.empty() && pairs[i].shared < pairs[by_name.at(photo)].shared;
    if (!by_its_name && (is_mirrored(i) || !by_place.contains(photo))) continue;
    const Input& owner = masks[(by_its_name ? by_name : by_place).at(photo)];
    const FileError error(
        masks[i].path,
        fmt::format("no photo has its name but {}, which is that of {}", photo, owner.path));
    pairs[i] = {.error = error.what(), .shared = pairs[i].shared};
  }
}

}  // namespace

std::vector<Pairing> pair_photos(const std::string& folder, const std::vector<Input>& masks,
                                 bool with_sequences) {
  const PhotoIndex index(folder, masks);
  std::vector<Pairing> pairs(masks.size());
  for (std::size_t i = 0; i < masks.size(); ++i) {
    if (masks[i].kind != InputKind::image && !with_sequences) continue;
    try {
      pairs[i] = naming_errors(masks[i].path, [&] { return index.photo_of(masks[i]); });
    } catch (const FileError& error) {
      pairs[i].error = error.what();
    }
  }
  refuse_borrowed_photos(masks, pairs);
  return pairs;
}

bool share_a_name(const std::string& a, const std::string& b) {
  const Names of_a = prefixes_of(a);
  const Names of_b = prefixes_of(b);
  return std::ranges::find_first_of(of_a, of_b) != of_a.end();
}

}  // namespace kernelscope::io
