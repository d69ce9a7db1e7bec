// Pictures and masks that own their pixels, on the host. Rows are packed, with no padding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "gpu/runtime/samples.hpp"
#include "kernelscope/any_view.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::io {

// Bytes that are never initialised and whose allocation only grows, so that reading frame after
// frame into one image allocates once. Give it a resource of pinned memory to decode into that.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::pmr::memory_resource* memory) : bytes_(nullptr, {memory, 0}) {}

  // Growing loses the contents; shrinking keeps them.
  void resize(std::size_t size);

  [[nodiscard]] std::uint8_t* data() { return bytes_.get(); }
  [[nodiscard]] const std::uint8_t* data() const { return bytes_.get(); }
  [[nodiscard]] std::size_t size() const { return bytes_ ? size_ : 0; }

 private:
  struct Release {
    std::pmr::memory_resource* memory;
    std::size_t capacity;
    void operator()(std::uint8_t* bytes) const;
  };

  std::unique_ptr<std::uint8_t, Release> bytes_{nullptr, {allocator_of(Allocation::host), 0}};
  std::size_t size_ = 0;
};

inline AnyView packed_view(const Buffer& samples, Size size, Channels channels, Sample sample) {
  AnyView view(size, sample);
  view.data = const_cast<std::uint8_t*>(samples.data());
  view.channels = channels;
  view.pitch = view.row_bytes();
  return view;
}

// What became of --channel in a picture or a mask.
struct ChannelFacts {
  int channels = 1;       // of its pixels, with any alpha
  bool is_taken = false;  // it was read for this file, and not left to the file's photo
};

// The stored values that become 0 and 255. `low` is below `high`.
struct Range {
  double low = 0;
  double high = 255;

  friend bool operator==(const Range&, const Range&) = default;
};

// A stored value becomes (value - low) * 255 / span + bias, rounded down and clamped.
struct LevelMapping {
  double low = 0;
  double span = 255;
  double bias = 0.5;

  // One that maps the same values alike.
  [[nodiscard]] Range as_range() const {
    const double start = bias == 0 ? low + (span / 255 - 1) / 2 : low;
    return {start, start + span};
  }
};

// How a picture's pixels came from the values that its file stores.
struct PictureFacts {
  // White is not 255, so other programs' readers change its values too.
  [[nodiscard]] bool is_shown_as_other_bytes() const {
    return stored_sample == Sample::u8 && (white != 255 || is_inverted);
  }

  // Of such a picture, or of one that has a `mapping`. Any inversion comes after it.
  [[nodiscard]] LevelMapping byte_mapping() const {
    return mapping.value_or(LevelMapping{.span = static_cast<double>(white)});
  }

  Sample stored_sample = Sample::u8;
  std::optional<LevelMapping> mapping = {};  // if it was mapped to 8 bits
  std::optional<detail::Scale> scale = {};   // if its 16 bits stand in for another type
  bool is_inverted = false;                  // its pixels count down, as white is zero
  int white = 255;  // the greatest value that samples of at most 8 bits can have
  bool has_nan = false;
  bool ignores_display = false;  // the file says to show its values in other colours
};

// What a chain works on: 8 or 16 unsigned bits a channel. Move-only.
struct Picture {
  Buffer pixels = {};
  Size size = {};
  Channels channels = Channels::gray;     // from a file: gray, rgb or rgba
  std::vector<std::string> notices = {};  // how it was read, without the file's name

  Sample sample = Sample::u8;
  PictureFacts facts = {};
  ChannelFacts choice = {};
  Buffer stored = {};  // the file's values, unless those are the pixels

  // Of 8 bits. Leaves the pixels undefined.
  void reshape(Size new_size, Channels new_channels);

  [[nodiscard]] std::size_t pitch() const { return view().pitch; }
  [[nodiscard]] std::uint8_t* row(int y) { return pixels.data() + y * pitch(); }
  [[nodiscard]] AnyView view() const { return packed_view(pixels, size, channels, sample); }
  // Empty if the pixels are the stored values.
  [[nodiscard]] AnyView stored_view() const {
    return stored.size() > 0 ? packed_view(stored, size, channels, facts.stored_sample) : AnyView();
  }
};

// What the ids of a mask were in its file.
struct IdCoding {
  enum class Kind : std::uint8_t { number, index, color };

  Kind kind = Kind::number;
  std::vector<std::uint32_t> palette = {};  // the colour of each index, as an id
};

constexpr std::uint32_t id_of_color(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return red | green << 8U | blue << 16U;
}

// How many ids above 0 a mask has. A black and white one has none, or only 1, or only the greatest
// value of its type.
enum class IdVariety : std::uint8_t { black_and_white, one, several };

// What reading a mask found out.
struct MaskFacts {
  IdVariety variety = IdVariety::several;
  bool looks_like_picture = false;  // so a command needs --from ids to read it
  bool has_orientation_tag = false;
  bool is_turned = false;  // upright, by that tag
  int white = 255;         // the value that viewers show so, where the file names one
};

// The ids that a file stores, at their own width. Move-only.
struct Mask {
  Buffer pixels = {};
  Size size = {};
  int bytes_per_id = 1;                   // 1, 2 or 4
  bool is_signed = false;                 // negative ids are background
  std::vector<std::string> notices = {};  // how it was read, without the file's name

  IdCoding coding = {};
  MaskFacts facts = {};
  ChannelFacts choice = {};
  bool ignores_display = false;  // the file says to show its values in other colours

  // Leaves the ids undefined.
  void reshape(Size new_size, int new_bytes_per_id, bool new_is_signed = false);

  [[nodiscard]] std::size_t pitch() const {
    return static_cast<std::size_t>(size.width) * bytes_per_id;
  }
  [[nodiscard]] HostIdView view() const;
};

// Negative for a negative id.
std::int64_t id_at(HostIdView ids, int x, int y);

}  // namespace kernelscope::io
