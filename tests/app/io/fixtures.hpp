// Small files of every format, built in memory without the encoders under test, and their readers.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/temporary_folder.hpp"
#include "app/io/frames/inputs.hpp"
#include "app/io/read.hpp"

namespace kernelscope::io::fixtures {

using Values = std::vector<std::int64_t>;

class Folder : public TemporaryFolder {
 public:
  // Makes subfolders as needed, and returns the path.
  std::string put(const std::string& name, std::string_view bytes) const;

  // Sorted, hidden ones included.
  [[nodiscard]] std::vector<std::string> names() const;
};

std::string contents(const std::string& path);

// Empty where the program is on PATH; else a reason to skip.
std::string missing_ffmpeg();

// Each value in `width` bytes.
std::string little(const Values& values, int width = 1);
std::string big(const Values& values, int width);

template <class Real>
std::string reals(const std::vector<Real>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Real)};
}

// 1, 2, 3...
Values counting(int count);

std::string exif(int orientation);
std::string png_chunk(const std::string& name, const std::string& body);

// `rows` holds a filter byte before each row.
std::string png(Size size, int bits, int color_type, const std::string& rows,
                const std::string& chunks = "");

// Of one colour. Four channels are CMYK.
std::string jpeg(Size size, const Values& color, const std::vector<std::string>& app1_blocks = {});
std::string webp(Size size, const Values& rgb, bool lossless, const std::string& exif_block = "");
std::string gif(Size size, const Values& indices, bool interlaced, int frames = 1);
std::string tga(Size size, int kind, int bits, int descriptor, const std::string& pixels);
std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool fortran = false, int version = 1);

// `tables` are the palette or the bit fields.
std::string bmp(Size size, int bits, int compression, const std::string& tables,
                const std::string& pixels);

struct TiffPage {
  Size size;
  Values samples;  // interleaved
  int bits = 8;
  int channels = 1;
  int format = 1;
  int photometric = 1;  // a palette's entry i is (i, 0, 255 - i)
  int compression = 1;
  bool tiled = false;
  bool planar = false;
  int orientation = 1;
  bool thumbnail = false;
};

// `mode` is libtiff's: "wb" is big-endian and "w8" BigTIFF.
std::string tiff(const std::vector<TiffPage>& pages, const char* mode = "w");

// With their frames found.
std::vector<Input> open_inputs(const std::vector<std::string>& paths, Content content = {},
                               const ReadOptions& options = {});

// Of several frames, the last.
Picture picture_from(std::string_view bytes, const ReadOptions& options = {});
Mask mask_from(std::string_view bytes, const ReadOptions& options = {});
Values values(const Picture& picture);
Values values(const Mask& mask);

inline Values pixels_of(std::string_view bytes, const ReadOptions& options = {}) {
  return values(picture_from(bytes, options));
}
inline Values ids_of(std::string_view bytes, const ReadOptions& options = {}) {
  return values(mask_from(bytes, options));
}

template <class Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

inline bool says(const std::vector<std::string>& notices, const std::string& part) {
  return notices.size() == 1 && notices[0].find(part) != std::string::npos;
}

}  // namespace kernelscope::io::fixtures

#define EXPECT_REFUSED(call, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, error_of([&] { call; }))
