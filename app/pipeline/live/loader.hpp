// Reads or generates the image to work on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/io/patterns.hpp"
#include "app/io/read.hpp"
#include "app/io/sequence.hpp"
#include "app/pipeline/crop.hpp"
#include "app/pipeline/live/layer.hpp"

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
  int opening = 0;         // differs when the same files are opened again
  std::string photo = {};  // of a mask that has an orientation tag, which the photo's may turn

  friend bool operator==(const Origin&, const Origin&) = default;
};

struct Wanted {
  Origin origin = {};
  std::size_t frame = 0;
  std::optional<io::Content> content = {};  // guessed if empty
  bool tiled = false;                       // repeated to large_size, if it is small
  std::optional<pipeline::Area> crop = {};
  bool is_photo = false;  // of a mask, so it always has an intensity

  friend bool operator==(const Wanted&, const Wanted&) = default;
};

struct Image {
  Wanted wanted;     // with its content settled
  Layer pixels;      // on the host
  Layer photo;       // the picture that a generated mask belongs to
  Layer intensity;   // what measure takes in place of the gray, if anything
  Size whole_size;   // before any crop
  Size own_size;     // after that, and before any tiling
  std::string path;  // empty if generated
  std::string name;
  io::InputKind kind = io::InputKind::image;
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
    std::vector<std::string> notices;  // of what the folders hold besides
  };

  static Opened open(const Origin& origin, io::Content content, const std::optional<Opened>& before,
                     const std::stop_token& stop);
  Image read(const Wanted& wanted, const std::stop_token& stop);

  std::optional<Opened> opened_;
};

}  // namespace kernelscope::live
