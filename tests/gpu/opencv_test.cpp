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

// Returns the level used.
std::uint32_t opencv_cut(const cv::Mat& gray, cv::Mat& mask, double level, bool invert) {
  const int type = (invert ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY) +
                   (level == no_number ? cv::THRESH_OTSU : 0);
  const double used = cv::threshold(gray, mask, std::max(level, 0.0), 255, type);
  mask.convertTo(mask, CV_8U);
  return static_cast<std::uint32_t>(used);
}

// OpenCV has no fast weights and no labels from ids, overflows on an L1 threshold that does not fit
// an int, rounds a few means of large windows the other way, and rounds an offset down when it
// inverts.
bool opencv_has(const Values& values) {
  if (values.operation() == Operation::gray) return values["weights"] == 0;
  if (values.operation() == Operation::canny) return values["l2"] != 0 || values["high"] < 2e9;
  if (values.input() == Kind::ids) return false;
  if (values.operation() != Operation::threshold) return true;
  if (values["level"] == -no_number || values["least_level"] != no_number) return false;
  const bool rounds_down =
      values["invert"] != 0 && values["offset"] != std::floor(values["offset"]);
  return values["adaptive"] <= 129 && !rounds_down;
}

cv::Mat opencv_color(const cv::Mat& picture, bool blue_first, const Values& values) {
  cv::Mat hsv = picture.clone();
  if (picture.channels() == 1) cv::cvtColor(picture, hsv, cv::COLOR_GRAY2RGB);
  cv::cvtColor(hsv, hsv, blue_first ? cv::COLOR_BGR2HSV : cv::COLOR_RGB2HSV);
  const auto with_hues = [&](double low, double high) {
    cv::Mat mask;
    cv::inRange(hsv, cv::Scalar(low, values["saturation_low"], values["value_low"]),
                cv::Scalar(high, values["saturation_high"], values["value_high"]), mask);
    return mask;
  };
  const double low = values["hue_low"];
  const double high = values["hue_high"];
  return low <= high ? with_hues(low, high) : cv::Mat(with_hues(low, 179) | with_hues(0, high));
}

testing::AssertionResult matches_opencv(Operation operation, const Case& ours) {
  const Values values = ours.variant.values_for(operation);
  const bool is_deep = ours.variant.sample == Sample::u16;
  if (!opencv_has(values) || depth_of(ours.variant.sample) == Depth::any)
    return testing::AssertionSuccess();
  const auto whole = [&](std::string_view name) { return static_cast<int>(values[name]); };
  const cv::Mat input =
      mat_of(ours.input, CV_MAKETYPE(is_deep ? CV_16U : CV_8U, ours.variant.input_bytes));
  cv::Mat theirs;
  std::vector<std::uint32_t> figures;
  if (operation == Operation::gray) {
    theirs = opencv_gray(input, ours.variant.blue_first);
  } else if (operation == Operation::color) {
    theirs = opencv_color(input, ours.variant.blue_first, values);
  } else if (operation == Operation::blur) {
    cv::GaussianBlur(input, theirs, {whole("size"), whole("size")}, values["sigma"]);
  } else if (operation == Operation::sobel) {
    theirs = opencv_sobel(input);
  } else if (operation == Operation::canny) {
    cv::Canny(input, theirs, values["low"], values["high"], 3, whole("l2") != 0);
  } else if (operation == Operation::label) {
    cv::Mat mask;
    const std::uint32_t level = opencv_cut(input, mask, values["threshold"], whole("invert") != 0);
    figures = {
        cv::connectedComponents(mask, theirs, whole("connectivity"), CV_32S, cv::CCL_WU) - 1U,
        level};
  } else if (values.reads("level")) {
    figures = {opencv_cut(input, theirs, values["level"], whole("invert") != 0)};
  } else if (is_deep) {
    // Its adaptive threshold takes only 8 bits.
    figures = {0};
    cv::Mat reals;
    cv::Mat means;
    input.convertTo(reals, CV_64F);
    cv::blur(reals, means, {whole("adaptive"), whole("adaptive")}, {-1, -1}, cv::BORDER_REPLICATE);
    means.convertTo(means, CV_32S);
    means.convertTo(means, CV_64F);
    cv::compare(reals, means - values["offset"], theirs,
                whole("invert") != 0 ? cv::CMP_LE : cv::CMP_GT);
  } else {
    figures = {0};
    cv::adaptiveThreshold(input, theirs, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                          whole("invert") != 0 ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY,
                          whole("adaptive"), values["offset"]);
  }

  if (figures != ours.findings.figures) {
    return testing::AssertionFailure()
           << ours.name << ": the figures are " << testing::PrintToString(ours.findings.figures)
           << ", and OpenCV's " << testing::PrintToString(figures);
  }
  std::vector<cv::Point> differing;
  cv::findNonZero(theirs != mat_of(ours.output, theirs.type()), differing);
  if (differing.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << ours.name << ": " << differing.size() << " pixels differ, first " << differing.front();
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
                                         Operation::canny, Operation::threshold, Operation::label,
                                         Operation::color),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST_P(Reference, MatchesOpenCvWithEveryParameter) {
  for (const Case& each : parameter_cases(GetParam())) {
    ASSERT_TRUE(matches_opencv(GetParam(), each));
  }
}

TEST(ColorReference, MatchesOpenCvOnEveryColour) {
  const Pixels all = paint({4096, 4096}, [](int x, int y) { return y * 4096 + x; }, 3);
  const Variant ranges{
      {{"hue_low", 163}, {"hue_high", 77}, {"saturation_low", 41}, {"saturation_high", 203}}, 3};
  EXPECT_TRUE(matches_opencv(Operation::color, {Operation::color, "every colour", all, ranges}));
}

TEST_P(Reference, MatchesOpenCvOnRandomSizes) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const Size size = random_size(seed, seed % 2 == 0 ? 8 : 80);
    for (const Variant& variant : main_variants(GetParam())) {
      ASSERT_TRUE(matches_opencv(GetParam(), typical_case(GetParam(), size, variant, seed)));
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
    Pixels pixels(picture.size, channel_count(picture.channels));
    std::copy_n(picture.pixels.data(), pixels.bytes.size(), pixels.bytes.data());
    const Case gray(Operation::gray, path, pixels, {.input_bytes = pixels.pixel_bytes});
    if (GetParam() == Operation::gray) {
      ASSERT_TRUE(matches_opencv(Operation::gray, gray));
      continue;
    }
    std::vector<Variant> choices = main_variants(GetParam());
    if (picture.size.pixels() > 1'000'000) choices.resize(1);
    for (const Variant& variant : choices) {
      ASSERT_TRUE(matches_opencv(GetParam(), {GetParam(), path, gray.output, variant}));
    }
  }
}

TEST(BlurReference, MatchesOpenCvWithRandomSigmas) {
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    const int size = 1 + 2 * static_cast<int>(seed % 16);
    // People type round numbers, which are the likeliest to put a tap on a rounding edge.
    const std::uint32_t tenths = seed / 16 + 1;
    const double sigma = tenths <= 100 ? tenths / 10.0 : 0.05 + 12 * random_share(0, seed);
    const Case each(Operation::blur, "noise", noise({24, 9}, seed),
                    {{{"size", size}, {"sigma", sigma}}});
    ASSERT_TRUE(matches_opencv(Operation::blur, each));
  }
}

TEST(CannyReference, MatchesOpenCvWithRandomThresholds) {
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    const Variant variant{{{"low", 300 * random_share(0, seed)},
                           {"high", 600 * random_share(1, seed)},
                           {"l2", seed % 2}}};
    const Case each = typical_case(Operation::canny, random_size(seed, 70), variant, seed);
    ASSERT_TRUE(matches_opencv(Operation::canny, each));
  }
}

TEST(LabelReference, BreaksOtsuTiesAsOpenCvDoes) {
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    const Case each(Operation::label, "stripes", tied_levels(seed), {{{"threshold", no_number}}});
    ASSERT_TRUE(matches_opencv(Operation::label, each)) << "seed " << seed;
  }
}

void expect_opencv_boxes(const Case& ours) {
  const Pixels wide = paint(ours.input.size, [&](int x, int y) { return ours.input.at(x, y); }, 4);
  const cv::Mat ids = mat_of(wide, CV_32S);
  const cv::Mat objects = ours.variant.signed_ids ? ids > 0 : ids != 0;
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
    const Variant variant{.input_bytes = 1 << seed % 3};
    expect_opencv_boxes(typical_case(Operation::boxes, random_size(seed, 120), variant, seed));
  }
}

TEST(BoxesReference, MatchesOpenCvOnRealMasks) {
  SKIP_WITHOUT_DATA();
  const std::vector<std::string> paths = files_in("masks");
  ASSERT_FALSE(paths.empty());
  for (const std::string& path : paths) {
    const io::Mask mask = io::read_mask(path);
    const auto id = [&](int x, int y) { return io::id_at(mask.view(), x, y); };
    const Variant variant{.input_bytes = 4, .signed_ids = mask.is_signed};
    expect_opencv_boxes({Operation::boxes, path, paint(mask.size, id, 4), variant});
  }
}

}  // namespace
}  // namespace kernelscope::test
