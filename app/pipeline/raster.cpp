#include "app/pipeline/raster.hpp"

#include <algorithm>
#include <cstring>

namespace kernelscope::pipeline {

const Raster& RasterStore::reshape(const Raster& like) {
  const bool on_device = where_ == detail::Allocation::device;
  Raster shaped = like;
  shaped.memory = on_device ? Memory::device : Memory::host;
  shaped.pitch = on_device ? detail::aligned_pitch(like.row_bytes()) : like.row_bytes();

  // One huge image must not hold its memory for ever, but small change is not worth a call.
  constexpr std::size_t small_bytes = std::size_t{32} << 20;
  const std::size_t bytes = shaped.pitch * shaped.size.height;
  if (bytes > buffer_.size() || buffer_.size() > std::max(small_bytes, 8 * bytes)) {
    raster_ = {};
    buffer_ = {};  // first, so that the two are never held at once
    buffer_ = detail::Buffer(where_, bytes);
  }
  shaped.data = buffer_.data();
  return raster_ = shaped;
}

const Raster& RasterStore::copy_from(const Raster& source, Stream stream) {
  reshape(source);
  if (source.memory == Memory::host && raster_.memory == Memory::host) {
    for (int y = 0; y < source.size.height; ++y) {
      std::memcpy(row(y), source.row(y), source.row_bytes());
    }
  } else {
    detail::copy_rows(source.data, source.pitch, row(0), raster_.pitch, source.row_bytes(),
                      source.size.height, stream);
  }
  return raster_;
}

}  // namespace kernelscope::pipeline
