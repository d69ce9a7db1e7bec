// Builds the files that the tests read.
#include "tests/app/io/fixtures.hpp"

#include <gif_lib.h>
#include <jpeglib.h>
#include <libdeflate.h>
#include <tiffio.h>
#include <webp/encode.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>

#include "app/io/codecs/decoders.hpp"
#include "app/io/interpret.hpp"
#include "app/io/video/ffmpeg.hpp"

namespace kernelscope::io::fixtures {
namespace {

namespace fs = std::filesystem;

template <class Image>
Image image_from(std::string_view bytes, const ReadOptions& options) {
  // A copy of the exact size lets AddressSanitizer see a read past the end.
  const std::vector<char> copy(bytes.begin(), bytes.end());
  Image image;
  StoredRaster raster(image.pixels, options.max_pixels);
  InputFile source(copy.data(), copy.size());
  StackSearch search{content_of<Image>, options};
  find_pages(source, search);
  decode(source, raster, search.stack.pages.empty() ? Page{} : search.stack.pages.back());
  interpret(raster, options, image);
  return image;
}

std::string riff_chunk(const std::string& name, const std::string& body) {
  return name + little({std::ssize(body)}, 4) + body + std::string(body.size() % 2, '\0');
}

std::string pack(const Values& samples, int bits) {
  if (bits % 8 == 0) return little(samples, bits / 8);
  std::string bytes((samples.size() * bits + 7) / 8, '\0');
  for (std::size_t i = 0; i < samples.size() * bits; ++i) {
    bytes[i / 8] |= ((samples[i / bits] >> (bits - 1 - i % bits)) & 1) << (7 - i % 8);
  }
  return bytes;
}

std::string tiff_block(const TiffPage& page, int plane, int left, int top, Size block) {
  std::string bytes;
  for (int y = top; y < top + block.height; ++y) {
    Values row;
    for (int x = left; x < left + block.width; ++x) {
      for (int c = plane; c < (page.planar ? plane + 1 : page.channels); ++c) {
        const bool inside = x < page.size.width && y < page.size.height;
        row.push_back(inside ? page.samples[(y * page.size.width + x) * page.channels + c] : 0);
      }
    }
    if (page.tiled || y < page.size.height) bytes += pack(row, page.bits);
  }
  return bytes;
}

void write_page(TIFF* file, const TiffPage& page) {
  const Size block = page.tiled ? Size{16, 16} : Size{page.size.width, 8};
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, page.size.width);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, page.size.height);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, page.bits);
  TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, page.channels);
  TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, page.format);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, page.photometric);
  TIFFSetField(file, TIFFTAG_COMPRESSION, page.compression);
  TIFFSetField(file, TIFFTAG_ORIENTATION, page.orientation);
  TIFFSetField(file, TIFFTAG_SUBFILETYPE, page.thumbnail ? FILETYPE_REDUCEDIMAGE : 0);
  TIFFSetField(file, TIFFTAG_PLANARCONFIG, page.planar ? 2 : 1);
  TIFFSetField(file, page.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height);
  if (page.tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, block.width);
  if (page.photometric == PHOTOMETRIC_PALETTE) {
    std::vector<std::uint16_t> map(768);
    for (int i = 0; i < 256; ++i) {
      map[i] = 257 * i;
      map[512 + i] = 257 * (255 - i);
    }
    TIFFSetField(file, TIFFTAG_COLORMAP, map.data(), &map[256], &map[512]);
  }
  const auto write = page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
  std::uint32_t index = 0;
  for (int plane = 0; plane < (page.planar ? page.channels : 1); ++plane) {
    for (int top = 0; top < page.size.height; top += block.height) {
      for (int left = 0; left < page.size.width; left += block.width) {
        std::string bytes = tiff_block(page, plane, left, top, block);
        write(file, index++, bytes.data(), std::ssize(bytes));
      }
    }
  }
  TIFFWriteDirectory(file);
}

}  // namespace

std::string Folder::put(const std::string& name, std::string_view bytes) const {
  fs::create_directories(fs::path(*this / name).parent_path());
  std::ofstream(*this / name, std::ios::binary) << bytes;
  return *this / name;
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path())) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string contents(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string missing_ffmpeg() {
  const std::string error = error_of([] { Ffmpeg("/dev/null", {}); });
  return error == "(no error)" ? "" : error;
}

std::string little(const Values& values, int width) {
  std::string bytes;
  for (const std::int64_t value : values) bytes += text_of(&value, width);
  return bytes;
}

std::string big(const Values& values, int width) {
  std::string bytes = little({values.rbegin(), values.rend()}, width);
  std::ranges::reverse(bytes);
  return bytes;
}

Values counting(int count) {
  Values values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

std::string exif(int orientation) {
  return big({0x4D4D, 42, 0, 8, 1, 0x112, 3, 0, 1, orientation, 0, 0, 0}, 2);
}

std::string png_chunk(const std::string& name, const std::string& body) {
  const std::string named = name + body;
  return big({std::ssize(body)}, 4) + named +
         big({libdeflate_crc32(0, named.data(), named.size())}, 4);
}

std::string png(Size size, int bits, int color_type, const std::string& rows,
                const std::string& chunks) {
  const std::string stored = little({0x78, 1, 1}) +
                             little({std::ssize(rows), ~std::ssize(rows)}, 2) + rows +
                             big({libdeflate_adler32(1, rows.data(), rows.size())}, 4);
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR",
                   big({size.width, size.height}, 4) + little({bits, color_type, 0, 0, 0})) +
         chunks + png_chunk("IDAT", stored) + png_chunk("IEND", "");
}

std::string jpeg(Size size, const Values& color, const std::vector<std::string>& app1_blocks) {
  jpeg_error_mgr errors = {};
  jpeg_compress_struct encoder = {};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  jpeg_mem_dest(&encoder, &bytes, &count);
  encoder.image_width = size.width;
  encoder.image_height = size.height;
  encoder.input_components = static_cast<int>(color.size());
  encoder.in_color_space = color.size() == 4 ? JCS_CMYK : JCS_RGB;
  if (color.size() == 1) encoder.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, 100, TRUE);
  jpeg_start_compress(&encoder, TRUE);
  for (const std::string& block : app1_blocks) {
    jpeg_write_marker(&encoder, JPEG_APP0 + 1, bytes_of(block), block.size());
  }
  std::vector<JSAMPLE> row;
  for (int x = 0; x < size.width; ++x) row.insert(row.end(), color.begin(), color.end());
  JSAMPROW rows = row.data();
  for (int y = 0; y < size.height; ++y) jpeg_write_scanlines(&encoder, &rows, 1);
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  std::string file(text_of(bytes, count));
  std::free(bytes);
  return file;
}

std::string webp(Size size, const Values& rgb, bool lossless, const std::string& exif_block) {
  const std::string pixels = little(rgb);
  const auto [width, height] = size;
  std::uint8_t* bytes = nullptr;
  const std::size_t count =
      lossless ? WebPEncodeLosslessRGB(bytes_of(pixels), width, height, 3 * width, &bytes)
               : WebPEncodeRGB(bytes_of(pixels), width, height, 3 * width, 90, &bytes);
  std::string file(text_of(bytes, count));
  WebPFree(bytes);
  if (exif_block.empty()) return file;
  const std::string extended = little({8}, 4) + little({width - 1, height - 1}, 3);
  return riff_chunk("RIFF", "WEBP" + riff_chunk("VP8X", extended) + file.substr(12) +
                                riff_chunk("EXIF", exif_block));
}

std::string gif(Size size, const Values& indices, bool interlaced, int frames) {
  std::string file;
  GifFileType* encoder = EGifOpen(
      &file,
      [](GifFileType* self, const GifByteType* bytes, int count) {
        static_cast<std::string*>(self->UserData)->append(text_of(bytes, count));
        return count;
      },
      nullptr);
  ColorMapObject* colors = GifMakeMapObject(32, nullptr);
  for (GifByteType i = 0; i < 32; ++i) colors->Colors[i] = {i, 0, 200};
  EGifPutScreenDesc(encoder, size.width, size.height, 8, 0, colors);
  std::vector<int> rows(size.height);
  std::iota(rows.begin(), rows.end(), 0);
  if (interlaced) std::ranges::stable_sort(rows, {}, [](int y) { return -std::gcd(y, 8); });
  std::vector<GifByteType> pixels(indices.begin(), indices.end());
  for (int frame = 0; frame < frames; ++frame) {
    EGifPutComment(encoder, "a comment");
    EGifPutImageDesc(encoder, 0, 0, size.width, size.height, interlaced, nullptr);
    for (const int y : rows) EGifPutLine(encoder, &pixels[y * size.width], size.width);
  }
  EGifCloseFile(encoder, nullptr);
  GifFreeMapObject(colors);
  return file;
}

std::string tga(Size size, int kind, int bits, int descriptor, const std::string& pixels) {
  return little({0, kind, 0, 0, 0, 0}, 2) + little({size.width, size.height}, 2) +
         little({bits, descriptor}) + pixels;
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool fortran, int version) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }  \n";
  return "\x93NUMPY" + little({version, 0}) + little({std::ssize(header)}, version == 1 ? 2 : 4) +
         header + data;
}

std::string bmp(Size size, int bits, int compression, const std::string& tables,
                const std::string& pixels) {
  return "BM" + little({0, 0, 54 + std::ssize(tables), 40, size.width, size.height}, 4) +
         little({1, bits}, 2) + little({compression, 0, 0, 0, 0, 0}, 4) + tables + pixels;
}

std::string tiff(const std::vector<TiffPage>& pages, const char* mode) {
  const Folder folder;
  TIFF* file = TIFFOpen((folder / "a.tif").c_str(), mode);
  for (const TiffPage& page : pages) write_page(file, page);
  TIFFClose(file);
  return contents(folder / "a.tif");
}

std::vector<Input> open_inputs(const std::vector<std::string>& paths, Content content,
                               const ReadOptions& options) {
  std::vector<Input> inputs = find_inputs(paths);
  for (Input& input : inputs) find_frames(input, content, options);
  return inputs;
}

Picture picture_from(std::string_view bytes, const ReadOptions& options) {
  return image_from<Picture>(bytes, options);
}

Mask mask_from(std::string_view bytes, const ReadOptions& options) {
  return image_from<Mask>(bytes, options);
}

Values values(const Picture& picture) {
  if (picture.sample == Sample::u8)
    return {picture.pixels.data(), picture.pixels.data() + picture.pixels.size()};
  const auto* const deep = reinterpret_cast<const std::uint16_t*>(picture.pixels.data());
  return {deep, deep + picture.pixels.size() / 2};
}

Values values(const Mask& mask) {
  Values ids;
  for (int y = 0; y < mask.size.height; ++y) {
    for (int x = 0; x < mask.size.width; ++x) ids.push_back(id_at(mask.view(), x, y));
  }
  return ids;
}

}  // namespace kernelscope::io::fixtures
