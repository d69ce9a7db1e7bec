// The image formats: telling them apart, and one decoder each. All throw causes without a name.
#pragma once

#include <cstdint>
#include <string_view>

#include "app/io/frames/stack.hpp"
#include "app/io/input_file.hpp"
#include "app/io/raster.hpp"

namespace kernelscope::io {

enum class Format : std::uint8_t { unknown, png, jpeg, pnm, tiff, npy, bmp, gif, webp, tga, video };

Format detect_format(InputFile& source);

// Or MOV, from its first bytes.
bool is_mp4(std::string_view head);

// Of an MPEG transport stream, from its first 512 bytes; 0 for any other file.
std::size_t transport_packet_bytes(std::string_view head);

// As a transport stream does that was cut out of a longer one by bytes.
bool starts_within_a_packet(InputFile& source);

// Fills in the pages of a format that can hold several. A broken chain of them ends in one that
// fails to decode.
void find_pages(InputFile& source, StackSearch& search);
void find_npy_pages(InputFile& source, StackSearch& search);
void find_pnm_pages(InputFile& source, StackSearch& search);
void find_tiff_pages(InputFile& source, StackSearch& search);

// Any image format. Of an animation, the first frame.
void decode(InputFile& source, StoredRaster& raster, const Page& page = {});

void decode_png(InputFile& source, StoredRaster& raster);
void decode_jpeg(InputFile& source, StoredRaster& raster);
void decode_pnm(InputFile& source, StoredRaster& raster, const Page& page);
void decode_npy(InputFile& source, StoredRaster& raster, const Page& page);
void decode_tiff(InputFile& source, StoredRaster& raster, const Page& page);
void decode_bmp(InputFile& source, StoredRaster& raster);
void decode_gif(InputFile& source, StoredRaster& raster);
void decode_webp(InputFile& source, StoredRaster& raster);
void decode_tga(InputFile& source, StoredRaster& raster);

// From an EXIF block, with or without its "Exif" prefix. 1 if it says nothing.
int exif_orientation(std::string_view block);

// How many pixels of this many bits the file could hold, if it is compressed at most `ratio` times.
inline double pixels_held(const InputFile& source, double bits_per_pixel, double ratio = 1) {
  return static_cast<double>(source.size()) * ratio * 8 / bits_per_pixel;
}

inline constexpr double best_deflate_ratio = 1032;
inline constexpr double best_lzw_ratio = 4096;
inline constexpr const char* first_frame_notice =
    "only the first frame of this animation is read; convert it to a video for all of them";
inline constexpr const char* further_images_notice =
    "further images follow in this file, and only the first is read; save each in its own file";

}  // namespace kernelscope::io
