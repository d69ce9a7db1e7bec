// Decodes one frame of an image file.
#include "app/io/frames/still_decoder.hpp"

#include <cstring>
#include <optional>
#include <span>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {

struct StillDecoder::Parts {
  std::mutex decoding;
  Buffer samples;
  std::optional<RasterFacts> facts;  // of one part
  std::exception_ptr failure;
};

void StillDecoder::decode(const Input& input, int index, StoredRaster& raster) {
  if (input.stack.pages.empty()) return decode_page(input, {}, raster);
  const std::size_t count = input.stack.pages_per_frame;
  const std::span pages(&input.stack.first_page_of(index), count);
  if (count == 1) {
    decode_page(input, pages.front(), raster);
    raster.is_chosen_channel = input.stack.has_chosen_channel;
    return;
  }

  Buffer samples;
  for (std::size_t channel = 0; channel < count; ++channel) {
    StoredRaster plane(samples, raster.max_pixels);
    decode_page(input, pages[channel], plane);
    if (channel == 0) {
      raster.allocate(
          {static_cast<std::uint64_t>(plane.size.width),
           static_cast<std::uint64_t>(plane.size.height), static_cast<int>(count), plane.type},
          static_cast<double>(plane.size.pixels()));
      raster.white = plane.white;
      raster.orientation = plane.orientation;
      raster.without_ids = plane.without_ids;
    }
    if (plane.size != raster.size || plane.type != raster.type || plane.channels != 1) {
      fail("its planes differ in size or type, so they are no colours; use --planes frames");
    }
    const std::size_t bytes = plane.type.bytes;
    for (std::int64_t i = 0; i < plane.size.pixels(); ++i) {
      std::memcpy(raster.samples.data() + (i * count + channel) * bytes, samples.data() + i * bytes,
                  bytes);
    }
  }
}

void StillDecoder::decode_page(const Input& input, const Page& page, StoredRaster& raster) {
  const auto decode_into = [&](StoredRaster& target, const Page& wanted) {
    InputFile source(input.source());
    io::decode(source, target, wanted);
  };
  if (page.parts == 1) return decode_into(raster, page);

  const std::shared_ptr<Parts> all = parts_at({input.source(), page.offset, page.slice});
  if (const std::scoped_lock lock(all->decoding); !all->facts && !all->failure) {
    try {
      StoredRaster stacked(all->samples, raster.max_pixels);
      Page whole = page;
      whole.channel.reset();
      decode_into(stacked, whole);
      stacked.size.height /= static_cast<int>(page.parts);
      all->facts = static_cast<const RasterFacts&>(stacked);
    } catch (const std::exception&) {
      all->failure = std::current_exception();
    }
  }
  if (all->failure) std::rethrow_exception(all->failure);
  static_cast<RasterFacts&>(raster) = *all->facts;
  const std::size_t bytes = raster.pitch() * raster.size.height;
  raster.samples.resize(bytes);
  std::memcpy(raster.samples.data(), all->samples.data() + page.part * bytes, bytes);
  if (page.channel) keep_channels(raster, *page.channel, 1);
}

std::shared_ptr<StillDecoder::Parts> StillDecoder::parts_at(const Place& place) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
  if (const std::shared_ptr<Parts> known = in_use_[place].lock()) return known;
  in_use_[place] = newest_ = std::make_shared<Parts>();
  return newest_;
}

}  // namespace kernelscope::io
