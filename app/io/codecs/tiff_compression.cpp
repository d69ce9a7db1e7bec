// What is known of TIFF's compressions: their names, how far they expand, and their checksums.
#include "app/io/codecs/tiff_compression.hpp"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <string>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

enum class Verdict : std::uint8_t { sound, damaged, needs_room };

bool is_deflate(int compression) {
  return compression == COMPRESSION_DEFLATE || compression == COMPRESSION_ADOBE_DEFLATE;
}

Verdict expand_deflate(std::string_view stored, Buffer& room) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::size_t made = 0;
  const libdeflate_result result = libdeflate_zlib_decompress(
      inflater.get(), stored.data(), stored.size(), room.data(), room.size(), &made);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return Verdict::needs_room;
  return result == LIBDEFLATE_SUCCESS ? Verdict::sound : Verdict::damaged;
}

Verdict expand_zstd(std::string_view stored, Buffer& room) {
  const std::size_t frame = ZSTD_findFrameCompressedSize(stored.data(), stored.size());
  if (ZSTD_isError(frame) != 0) return Verdict::damaged;
  const auto error =
      ZSTD_getErrorCode(ZSTD_decompress(room.data(), room.size(), stored.data(), frame));
  if (error == ZSTD_error_dstSize_tooSmall) return Verdict::needs_room;
  return error == ZSTD_error_no_error ? Verdict::sound : Verdict::damaged;
}

Verdict expand_xz(std::string_view stored, Buffer& room) {
  std::uint64_t memory_limit = UINT64_MAX;
  std::size_t taken = 0;
  std::size_t made = 0;
  const lzma_ret result =
      lzma_stream_buffer_decode(&memory_limit, 0, nullptr, bytes_of(stored), &taken, stored.size(),
                                room.data(), &made, room.size());
  if (result == LZMA_BUF_ERROR) return Verdict::needs_room;
  return result == LZMA_OK ? Verdict::sound : Verdict::damaged;
}

// Null where the block has no checksum. Zstandard and xz say in their headers whether it has.
auto expander_of(int compression, std::string_view head) -> Verdict (*)(std::string_view, Buffer&) {
  if (is_deflate(compression)) return expand_deflate;
  if (head.size() < 8) return nullptr;
  if (compression == COMPRESSION_ZSTD && (head[4] & 4) != 0) return expand_zstd;
  return compression == COMPRESSION_LZMA && head[7] != LZMA_CHECK_NONE ? expand_xz : nullptr;
}

std::string tiff_compression_name(int compression) {
  switch (compression) {
    case 33003:
    case 33004:
    case 33005:
    case COMPRESSION_JP2000:
      return "JPEG 2000";
    case 22610:
    case 34934:
      return "JPEG XR";
    case 50002:
    case 52546:
      return "JPEG XL";
    case 33007:
    case 34892:
      return "a variant of JPEG";
    case 34933:
      return "PNG";
    case 48124:
      return "Jetraw";
    case 65000:
    case 65001:
    case 65002:
      return "EER";
    case COMPRESSION_T85:
    case COMPRESSION_T43:
      return "JBIG";
    default:
      const TIFFCodec* codec = TIFFFindCODEC(compression);
      return codec != nullptr ? codec->name : fmt::format("an unknown method ({})", compression);
  }
}

}  // namespace

void require_tiff_codec(int compression) {
  if (TIFFIsCODECConfigured(compression) != 0) return;
  fail("a TIFF compressed with {} is not read; save it with Deflate or LZW",
       tiff_compression_name(compression));
}

double best_tiff_ratio(int compression) {
  if (compression == COMPRESSION_NONE) return 1;
  if (compression == COMPRESSION_PACKBITS) return 64;
  if (compression == COMPRESSION_LZW) return best_lzw_ratio;
  return is_deflate(compression) ? best_deflate_ratio : 0x1p16;  // past Zstandard's best
}

void check_tiff_block(const TiffFile& file, InputFile& source, std::uint32_t block,
                      std::string_view decoded) {
  const int compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (!is_deflate(compression) && compression != COMPRESSION_ZSTD &&
      compression != COMPRESSION_LZMA)
    return;
  const std::uint64_t offset = TIFFGetStrileOffset(file.get(), block);
  const std::uint64_t bytes = TIFFGetStrileByteCount(file.get(), block);
  // With no predictor, the pixels are what was summed, and nothing needs expanding again.
  if (is_deflate(compression) && !decoded.empty() && bytes > 4 &&
      __builtin_bswap32(source.little_endian(offset + bytes - 4, 4)) ==
          libdeflate_adler32(1, decoded.data(), decoded.size())) {
    return;
  }
  std::string stored(source.peek(offset, bytes));
  if (file.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB) {
    TIFFReverseBits(reinterpret_cast<std::uint8_t*>(stored.data()), std::ssize(stored));
  }
  const auto expand = expander_of(compression, stored);
  if (expand == nullptr) return;
  Buffer room;
  room.resize(TIFFIsTiled(file.get()) != 0 ? TIFFTileSize64(file.get())
                                           : TIFFStripSize64(file.get()));
  Verdict verdict = expand(stored, room);
  // Some writers fill a strip up to its stated rows, however few the image has.
  while (verdict == Verdict::needs_room && room.size() < std::size_t{1} << 26U) {
    room.resize(4 * room.size() + 1);
    verdict = expand(stored, room);
  }
  if (verdict != Verdict::sound) fail("the TIFF is corrupt: its pixels fail their checksum");
}

}  // namespace kernelscope::io
