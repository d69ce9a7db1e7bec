// Files that other people's tools wrote.
#include <png.h>

#include <algorithm>
#include <filesystem>

#include "app/io/frames/sequence.hpp"
#include "app/io/output/overlay.hpp"
#include "kernelscope/kernelscope.hpp"
#include "tests/app/io/fixtures.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::io::fixtures {
namespace {

std::vector<Input> inputs_in(const std::string& folder) {
  return open_inputs({test::data_file(folder)});
}

std::string boxes_as_csv(const Mask& mask) {
  Boxes boxes(mask.size, 4096, {.version = "reference"});
  boxes(mask.view());
  std::string csv = "id,x0,y0,x1,y1,area\n";
  for (const Box& box : boxes.download()) {
    for (const std::int64_t value : Values{box.id, box.x0, box.y0, box.x1, box.y1, box.area}) {
      csv.append(std::to_string(value)).append(",");
    }
    csv.back() = '\n';
  }
  return csv;
}

// RGB by libpng's own expansion, which the reader does not use.
Values expanded_by_libpng(const std::string& path) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  std::FILE* file = std::fopen(path.c_str(), "rb");
  png_init_io(png, file);
  png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
  const std::size_t bytes = png_get_bit_depth(png, info) / 8;
  Values rgb;
  for (png_uint_32 y = 0; y < png_get_image_height(png, info); ++y) {
    for (std::size_t i = 0; i < png_get_rowbytes(png, info) / bytes; ++i) {
      const png_byte* sample = png_get_rows(png, info)[y] + i * bytes;
      if (i % png_get_channels(png, info) == 3) continue;
      rgb.push_back(bytes == 1 ? sample[0] : 256 * sample[0] + sample[1]);
    }
  }
  png_destroy_read_struct(&png, &info, nullptr);
  EXPECT_EQ(std::fclose(file), 0);
  return rgb;
}

TEST(RealFiles, EveryMaskGivesItsKnownBoxes) {
  SKIP_WITHOUT_DATA();
  int checked = 0;
  for (const Input& input : inputs_in("masks")) {
    const std::string answer = std::filesystem::path(input.path).replace_extension(".boxes.csv");
    if (!std::filesystem::exists(answer)) continue;
    std::string expected = contents(answer);
    std::erase(expected, '\r');
    EXPECT_EQ(boxes_as_csv(read_mask(input.path)), expected) << input.path;
    EXPECT_EQ(guess_content(input.path), Content::mask) << input.path;
    ++checked;
  }
  EXPECT_GE(checked, 9);
}

TEST(RealFiles, AllOfPngSuiteGivesLibpngsPixels) {
  SKIP_WITHOUT_DATA();
  const std::vector<Input> suite = inputs_in("pngsuite");
  EXPECT_EQ(suite.size(), 161U);
  for (const Input& input : suite) {
    const Picture picture = read_picture(input.path);
    const Values samples = values(picture);
    const std::size_t channels = channel_count(picture.channels);
    Values rgb;
    for (std::size_t pixel = 0; pixel < samples.size(); pixel += channels) {
      for (std::size_t color = 0; color < 3; ++color)
        rgb.push_back(samples[pixel + color % channels]);
    }
    EXPECT_EQ(rgb, expanded_by_libpng(input.path)) << input.path;
  }
}

TEST(RealFiles, PhotosOpenUprightAndAreTakenForPictures) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(read_picture(test::data_file("photos/exif_landscape_6.jpg")).size, (Size{1800, 1200}));
  EXPECT_EQ(read_picture(test::data_file("photos/aitzgorri_progressive.jpg")).size,
            (Size{3088, 2056}));
  const std::string nuclei = test::data_file("masks/stardist_nuclei_u16.photo.tif");
  EXPECT_EQ(read_picture(nuclei).sample, Sample::u16);
  EXPECT_EQ(guess_content(nuclei), Content::picture);
  for (const Input& input : inputs_in("photos")) {
    EXPECT_EQ(guess_content(input.path), Content::picture) << input.path;
  }
}

TEST(RealFiles, FramesComeInNaturalOrder) {
  SKIP_WITHOUT_DATA();
  const std::vector<Input> frames = inputs_in("video/frames");
  ASSERT_EQ(frames.size(), 12U);
  for (int i = 0; i < 12; ++i)
    EXPECT_EQ(frames[i].relative, "frame_" + std::to_string(i + 1) + ".jpg");
}

TEST(RealFiles, AVideoIsCountedWithoutDecoding) {
  SKIP_WITHOUT_DATA();
  SKIP_BECAUSE(missing_ffmpeg());
  Sequence video(inputs_in("video/bottle-detection.mp4"), {});
  EXPECT_EQ(video.size(), 1189U);
  EXPECT_NEAR(video.frame_rate().value_or(0), 29.83, 0.01);
  Picture last;
  video.read(1188, last);
  EXPECT_EQ(last.size, (Size{640, 360}));
}

}  // namespace
}  // namespace kernelscope::io::fixtures
