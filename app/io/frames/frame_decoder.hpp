// What reading frames in order and at random share.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "app/io/frames/inputs.hpp"
#include "app/io/frames/still_decoder.hpp"
#include "app/io/interpret.hpp"

namespace kernelscope::io {

// Safe on many threads at once. Throws causes without a name.
class FrameDecoder {
 public:
  FrameDecoder(std::vector<Input> inputs, const ReadOptions& options)
      : inputs_(std::move(inputs)), options_(options) {}

  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  [[nodiscard]] StoredRaster raster_in(Buffer& pixels) const {
    return {pixels, options_.max_pixels};
  }

  // A file or a page, but not a video's frame.
  void decode_still(const Input& input, int index, StoredRaster& raster) const {
    stills_.decode(input, index, raster);
  }

  void interpret(const Input& input, StoredRaster& raster, Picture& picture);
  void interpret(const Input& input, StoredRaster& raster, Mask& mask);

 private:
  // Gets each frame with its input's place, on many threads, and says whether to go on with a
  // video.
  using Look = std::function<bool(std::size_t input, StoredRaster& raster)>;

  [[nodiscard]] bool is_alone() const;
  [[nodiscard]] std::optional<Spread> spread_of_file(const Input& input) const;
  [[nodiscard]] std::string find_colored_input() const;
  void survey(std::span<const Input> inputs, Content content, const Look& look,
              const std::function<bool()>& has_seen_enough) const;

  std::vector<Input> inputs_;
  ReadOptions options_;
  mutable StillDecoder stills_;
  std::mutex spreading_;
  std::map<const Input*, std::optional<Spread>> spreads_;  // of the files that have several frames
  std::once_flag searched_;
  std::string colored_input_;
};

// The name for errors: the path, and the page of a multi-page file.
std::string frame_name(const Input& input, int index);

}  // namespace kernelscope::io
