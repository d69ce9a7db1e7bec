// WebP through libwebp.
#include <webp/decode.h>
#include <webp/demux.h>

#include <cmath>
#include <memory>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

constexpr int lossless_format = 2;

[[noreturn]] void fail_webp() { fail("the WebP is corrupt"); }

void read_first_frame(const WebPData& data, StoredRaster& raster) {
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> animation(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  std::uint8_t* canvas = nullptr;
  int time = 0;
  if (!animation || WebPAnimDecoderGetNext(animation.get(), &canvas, &time) == 0) fail_webp();
  std::memcpy(raster.samples.data(), canvas, raster.samples.size());
  raster.notices.emplace_back(first_frame_notice);
}

int find_orientation(const WebPData& data) {
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  WebPChunkIterator exif = {};
  if (!chunks || WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif) == 0) return 1;
  const std::string_view block = text_of(exif.chunk.bytes, exif.chunk.size);
  WebPDemuxReleaseChunkIterator(&exif);
  return exif_orientation(block);
}

}  // namespace

void decode_webp(InputFile& source, StoredRaster& raster) {
  source.require(8, source.little_endian(4, 4));
  const std::string_view bytes = source.all();
  const WebPData data = {bytes_of(bytes), bytes.size()};
  WebPBitstreamFeatures features = {};
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) fail_webp();

  const bool animated = features.has_animation != 0;
  const bool has_alpha = animated || features.has_alpha != 0;
  const RasterHeader promised = {static_cast<std::uint64_t>(features.width),
                                 static_cast<std::uint64_t>(features.height), has_alpha ? 4 : 3};
  raster.orientation = find_orientation(data);
  // A flat image of any size takes a few bytes, so the file's size says nothing.
  if (raster.header_is_enough) return raster.describe(promised, HUGE_VAL);
  raster.allocate(promised, HUGE_VAL);
  if (features.format != lossless_format) raster.without_ids = "a lossy or animated WebP";
  if (animated) return read_first_frame(data, raster);
  const auto read = has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (read(data.bytes, data.size, raster.samples.data(), raster.samples.size(),
           static_cast<int>(raster.pitch())) == nullptr) {
    fail_webp();
  }
}

}  // namespace kernelscope::io
