// What reading frames in order and at random share.
#pragma once

#include <mutex>
#include <vector>

#include "app/io/inputs.hpp"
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
  static void decode_still(const Input& input, int index, StoredRaster& raster);

  void interpret(StoredRaster& raster, Picture& picture);
  void interpret(StoredRaster& raster, Mask& mask) const { io::interpret(raster, options_, mask); }

 private:
  [[nodiscard]] Extent measure_all() const;
  [[nodiscard]] Extent measure(const Input& input, int index, Buffer& pixels) const;

  std::vector<Input> inputs_;
  ReadOptions options_;
  std::once_flag measured_;
  Extent extent_;
};

// The name for errors: the path, and the page of a multi-page file.
std::string frame_name(const Input& input, int index);

}  // namespace kernelscope::io
