// What a video's container says of its own length and soundness.
#include "app/io/video/container.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>

#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t bytes_at_once = 1U << 20U;

// Of fewer bytes at the file's end.
std::uint64_t big_endian(InputFile& file, std::uint64_t offset, std::size_t bytes) {
  std::uint64_t value = 0;
  for (const unsigned char byte : file.peek(offset, bytes)) value = value << 8U | byte;
  return value;
}

// Past 1 GB an AVI goes on in further chunks.
bool is_avi_cut(InputFile& file) {
  for (std::uint64_t at = 0; at + 8 <= file.size() && file.peek(at, 4) == "RIFF";) {
    const std::uint32_t length = file.little_endian(at + 4, 4);
    if (length == 0xFFFFFFFF) break;  // it was streamed
    at += 8 + std::uint64_t{length};
    if (at > file.size()) return true;
  }
  return false;
}

// Phones append data of their own, so only the boxes that hold frames or list them count.
bool is_mp4_cut(InputFile& file) {
  for (std::uint64_t at = 0; at + 8 <= file.size();) {
    std::uint64_t length = big_endian(file, at, 4);
    if (length == 1) length = big_endian(file, at + 8, 8);
    const std::string_view name = file.peek(at + 4, 4);
    if (length > file.size() - at) return name == "mdat" || name == "moov" || name == "moof";
    if (length < 8) break;
    at += length;
  }
  return false;
}

// Matroska's numbers have as many bytes as their first has leading zeros, and one more.
struct MatroskaElement {
  MatroskaElement(InputFile& file, std::uint64_t at) {
    const auto width_at = [&](std::uint64_t offset) {
      return std::countl_zero(static_cast<std::uint8_t>(big_endian(file, offset, 1) | 1U)) + 1;
    };
    at += width_at(at);  // past its id
    const int bytes = width_at(at);
    const std::uint64_t unknown = (std::uint64_t{1} << (7 * bytes)) - 1;
    const std::uint64_t length = big_endian(file, at, bytes) & unknown;
    body = at + bytes;
    if (length != unknown) end = body + length;
  }

  std::uint64_t body;
  std::optional<std::uint64_t> end;  // a live recording does not know it
};

std::optional<MatroskaElement> matroska_segment(InputFile& file) {
  const std::size_t at = file.peek(0, 256).find("\x18\x53\x80\x67");
  return at == std::string_view::npos ? std::nullopt : std::optional(MatroskaElement(file, at));
}

bool is_matroska_cut(InputFile& file) {
  const std::optional<MatroskaElement> segment = matroska_segment(file);
  return segment && segment->end > file.size();
}

bool matroska_fails_checksum(InputFile& file) {
  constexpr std::string_view checksum_head = "\xBF\x84";
  const std::optional<MatroskaElement> segment = matroska_segment(file);
  if (!segment) return false;
  const std::uint64_t end = std::min(segment->end.value_or(file.size()), file.size());
  for (std::uint64_t at = segment->body; at < end;) {
    const bool is_cluster = file.peek(at, 4) == "\x1F\x43\xB6\x75";
    const MatroskaElement part(file, at);
    if (!part.end || *part.end > end) break;
    at = *part.end;
    if (!is_cluster || part.body + 6 > at || file.peek(part.body, 2) != checksum_head) continue;
    std::uint32_t sum = 0;
    for (std::uint64_t from = part.body + 6; from < at; from += bytes_at_once) {
      const std::string_view bytes =
          file.peek(from, std::min<std::uint64_t>(at - from, bytes_at_once));
      sum = libdeflate_crc32(sum, bytes.data(), bytes.size());
    }
    if (sum != file.little_endian(part.body + 2, 4)) return true;
  }
  return false;
}

// Each tag is followed by its length, with its header of 11 bytes.
bool flv_ends_within_a_tag(InputFile& file) {
  const std::uint64_t last = big_endian(file, file.size() - 4, 4);
  return last + 4 > file.size() || big_endian(file, file.size() - last - 3, 3) + 11 != last;
}

bool is_flv_cut(InputFile& file) {
  const auto stated = [&](std::string_view key) {
    const std::size_t at =
        file.peek(0, std::min<std::size_t>(24 + big_endian(file, 14, 3), bytes_at_once)).find(key);
    return at == std::string_view::npos
               ? 0
               : std::bit_cast<double>(big_endian(file, at + key.size(), 8));
  };
  const double size = stated("\0\10filesize\0"sv);
  if (size > 0) return size > static_cast<double>(file.size());
  return stated("\0\10duration\0"sv) > 0 && flv_ends_within_a_tag(file);
}

bool is_asf_cut(InputFile& file) {
  const std::size_t properties =
      file.peek(0, bytes_at_once).find("\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11");
  if (properties == std::string_view::npos) return false;
  const bool is_broadcast = (big_endian(file, properties + 88, 1) & 1U) != 0;
  return !is_broadcast && __builtin_bswap64(big_endian(file, properties + 40, 8)) > file.size();
}

// The first partition says where the last one is.
bool is_mxf_cut(InputFile& file) {
  const std::uint64_t first = big_endian(file, 16, 1);
  const std::uint64_t value = 17 + (first > 0x80 ? first - 0x80 : 0);
  return big_endian(file, value + 24, 8) >= file.size();
}

bool is_ivf_cut(InputFile& file) {
  std::uint64_t at = 32;
  while (at + 12 <= file.size()) at += 12 + std::uint64_t{file.little_endian(at, 4)};
  return at != file.size();
}

// Frames of one size, each after the same mark.
bool is_y4m_cut(InputFile& file, std::size_t frames) {
  const std::size_t mark = file.peek(0, 512).find("\nFRAME\n");
  if (mark == std::string_view::npos) return false;
  const std::uint64_t bytes = file.size() - (mark + 1);
  return bytes % frames != 0 || file.peek(file.size() - bytes / frames, 5) != "FRAME";
}

}  // namespace

bool is_cut_short(InputFile& video, std::size_t frames) {
  const std::string head(video.peek(0, 4));
  if (is_mp4(video.peek(0, 16))) return is_mp4_cut(video);
  if (head == "RIFF") return is_avi_cut(video);
  if (head == "\x1A\x45\xDF\xA3") return is_matroska_cut(video);
  if (head == "FLV\x01") return is_flv_cut(video);
  if (head == "\x30\x26\xB2\x75") return is_asf_cut(video);
  if (head == "\x06\x0E\x2B\x34") return is_mxf_cut(video);
  if (head == "DKIF") return is_ivf_cut(video);
  return head == "YUV4" && is_y4m_cut(video, frames);
}

bool fails_its_checksums(InputFile& video) {
  return video.peek(0, 4) == "\x1A\x45\xDF\xA3" && matroska_fails_checksum(video);
}

bool is_bare_stream(InputFile& video) {
  constexpr auto marks =
      std::to_array({"RIFF"sv, "\x1A\x45\xDF\xA3"sv, "FLV\x01"sv, "\x30\x26\xB2\x75"sv,
                     "\x06\x0E\x2B\x34"sv, "DKIF"sv, "YUV4"sv});
  return !is_mp4(video.peek(0, 16)) && std::ranges::count(marks, video.peek(0, 4)) == 0;
}

bool has_a_broken_packet(InputFile& video) {
  if (video.peek(0, 4) == "FLV\x01") return flv_ends_within_a_tag(video);
  const std::size_t packet = transport_packet_bytes(video.peek(0, 512));
  return packet != 0 ? video.size() % packet != 0
                     : is_bare_stream(video) && starts_within_a_packet(video);
}

}  // namespace kernelscope::io
