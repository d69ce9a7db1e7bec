// PBM, PGM and PPM, in ASCII and binary.
#include <algorithm>
#include <limits>
#include <optional>

#include "app/base/fail.hpp"
#include "app/io/codecs/decoders.hpp"

namespace kernelscope::io {
namespace {

bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(int c) { return c >= '0' && c <= '9'; }

// Walks the text of a header or of ASCII pixels.
class Scanner {
 public:
  Scanner(InputFile& source, std::uint64_t offset) : source_(source), offset_(offset) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  // ASCII bitmaps need no space between their digits, so they ask for one at a time.
  std::uint32_t number(bool one_digit = false) {
    for (skip_comment(); is_space(peek()); skip_comment()) advance();
    if (peek() == end) fail_cut_short();
    if (!is_digit(peek())) fail("the PNM is corrupt: byte {} is not part of a number", offset_);
    std::uint64_t value = 0;
    do {
      value = 10 * value + (peek() - '0');
      if (value > std::numeric_limits<std::uint32_t>::max()) {
        fail("the PNM is corrupt: the number at byte {} is past every limit", offset_);
      }
      advance();
    } while (!one_digit && is_digit(peek()));
    return static_cast<std::uint32_t>(value);
  }

  // One white space ends the header. Windows programs write two, which only the size can tell
  // from a first pixel of 10.
  void end_header(std::uint64_t pixel_bytes) {
    skip_comment();
    const int space = peek();
    if (space == end) fail_cut_short();
    if (!is_space(space)) fail("the PNM is corrupt: no white space ends its header");
    advance();
    if (space == '\r' && peek() == '\n' && source_.size() - offset_ > pixel_bytes) advance();
  }

  // Whether another image's header comes next, perhaps after white space. It then stands there.
  bool finds_image() {
    while (is_space(peek())) advance();
    ahead_ = {};
    const std::string_view mark = source_.peek(offset_, 3);
    return mark.size() == 3 && mark[0] == 'P' && mark[1] >= '1' && mark[1] <= '6' &&
           (is_space(mark[2]) || mark[2] == '#');
  }

 private:
  static constexpr int end = -1;

  int peek() {
    if (ahead_.empty()) ahead_ = source_.peek(offset_, 4096);
    return ahead_.empty() ? end : bytes_of(ahead_)[0];
  }

  void advance() {
    ahead_.remove_prefix(1);
    ++offset_;
  }

  void skip_comment() {
    if (peek() != '#') return;
    while (peek() != '\n' && peek() != '\r' && peek() != end) advance();
  }

  InputFile& source_;
  std::uint64_t offset_;
  std::string_view ahead_;
};

void check_sample(std::uint32_t value, std::uint32_t maxval) {
  if (value > maxval) fail("the PNM is corrupt: it holds {} but its maxval is {}", value, maxval);
}

template <class Sample>
void read_ascii(Scanner& scanner, StoredRaster& raster, std::uint32_t maxval, bool bitmap) {
  auto* samples = reinterpret_cast<Sample*>(raster.samples.data());
  std::generate_n(samples, raster.samples.size() / sizeof(Sample), [&] {
    const std::uint32_t value = scanner.number(bitmap);
    check_sample(value, maxval);
    return static_cast<Sample>(value);
  });
}

template <class Sample>
void read_binary(InputFile& source, Scanner& scanner, StoredRaster& raster, std::uint32_t maxval) {
  scanner.end_header(raster.samples.size());
  source.read(scanner.offset(), raster.samples.data(), raster.samples.size());
  swap_byte_order(raster);
  if (maxval == std::numeric_limits<Sample>::max()) return;
  const auto* samples = reinterpret_cast<const Sample*>(raster.samples.data());
  const std::size_t count = raster.samples.size() / sizeof(Sample);
  check_sample(*std::max_element(samples, samples + count), maxval);
}

void read_packed_bits(InputFile& source, Scanner& scanner, StoredRaster& raster) {
  const std::size_t pitch = (raster.pitch() + 7) / 8;
  scanner.end_header(pitch * raster.size.height);
  source.require(scanner.offset(), pitch * raster.size.height);
  for (int y = 0; y < raster.size.height; ++y) {
    unpack_bits(bytes_of(source.peek(scanner.offset() + y * pitch, pitch)), 1, raster.size.width,
                raster.row(y));
  }
}

struct PnmHeader {
  PnmHeader(InputFile& source, std::uint64_t offset)
      : kind(source.peek(offset, 2).at(1)),
        scanner(source, offset + 2),
        width(scanner.number()),
        height(scanner.number()),
        maxval(is_bitmap() ? 1 : scanner.number()) {
    if (maxval == 0 || maxval > 65535) {
      fail("the PNM is corrupt: its maxval is {}, outside 1 to 65535", maxval);
    }
  }

  [[nodiscard]] bool is_bitmap() const { return kind == '1' || kind == '4'; }
  [[nodiscard]] bool is_ascii() const { return kind <= '3'; }
  [[nodiscard]] int channels() const { return kind == '3' || kind == '6' ? 3 : 1; }
  [[nodiscard]] int bytes() const { return maxval > 255 ? 2 : 1; }

  char kind;
  Scanner scanner;
  std::uint64_t width;
  std::uint64_t height;
  std::uint32_t maxval;
};

// Only binary images say where they end.
std::optional<std::uint64_t> next_image(InputFile& source, std::uint64_t offset) try {
  PnmHeader header(source, offset);
  const std::uint64_t pitch = header.is_bitmap()
                                  ? (header.width + 7) / 8
                                  : header.width * header.channels() * header.bytes();
  if (header.is_ascii() || pitch == 0 || header.height > source.size() / pitch) return std::nullopt;
  header.scanner.end_header(pitch * header.height);
  Scanner rest(source, header.scanner.offset() + pitch * header.height);
  return rest.finds_image() ? std::optional(rest.offset()) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // decoding that image reports it
}

}  // namespace

void find_pnm_pages(InputFile& source, StackSearch& search) {
  for (std::optional<std::uint64_t> offset = 0; offset; offset = next_image(source, *offset)) {
    search.stack.pages.push_back({*offset});
  }
}

void decode_pnm(InputFile& source, StoredRaster& raster, const Page& page) {
  source.require(page.offset, 2);
  PnmHeader header(source, page.offset);
  Scanner& scanner = header.scanner;
  const std::uint32_t maxval = header.maxval;
  const bool bitmap = header.is_bitmap();
  const int bytes = header.bytes();
  raster.allocate({header.width, header.height, header.channels(), {bytes}},
                  pixels_held(source, header.kind == '4' ? 1 : 8 * header.channels() * bytes));
  raster.white = static_cast<int>(maxval);
  raster.zero_is_white = bitmap;

  const auto read = [&]<class Sample>(Sample /*type*/) {
    if (header.is_ascii()) return read_ascii<Sample>(scanner, raster, maxval, bitmap);
    if (bitmap) return read_packed_bits(source, scanner, raster);
    return read_binary<Sample>(source, scanner, raster, maxval);
  };
  bytes == 1 ? read(std::uint8_t{}) : read(std::uint16_t{});
  if (header.is_ascii() && scanner.finds_image())
    raster.notices.emplace_back(further_images_notice);
}

}  // namespace kernelscope::io
