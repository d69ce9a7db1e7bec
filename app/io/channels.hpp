// One channel of stored pixels, and the alpha that is otherwise ignored.
#pragma once

#include "app/io/raster.hpp"
#include "app/io/read.hpp"

namespace kernelscope::io {

// Fails unless a file of that many channels has this one.
void require_channel(Channel channel, int count);

// Leaves one gray channel and no palette. Red, green and blue of a gray image are its gray.
void take_channel(StoredRaster& raster, Channel channel);

// Takes the channel, unless it is meant for the file's photo. With none, adds a notice if a shape
// would be lost with the alpha.
ChannelFacts choose_channels(StoredRaster& raster, const ReadOptions& options, Content content,
                             const std::string& photo);

// Of three channels or more. It goes by their bits, so that NaN equals itself.
bool is_all_gray(const StoredRaster& raster);

// Each index becomes its entry of the table. The palette is then gone.
template <class Value>
void look_up_indices(StoredRaster& raster, std::vector<Value> table) {
  keep_channels(raster, 0, 1);
  const auto look_up = [&]<class Index>(Index /*type*/) {
    table.resize(std::size_t{1} << (8 * sizeof(Index)));
    convert_rows<Index, Value>(raster, 1, {sizeof(Value)},
                               [&](const Index* in, Value* out, std::size_t width) {
                                 for (std::size_t x = 0; x < width; ++x) out[x] = table[in[x]];
                               });
  };
  raster.type.bytes == 1 ? look_up(std::uint8_t{}) : look_up(std::uint16_t{});
  raster.palette.clear();
  raster.palette_alpha.clear();
  raster.white = 255;
}

// The colour of each entry, as an id.
std::vector<std::uint32_t> palette_ids(const StoredRaster& raster);

}  // namespace kernelscope::io
