// Which stages settings ask for, and settings as text.
#include <gtest/gtest.h>

#include "app/pipeline/recipe.hpp"

namespace kernelscope::pipeline {
namespace {

using enum Operation;
using Stages = std::vector<Operation>;

TEST(Settings, OnlyBlurAndEdgesBlurByDefault) {
  EXPECT_EQ(stages_of(default_settings(gray)), Stages{gray});
  EXPECT_EQ(stages_of(default_settings(blur)), (Stages{gray, blur}));
  EXPECT_EQ(stages_of(default_settings(sobel)), (Stages{gray, sobel}));
  EXPECT_EQ(stages_of(default_settings(canny)), (Stages{gray, blur, canny}));
  EXPECT_EQ(stages_of(default_settings(label)), (Stages{gray, label}));
  EXPECT_EQ(stages_of(default_settings(boxes)), Stages{boxes});
  EXPECT_EQ(stages_of(default_settings(boxes, Source::edges)),
            (Stages{gray, blur, canny, label, boxes}));
}

TEST(Settings, ParametersOfAnotherSourceAreIgnored) {
  Settings settings = default_settings(boxes, Source::edges);
  settings.label = {.threshold = 255, .otsu = true, .connectivity = 4};
  settings.boxes.background = 3;
  EXPECT_EQ(label_params(settings), LabelParams{.connectivity = 4});
  EXPECT_EQ(boxes_params(settings), BoxesParams{});
}

TEST(Recipe, ACommandLineHasOnlyWhatDiffersFromTheDefaults) {
  EXPECT_EQ(as_command_line(default_settings(canny), "a.jpg"),
            "kernelscope canny a.jpg -o canny.png");
  Settings settings = default_settings(boxes, Source::edges);
  settings.blur.size = 0;
  settings.canny = {.low = 20.5, .l2 = true};
  settings.version = "naive";
  settings.block = {16, 4};
  EXPECT_EQ(
      as_command_line(settings, "a.jpg"),
      "kernelscope boxes a.jpg --from edges --blur 0 --low 20.5 --l2 --kernel naive --block 16x4");
}

TEST(Recipe, AFilesNameStaysOneWordAndIsNoOption) {
  EXPECT_EQ(as_command_line(default_settings(boxes), "it's $HOME.png"),
            R"(kernelscope boxes 'it'\''s $HOME.png')");
  EXPECT_EQ(as_command_line(default_settings(boxes), "-o.png"), "kernelscope boxes ./-o.png");
}

TEST(Recipe, TheOpenCvCallHasEveryStage) {
  EXPECT_EQ(as_opencv_call(default_settings(canny)),
            "gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)\n"
            "gray = cv2.GaussianBlur(gray, (5, 5), 0)\n"
            "edges = cv2.Canny(gray, 50, 150)\n");
}

}  // namespace
}  // namespace kernelscope::pipeline
