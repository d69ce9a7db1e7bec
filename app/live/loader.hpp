// Reads or generates the image to work on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "app/chain/input.hpp"
#include "app/io/frames/sequence.hpp"
#include "app/io/spread.hpp"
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
  scenes::Pattern pattern = scenes::Pattern::shapes;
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
  Layer intensity;                          // its photo's values in gray, which measure takes
  Layer stored;                             // a picture's own values, unless its pixels are those
  Layer stored_gray;                        // the same in gray; a photo always has them
  std::vector<Layer> channels;  // of the picture or the photo, where its file names several
  Size whole_size;              // before any crop
  Size own_size;                // after that, and before any tiling
  std::string path;             // empty if generated
  std::string name;
  io::InputKind kind = io::InputKind::image;
  std::size_t input = 0;  // among those of the sequence
  int index_in_file = 0;
  io::StackShape stack;
  io::IdCoding::Kind coding = {};
  io::MaskFacts mask = {};
  bool ignores_display = false;  // the file says to show its values in other colours
  io::PictureFacts picture;
  io::ChannelFacts choice;
  std::optional<io::Spread> spread;  // of a deep picture, in its stored values
  io::Page page;                     // that it was read from, in a file that has any
  std::optional<io::Position> position;
  std::optional<io::PixelSize> pixel_size;       // its file's or its photo's
  std::shared_ptr<const io::Sequence> sequence;  // whose inputs other threads may read
  std::size_t frames = 1;
  double frame_rate = 10;
  std::vector<std::string> notices;

  [[nodiscard]] Size size() const { return pixels->size; }
  [[nodiscard]] bool is_tiled() const { return size() != own_size; }
  [[nodiscard]] bool is_mask() const { return wanted.content == io::Content::mask; }
  // Whether the steps work on more than 8 bits.
  [[nodiscard]] bool is_deep() const { return !is_mask() && pixels->sample == Sample::u16; }
  // Itself, or a mask's photo if it has one.
  [[nodiscard]] const Image& backdrop() const { return photo_file ? *photo_file : *this; }
  // With a copy of its pixels, in either memory.
  [[nodiscard]] ChainInput input_with(const AnyView& copy) const {
    return {copy,       intensity ? *intensity : AnyView(), stored_gray ? *stored_gray : AnyView(),
            picture,    stored ? *stored : AnyView(),       whole_size,
            wanted.crop};
  }

  // The pixels that the screen shows as black and as white. `chosen` is in stored values.
  [[nodiscard]] io::Range contrast(const std::optional<io::Range>& chosen) const;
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
  void add_photo(Image& mask, const std::stop_token& stop);

  std::optional<Opened> opened_;
  std::unique_ptr<Loader> photos_;
};

}  // namespace kernelscope::live
