// The references give OpenCV's answers, with no differing pixel.
#include <filesystem>
#include <opencv2/imgproc.hpp>

#include "app/io/read.hpp"
#include "tests/gpu/cases.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::test {
namespace {

cv::Mat mat_of(const Pixels& pixels, int type) {
  return {pixels.size.height, pixels.size.width, type,
          const_cast<std::uint8_t*>(pixels.bytes.data())};
}

cv::Mat opencv_gray(const cv::Mat& picture, bool blue_first) {
  if (picture.channels() == 1) return picture;
  cv::Mat gray;
  cv::cvtColor(picture, gray, blue_first ? cv::COLOR_BGR2GRAY : cv::COLOR_RGB2GRAY);
  return gray;
}

cv::Mat opencv_sobel(const cv::Mat& gray) {
  cv::Mat dx;
  cv::Mat dy;
  cv::Sobel(gray, dx, CV_32F, 1, 0);
  cv::Sobel(gray, dy, CV_32F, 0, 1);
  cv::magnitude(dx, dy, dx);
  cv::convertScaleAbs(dx, dy);
  return dy;
}

cv::Mat opencv_label(const cv::Mat& gray, const LabelParams& params, LabelSummary& summary) {
  const int type = (params.invert ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY) +
                   (params.otsu ? cv::THRESH_OTSU : 0);
  cv::Mat binary;
  cv::Mat labels;
  summary.threshold = static_cast<int>(cv::threshold(gray, binary, params.threshold, 255, type));
  summary.count =
      cv::connectedComponents(binary, labels, params.connectivity, CV_32S, cv::CCL_WU) - 1;
  return labels;
}

testing::AssertionResult matches_opencv(Operation operation, const Case& ours) {
  const Settings& settings = ours.settings;
  const cv::Mat input = mat_of(ours.input, CV_8UC(settings.input_bytes));
  cv::Mat theirs;
  LabelSummary summary;
  if (operation == Operation::gray) {
    theirs = opencv_gray(input, settings.blue_first);
  } else if (operation == Operation::blur) {
    cv::GaussianBlur(input, theirs, {settings.blur.size, settings.blur.size}, settings.blur.sigma);
  } else if (operation == Operation::sobel) {
    theirs = opencv_sobel(input);
  } else if (operation == Operation::canny) {
    cv::Canny(input, theirs, settings.canny.low, settings.canny.high, 3, settings.canny.l2);
  } else {
    theirs = opencv_label(input, settings.label, summary);
  }

  if (summary != ours.findings.summary) {
    return testing::AssertionFailure()
           << ours.name << ": " << ours.findings.summary.count << " labels at threshold "
           << ours.findings.summary.threshold << "; OpenCV has " << summary.count << " at "
           << summary.threshold;
  }
  std::vector<cv::Point> differing;
  cv::findNonZero(theirs != mat_of(ours.output, theirs.type()), differing);
  if (differing.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << ours.name << ": " << differing.size() << " pixels differ, first " << differing.front();
}

// OpenCV has no fast weights, and overflows on an L1 threshold that does not fit an int.
bool opencv_has(const Settings& settings) {
  return settings.gray.weights == GrayWeights::opencv &&
         (settings.canny.l2 || settings.canny.high < 2e9);
}

Size random_size(std::uint32_t seed, std::uint32_t most) {
  return {static_cast<int>(1 + scramble(0, 0, seed) % most),
          static_cast<int>(1 + scramble(1, 0, seed) % most)};
}

// From 0 to 1.
double random_share(std::uint32_t which, std::uint32_t seed) {
  return scramble(which, 1, seed) / 4294967296.0;
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(data_file(folder))) {
    const std::string extension = entry.path().extension();
    if (extension == ".png" || extension == ".jpg" || extension == ".tif" || extension == ".npy") {
      paths.push_back(entry.path());
    }
  }
  return paths;
}

class Reference : public testing::TestWithParam<Operation> {};

INSTANTIATE_TEST_SUITE_P(, Reference,
                         testing::Values(Operation::gray, Operation::blur, Operation::sobel,
                                         Operation::canny, Operation::label),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST_P(Reference, MatchesOpenCvWithEveryParameter) {
  for (const Case& each : parameter_cases(GetParam())) {
    if (!opencv_has(each.settings)) continue;
    ASSERT_TRUE(matches_opencv(GetParam(), each));
  }
}

TEST_P(Reference, MatchesOpenCvOnRandomSizes) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const Size size = random_size(seed, seed % 2 == 0 ? 8 : 80);
    for (const Settings& settings : main_settings(GetParam())) {
      ASSERT_TRUE(matches_opencv(GetParam(), typical_case(GetParam(), size, settings, seed)));
    }
  }
}

TEST_P(Reference, MatchesOpenCvOnHardContent) {
  for (const Case& each : hard_cases(find_version(GetParam(), "reference"))) {
    ASSERT_TRUE(matches_opencv(GetParam(), each));
  }
}

TEST_P(Reference, MatchesOpenCvOnRealPhotos) {
  SKIP_WITHOUT_DATA();
  const std::vector<std::string> paths = files_in("photos");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    const io::Picture picture = io::read_picture(path);
    Pixels pixels(picture.size, bytes_per_pixel(picture.channels));
    std::copy_n(picture.pixels.data(), pixels.bytes.size(), pixels.bytes.data());
    const Case gray(Operation::gray, path, pixels, {.input_bytes = pixels.pixel_bytes});
    if (GetParam() == Operation::gray) {
      ASSERT_TRUE(matches_opencv(Operation::gray, gray));
      continue;
    }
    std::vector<Settings> choices = main_settings(GetParam());
    if (picture.size.pixels() > 1'000'000) choices.resize(1);
    for (const Settings& settings : choices) {
      ASSERT_TRUE(matches_opencv(GetParam(), {GetParam(), path, gray.output, settings}));
    }
  }
}

TEST(BlurReference, MatchesOpenCvWithRandomSigmas) {
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    const int size = 1 + 2 * static_cast<int>(seed % 16);
    // People type round numbers, which are the likeliest to put a tap on a rounding edge.
    const std::uint32_t tenths = seed / 16 + 1;
    const double sigma = tenths <= 100 ? tenths / 10.0 : 0.05 + 12 * random_share(0, seed);
    const Case each(Operation::blur, "noise", noise({24, 9}, seed), {.blur = {size, sigma}});
    ASSERT_TRUE(matches_opencv(Operation::blur, each));
  }
}

TEST(CannyReference, MatchesOpenCvWithRandomThresholds) {
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    const CannyParams params{300 * random_share(0, seed), 600 * random_share(1, seed),
                             seed % 2 == 0};
    const Case each =
        typical_case(Operation::canny, random_size(seed, 70), {.canny = params}, seed);
    ASSERT_TRUE(matches_opencv(Operation::canny, each));
  }
}

TEST(LabelReference, BreaksOtsuTiesAsOpenCvDoes) {
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    const Case each(Operation::label, "stripes", tied_levels(seed), {.label = {.otsu = true}});
    ASSERT_TRUE(matches_opencv(Operation::label, each)) << "seed " << seed;
  }
}

void expect_opencv_boxes(const Case& ours) {
  const Pixels wide = paint(ours.input.size, [&](int x, int y) { return ours.input.at(x, y); }, 4);
  const cv::Mat ids = mat_of(wide, CV_32S);
  const cv::Mat objects = ours.settings.signed_ids ? ids > 0 : ids != 0;
  std::int64_t unboxed = cv::countNonZero(objects);
  for (const Box& box : ours.findings.boxes) {
    const cv::Mat object = ids == static_cast<int>(box.id);
    ASSERT_EQ(cv::Rect(box.x0, box.y0, box.width(), box.height()), cv::boundingRect(object))
        << ours.name << ", id " << box.id;
    ASSERT_EQ(box.area, cv::countNonZero(object)) << ours.name << ", id " << box.id;
    unboxed -= box.area;
  }
  EXPECT_EQ(unboxed, 0) << ours.name;
}

TEST(BoxesReference, MatchesOpenCvOnRandomMasks) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const Settings settings{.input_bytes = 1 << seed % 3};
    expect_opencv_boxes(typical_case(Operation::boxes, random_size(seed, 120), settings, seed));
  }
}

TEST(BoxesReference, MatchesOpenCvOnRealMasks) {
  SKIP_WITHOUT_DATA();
  const std::vector<std::string> paths = files_in("masks");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    const io::Mask mask = io::read_mask(path);
    const auto id = [&](int x, int y) { return io::id_at(mask.view(), x, y); };
    const Settings settings{.input_bytes = 4, .signed_ids = mask.is_signed};
    expect_opencv_boxes({Operation::boxes, path, paint(mask.size, id, 4), settings});
  }
}

}  // namespace
}  // namespace kernelscope::test
