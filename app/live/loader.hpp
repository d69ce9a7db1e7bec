// Reads or generates the image to work on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/chain/crop.hpp"
#include "app/io/frames/sequence.hpp"
#include "app/io/read.hpp"
#include "app/live/layer.hpp"
#include "app/scenes/patterns.hpp"

namespace kernelscope::live {

// Large enough that kernels, not their launches, are what a ladder compares.
inline constexpr Size large_size{3840, 2160};
constexpr bool is_small(Size size) { return size.pixels() < large_size.pixels(); }

// Files and folders, or else a pattern.
struct Origin {
  std::vector<std::string> paths = {};
  bool recursive = false;
  io::ReadOptions reading = {};
  io::Pattern pattern = io::Pattern::shapes;
  Size size = {1920, 1080};
  std::uint32_t seed = 0;
  int opening = 0;  // differs when the same files are opened again
  // A lone mask's photo. For several masks, their photos' folder or any file in it.
  std::string photo = {};

  friend bool operator==(const Origin&, const Origin&) = default;
};

struct Wanted {
  Origin origin = {};
  std::size_t frame = 0;
  std::optional<io::Content> content = {};  // guessed if empty
  bool tiled = false;                       // repeated to large_size, if it is small
  std::optional<Area> crop = {};
  bool is_photo = false;  // of a mask, so it always has an intensity

  friend bool operator==(const Wanted&, const Wanted&) = default;
};

struct Image {
  Wanted wanted;                            // with its content settled
  Layer pixels;                             // on the host
  Layer photo;                              // of a mask, if it has one of its size
  std::shared_ptr<const Image> photo_file;  // the same, unless it was generated
  std::string photo_problem;                // why it has none, though one was asked for
  Layer intensity;                          // what measure takes in place of the gray, if anything
  Size whole_size;                          // before any crop
  Size own_size;                            // after that, and before any tiling
  std::string path;                         // empty if generated
  std::string name;
  io::InputKind kind = io::InputKind::image;
  std::size_t input = 0;  // among those of the sequence
  int index_in_file = 0;
  io::StackShape stack;
  io::IdCoding::Kind coding = {};
  io::MaskFacts mask = {};
  bool ignores_display = false;  // the file says to show its values in other colours
  std::optional<io::LevelMapping> mapping;
  std::optional<io::Range> extent;               // of a deep picture
  std::shared_ptr<const io::Sequence> sequence;  // whose inputs other threads may read
  std::size_t frames = 1;
  double frame_rate = 10;
  std::vector<std::string> notices;

  [[nodiscard]] Size size() const { return pixels->size; }
  [[nodiscard]] bool is_tiled() const { return size() != own_size; }
  [[nodiscard]] bool is_mask() const { return wanted.content == io::Content::mask; }
};

// Keeps the last sequence that opened, so that its frames are cheap.
class Loader {
 public:
  // Throws an Error that names the file.
  std::shared_ptr<const Image> load(const Wanted& wanted, const std::stop_token& stop = {});

 private:
  struct Opened {
    Origin origin;
    io::Content content;
    std::shared_ptr<io::Sequence> sequence;
    std::vector<std::string> notices;         // of what the folders hold besides
    std::vector<std::string> photo_problems;  // for each input
  };

  static Opened open(const Origin& origin, io::Content content, const std::optional<Opened>& before,
                     const std::stop_token& stop);
  Image read(const Wanted& wanted, const std::stop_token& stop);
  void add_photo(Image& mask, const std::string& path, const std::stop_token& stop);

  std::optional<Opened> opened_;
  std::unique_ptr<Loader> photos_;
};

}  // namespace kernelscope::live
