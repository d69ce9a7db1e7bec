// TIFF through libtiff: strips or tiles, interleaved or planar, at the samples' own depth.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"
#include "app/io/codecs/tiff_compression.hpp"
#include "app/io/codecs/tiff_file.hpp"

namespace kernelscope::io {
namespace {

// The tags of the current page.
struct Tags {
  explicit Tags(const TiffFile& file)
      : width(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
        height(file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
        bits(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
        channels(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
        compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION)),
        photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        planar(channels > 1 &&
               file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        tiled(TIFFIsTiled(file.get()) != 0),
        block_width(tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width),
        block_height(tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                           : std::min<std::size_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                                   height)) {}

  [[nodiscard]] std::size_t block_channels() const { return planar ? 1 : channels; }

  std::size_t width;
  std::size_t height;
  int bits;
  int channels;
  int compression;
  int photometric;
  bool planar;
  bool tiled;
  std::size_t block_width;  // of a strip or a tile
  std::size_t block_height;
};

SampleType sample_type(const TiffFile& file, int bits) {
  const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const bool whole_bytes = bits == 8 || bits == 16 || bits == 32 || bits == 64;
  if (format == SAMPLEFORMAT_INT && whole_bytes) return {bits / 8, Number::signed_integer};
  if (format == SAMPLEFORMAT_IEEEFP && whole_bytes && bits > 8) return {bits / 8, Number::real};
  if ((format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) &&
      (whole_bytes || (bits > 0 && bits < 16))) {
    return {(bits + 7) / 8};
  }
  fail(
      "a TIFF of {}-bit samples in format {} is not read; save integers or floats of 8, 16, 32 "
      "or 64 bits",
      bits, format);
}

void read_palette(const TiffFile& file, int bits, StoredRaster& raster) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  file.check(bits <= 16 && TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
  std::vector<std::uint16_t> levels;
  for (int i = 0; i < 1 << bits; ++i) levels.insert(levels.end(), {red[i], green[i], blue[i]});
  const int shift = std::ranges::max(levels) > 255 ? 8 : 0;  // some writers store 8 bits
  for (const std::uint16_t level : levels) raster.palette.push_back(level >> shift);
}

// Copies one row of a block to its place among the raster's interleaved channels.
void place_row(const Tags& page, const std::uint8_t* in, std::size_t pixels,
               const StoredRaster& raster, std::uint8_t* out) {
  const std::size_t count = pixels * page.block_channels();
  const std::size_t bytes = raster.type.bytes;
  std::vector<std::uint8_t> unpacked;
  if (page.bits % 8 != 0) {
    unpacked.resize(count * bytes);
    unpack_bits(in, page.bits, count, unpacked.data());
    in = unpacked.data();
  }
  if (!page.planar) {
    std::memcpy(out, in, count * bytes);
    return;
  }
  for (std::size_t x = 0; x < pixels; ++x) {
    std::memcpy(out + x * raster.pixel_bytes(), in + x * bytes, bytes);
  }
}

std::uint32_t count_blocks(const TiffFile& file) {
  return TIFFIsTiled(file.get()) != 0 ? TIFFNumberOfTiles(file.get())
                                      : TIFFNumberOfStrips(file.get());
}

// A sparse file leaves out the strips or tiles that hold only zeros.
bool is_left_out(const TiffFile& file, std::uint32_t block) {
  return TIFFGetStrileByteCount(file.get(), block) == 0;
}

void read_block(TiffFile& file, InputFile& source, std::uint32_t block, std::uint8_t* target,
                std::size_t bytes) {
  if (is_left_out(file, block)) {
    std::memset(target, 0, bytes);
    return;
  }
  const auto read = TIFFIsTiled(file.get()) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  const auto wanted = static_cast<tmsize_t>(bytes);
  file.decode([&] { return read(file.get(), block, target, wanted) == wanted; });
  check_tiff_block(file, source, block, text_of(target, bytes));
}

// The raster's channels are the stored ones from `first_plane` on.
void read_blocks(TiffFile& file, InputFile& source, const Tags& page, int first_plane,
                 StoredRaster& raster) {
  const std::size_t pitch = (page.block_width * page.block_channels() * page.bits + 7) / 8;
  const bool in_place = !page.tiled && !page.planar && page.bits % 8 == 0;
  Buffer block;
  if (!in_place) block.resize(pitch * page.block_height);

  for (std::size_t plane = 0; plane < raster.channels / page.block_channels(); ++plane) {
    const auto stored_plane = static_cast<std::uint16_t>(first_plane + plane);
    for (std::size_t top = 0; top < page.height; top += page.block_height) {
      const std::size_t rows = std::min(page.block_height, page.height - top);
      for (std::size_t left = 0; left < page.width; left += page.block_width) {
        std::uint8_t* target = in_place ? raster.row(top) : block.data();
        read_block(file, source,
                   page.tiled ? TIFFComputeTile(file.get(), left, top, 0, stored_plane)
                              : TIFFComputeStrip(file.get(), top, stored_plane),
                   target, pitch * (page.tiled ? page.block_height : rows));
        for (std::size_t y = 0; y < rows && !in_place; ++y) {
          place_row(page, target + y * pitch, std::min(page.block_width, page.width - left), raster,
                    raster.row(top + y) + left * raster.pixel_bytes() + plane * raster.type.bytes);
        }
      }
    }
  }
}

// CMYK, Lab and YCbCr, which libtiff turns into RGBA.
void read_converted(TiffFile& file, InputFile& source, const Tags& page, StoredRaster& raster) {
  raster.without_ids = "a TIFF that is not gray, palette or RGB";
  auto* pixels = reinterpret_cast<std::uint32_t*>(raster.samples.data());
  // Asking for the stored orientation leaves the rows as they are.
  file.decode([&] {
    return TIFFReadRGBAImageOriented(file.get(), page.width, page.height, pixels,
                                     raster.orientation, 1) != 0;
  });
  for (std::uint32_t i = 0; i < count_blocks(file); ++i) check_tiff_block(file, source, i);
}

// Whether any block is left out.
bool check_blocks(const TiffFile& file, const InputFile& source, const Tags& page) {
  bool is_sparse = false;
  for (std::uint32_t i = 0, blocks = count_blocks(file); i < blocks; ++i) {
    const std::uint64_t offset = TIFFGetStrileOffset(file.get(), i);
    if (is_left_out(file, i)) {
      is_sparse = true;
      if (offset == 0 && !file.lacks_blocks()) continue;
      fail("the TIFF is corrupt: its header promises pixels that it does not hold");
    }
    // Writers of uncompressed files often overstate the last strip.
    source.require(
        offset, page.compression == COMPRESSION_NONE ? 1 : TIFFGetStrileByteCount(file.get(), i));
  }
  return is_sparse;
}

void allocate(const InputFile& source, const Tags& page, bool is_sparse,
              const RasterHeader& promised, StoredRaster& raster) {
  const int stored_channels = page.photometric == PHOTOMETRIC_YCBCR ? 1 : page.channels;
  const double held = is_sparse ? static_cast<double>(raster.max_pixels)
                                : pixels_held(source, page.bits * stored_channels,
                                              best_tiff_ratio(page.compression));
  raster.allocate(promised, held);
  const double block_pixels = static_cast<double>(page.block_width * page.block_height);
  if (block_pixels == 0 || block_pixels > held) fail("the TIFF is corrupt: impossible tile size");
}

// Only a TIFF whose channels lie in planes of their own is asked for one of them.
void read_stored(TiffFile& file, InputFile& source, const Tags& page, bool is_sparse,
                 std::optional<int> plane, StoredRaster& raster) {
  allocate(source, page, is_sparse,
           {page.width, page.height, plane ? 1 : page.channels, sample_type(file, page.bits)},
           raster);
  if (page.photometric == PHOTOMETRIC_PALETTE) read_palette(file, page.bits, raster);
  if (page.bits < 8) raster.white = (1 << page.bits) - 1;
  raster.zero_is_white = page.photometric == PHOTOMETRIC_MINISWHITE;
  read_blocks(file, source, page, plane.value_or(0), raster);
  widen_half_floats(raster);
}

std::optional<double> no_data_value(const TiffFile& file) {
  const TIFFField* field = TIFFFindField(file.get(), TIFFTAG_GDAL_NODATA, TIFF_ASCII);
  const char* text = nullptr;
  std::uint32_t count = 0;
  if (field == nullptr) return std::nullopt;
  const int found = TIFFFieldPassCount(field) != 0
                        ? TIFFGetField(file.get(), TIFFTAG_GDAL_NODATA, &count, &text)
                        : TIFFGetField(file.get(), TIFFTAG_GDAL_NODATA, &text);
  return found == 0 || text == nullptr ? std::nullopt : std::optional(std::strtod(text, nullptr));
}

}  // namespace

void decode_tiff(InputFile& source, StoredRaster& raster, const Page& page) {
  TiffFile file(source, page.offset);
  const Tags tags(file);
  raster.orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
  if (raster.header_is_enough) return raster.describe({tags.width, tags.height}, HUGE_VAL);
  raster.check_size(tags.width, tags.height);
  require_tiff_codec(tags.compression);
  raster.no_data = no_data_value(file);
  if (file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    raster.notices.emplace_back(
        "only the first slice of this volume is read; save it with a page for each slice");
  }
  const bool is_sparse = check_blocks(file, source, tags);
  file.shift(page.slice * file.pixel_bytes());

  // libtiff converts no sparse file, but its JPEG codec can.
  const bool codec_converts =
      is_sparse && tags.compression == COMPRESSION_JPEG && !tags.planar &&
      tags.photometric == PHOTOMETRIC_YCBCR &&
      TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0;
  if (tags.photometric > PHOTOMETRIC_PALETTE && !codec_converts) {
    allocate(source, tags, is_sparse, {tags.width, tags.height, 4}, raster);
    read_converted(file, source, tags, raster);
  } else {
    read_stored(file, source, tags, is_sparse, page.channel, raster);
  }
  if (page.is_offset && raster.type == SampleType{2} && raster.palette.empty()) {
    for (std::size_t high = 1; high < raster.samples.size(); high += 2)
      raster.samples.data()[high] ^= 0x80;
    raster.type.number = Number::signed_integer;
  }
  if (page.parts > 1) stack_channels(raster);
  raster.colors_are_for_display = page.colors_are_for_display;
  if (tags.compression == COMPRESSION_JPEG || tags.compression == COMPRESSION_OJPEG)
    raster.without_ids = "a TIFF with JPEG compression";
}

}  // namespace kernelscope::io
