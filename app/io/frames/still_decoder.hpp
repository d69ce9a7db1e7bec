// Decodes one frame of an image file.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "app/io/frames/inputs.hpp"
#include "app/io/raster.hpp"

namespace kernelscope::io {

// Frames whose pixels are interleaved can only be decoded together, so it keeps the last such
// frames for those that follow. Safe on many threads at once. Throws causes without a name.
class StillDecoder {
 public:
  void decode(const Input& input, int index, StoredRaster& raster);

 private:
  struct Parts;
  using Place = std::tuple<std::string, std::uint64_t, std::uint64_t>;  // file, offset and slice

  void decode_page(const Input& input, const Page& page, StoredRaster& raster);
  std::shared_ptr<Parts> parts_at(const Place& place);

  std::mutex mutex_;
  std::map<Place, std::weak_ptr<Parts>> in_use_;
  std::shared_ptr<Parts> newest_;
};

}  // namespace kernelscope::io
