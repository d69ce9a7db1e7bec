// Opening, saving, playing and remembering.
#include <gmock/gmock.h>

#include <GLFW/glfw3.h>
#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>

#include "app/io/output/write.hpp"
#include "app/io/read.hpp"
#include "kernelscope/device.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Files = Window;

std::string write_noise(const std::string& path, Size size, std::uint32_t seed = 0) {
  return io::write_picture(path,
                           scenes::generate_picture(scenes::Pattern::noise, size, seed).view());
}

TEST_F(Files, OpensFromTheDialogFromADropAndFromTheGenerator) {
  Driver& window = start();
  const std::string odd_name = "100%s ##é, 1.png";
  write_noise(scratch / odd_name, {40, 30});
  window.open(scratch / "");
  window.click(odd_name);
  window.until_shown();
  window.move({2, 2});
  EXPECT_TRUE(window.says(odd_name));

  // xdotool cannot play a file manager, so this enters where GLFW delivers a drop.
  GLFWwindow* handle = window.viewer().window().handle();
  const GLFWdropfun deliver = glfwSetDropCallback(handle, nullptr);
  const std::string dropped = write_noise(scratch / "latin\xe9.png", {50, 20});
  const char* path = dropped.c_str();
  deliver(handle, 1, &path);
  window.until_says("50 × 20");

  window.press("ctrl+g");
  window.click("ramps");
  window.click("Make it");
  window.until_shown();
  EXPECT_EQ(window.state().image->name, "ramps");
  EXPECT_EQ(window.state().image->size(), (Size{611, 397}));
}

TEST_F(Files, ANoticeAboutAChannelBringsItsControl) {
  io::Picture picture;
  picture.reshape({40, 30}, Channels::rgba);
  std::fill_n(picture.pixels.data(), picture.pixels.size(), 0);
  picture.row(5)[4 * 7 + 3] = 200;
  Driver& window = start_on(io::write_picture(scratch / "clear.png", picture.view()));
  window.until_says("--channel alpha");
  window.click("A");
  window.until("the alpha", [&] {
    return window.state().image->wanted.origin.reading.channel == io::Channel::alpha;
  });
  EXPECT_EQ(channel_at(*window.state().image->pixels, 7, 5), 200);
}

TEST_F(Files, ABadFileGetsAMessageAndTheImageStays) {
  Driver& window = start();
  const auto image = window.state().image;
  io::write_file(scratch / "cut.png",
                 text_of(write_noise(scratch / "whole.png", {64, 64})).substr(0, 200));
  window.open(scratch / "cut.png");
  window.until_says("cut.png: ");
  EXPECT_EQ(window.state().image, image);
  window.add_step("Sobel", "Blur");
  expect_reference_on_show();
}

TEST_F(Files, AJpegRefusesToBeAMaskAndEverySettingStays) {
  SKIP_WITHOUT_DATA();
  Driver& window = start_on(data_file("photos/rocket.jpg"));
  window.add_step("Sobel", "Blur");
  window.click(window.point_in("Sigma", 0.3));
  const Settings before = window.state().chain();
  window.click("As mask");
  window.until_says("--from threshold");
  expect_reference_on_show();
  EXPECT_EQ(window.state().chain(), before);
  EXPECT_EQ(window.state().operation(), Operation::sobel);
}

TEST_F(Files, AMaskLiesOverItsPhoto) {
  SKIP_WITHOUT_DATA();
  Driver& window = start_on(data_file("masks/stardist_nuclei_u16.tif"));
  const auto black = [](io::Color color) { return color == io::Color{}; };
  const int bare = count_on_canvas(black);
  window.click("Photo");
  window.enter_path(data_file("masks/stardist_nuclei_u16.photo.tif"));
  window.until("the photo", [&] { return window.state().image->photo != nullptr; });
  EXPECT_LT(count_on_canvas(black), bare / 10);
}

TEST_F(Files, ASmallMaskIsTiledWithItsPhotoUntilAnotherFileOpens) {
  constexpr Size own{97, 61};
  const io::Mask mask = scenes::generate_mask(scenes::Pattern::shapes, own);
  const std::string photo = io::write_picture(
      scratch / "photo.png", scenes::generate_picture(scenes::Pattern::shapes, own).view());
  Driver& window =
      start({.inputs = {io::write_ids(scratch / "mask.png", mask.view())}, .photo = photo});
  const auto area = [&] {
    window.until_rest();
    EXPECT_EQ(viewer::picture_of(*window.results().snapshot)->size, window.state().image->size());
    return window.results().snapshot->findings.boxes.front().area;
  };
  const auto own_area = area();
  window.press("t");
  // 39 whole copies across and 35 down, and parts of further ones.
  EXPECT_THAT(area(),
              testing::AllOf(testing::Ge(39 * 35 * own_area), testing::Le(40 * 36 * own_area)));
  EXPECT_TRUE(window.says("3840 × 2160") && window.says("Tiled from") && window.says("97 × 61"));
  window.press("ctrl+c");
  window.press("ctrl+e");
  window.until_rest();
  EXPECT_TRUE(window.state().toasts.empty());

  window.click("Tile a small image to 4K, or untile");
  EXPECT_EQ(area(), own_area);
  window.press("t");
  window.open(photo);
  window.until("the photo", [&] { return window.state().image->name == "photo.png"; });
  EXPECT_EQ(window.state().image->size(), own);
}

TEST_F(Files, SavesAtTheImagesOwnSizeAndNeverOverwrites) {
  Driver& window = start();
  io::write_file(scratch / "shapes-canny.png", "mine");
  for (const char* keys : {"ctrl+shift+s", "ctrl+s", "s", "s"}) window.press(keys);
  window.until_rest();
  EXPECT_EQ(text_of(scratch / "shapes-canny.png"), "mine");
  const io::Picture plain = io::read_picture(scratch / "shapes-canny-2.png");
  const auto shown = window.viewer().painter().texture(slot_of(edges_view)).read_back();
  EXPECT_EQ(compare(plain.view(), shown.view()).description, "");
  const io::Picture overlaid = io::read_picture(scratch / "shapes-canny-overlay.png");
  EXPECT_EQ(overlaid.size, plain.size);
  EXPECT_EQ(overlaid.channels, Channels::rgb);
  EXPECT_EQ(io::read_picture(scratch / "kernelscope.png").size, (Size{1280, 720}));
  EXPECT_EQ(io::read_picture(scratch / "kernelscope-2.png").size, (Size{1280, 720}));
}

TEST_F(Files, SavesDistancesAsFloatsAndAsAPicture) {
  Driver& window = start(startup_for(Operation::distance, {200, 150}, {{"--threshold", 120}}));
  for (const char* keys : {"ctrl+shift+s", "ctrl+s"}) window.press(keys);
  window.until_rest();
  io::Picture shown = io::read_picture(scratch / "shapes-distance.png");
  const io::Picture plain = io::read_picture(scratch / "shapes-distance.tif");
  EXPECT_EQ(plain.facts.stored_sample, Sample::f32);
  EXPECT_EQ(shown.size, plain.size);
  const auto [darkest, brightest] = std::minmax_element(shown.row(0), shown.row(149) + 200);
  EXPECT_EQ(std::pair(+*darkest, +*brightest), std::pair(0, 255));
}

TEST_F(Files, StepsScrubsAndPlaysAFolderPastABadFrame) {
  for (int i = 1; i <= 11; ++i)
    write_noise(scratch / fmt::format("clip/frame_{}.png", i), {40 + i, 30}, i);
  io::write_file(scratch / "clip/frame_3.png", "not a picture");
  Driver& window = start_on(scratch / "clip");
  window.press("Right");
  window.until_says("frame_2.png");
  window.press("Right");
  window.until_says("frame_3.png: ");
  window.press("Right");
  window.until_says("frame_4.png");
  window.drag(window.point_in("Frame"), window.point_in("Frame", 1));
  expect_reference_on_show();
  EXPECT_EQ(window.state().image->name, "frame_11.png");

  window.press("space");
  window.until("playing to come round",
               [&] { return window.state().image->name == "frame_5.png"; });
  window.click(window.point_in("High", 0.9));
  EXPECT_TRUE(window.state().playing);
  window.press("space");
  expect_reference_on_show();
  EXPECT_GT(window.results().snapshot->request.settings.last().values["high"], 400);
}

TEST_F(Files, ScrubsThroughAVideo) {
  SKIP_WITHOUT_DATA();
  if (std::system("command -v ffmpeg > /dev/null") != 0) GTEST_SKIP() << "there is no ffmpeg";
  Driver& window = start_on(data_file("video/bottle-detection.mp4"));
  EXPECT_EQ(window.state().image->frames, 1189U);
  window.click(window.point_in("Frame", 0.1));
  expect_reference_on_show();
  EXPECT_NEAR(window.state().image->index_in_file, 119, 10);
}

struct Holdings {
  double host_bytes = 0;
  double device_bytes = 0;
  int gl_objects = 0;
};

Holdings holdings_after_loads(Driver& window, int loads) {
  viewer::State& state = window.state();
  const int count = static_cast<int>(operations().size());
  // It ends with every operation at the largest size, where the workspaces have stopped growing.
  for (int i = loads; i >= 0; --i) {
    const Operation last = operations()[i % count];
    state.chains.adopt(command_settings(last, {"edges"}));
    state.chosen = last;
    state.wanted.origin.size = {i <= count ? 500 : 400 + i * 37 % 100,
                                i <= count ? 400 : 300 + i * 53 % 100};
    ++state.wanted.origin.opening;
    window.viewer().draw();
    // Every third is overtaken while it loads, and the rest while they are timed.
    while ((i % 3 != 1 || i <= count) && !window.shown() && window.results().failure.empty()) {
      // Presenting would take most of the time.
      if (window.viewer().window().wait(1)) window.viewer().draw();
    }
  }
  window.until_rest();
  Holdings held{static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd)};
  if (state.machine.gpu) {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking about memory");
    held.device_bytes = static_cast<double>(total - free);
  }
  for (GLuint name = 1; name < 20'000; ++name) {
    held.gl_objects +=
        glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsVertexArray(name);
  }
  return held;
}

TEST_F(Files, LoadsOfDifferingSizesWithWorkInFlightLeakNothing) {
  Driver& window = start({.size = Size{500, 400}, .window_size = Size{800, 450}});
  // Drawing in software is too slow for a thousand.
  const int loads = window.viewer().graphics().interop ? 1000 : 50;
  const Holdings before = holdings_after_loads(window, 24);
  const Holdings after = holdings_after_loads(window, loads);
  // The smallest plane is 120 kB, and drivers keep caches of their own.
  EXPECT_LT(after.host_bytes - before.host_bytes, 3e6 + 30e3 * loads);
  EXPECT_LT(after.device_bytes - before.device_bytes, 60e3 * loads);
  EXPECT_EQ(window.results().failure, "");
  EXPECT_EQ(after.gl_objects, before.gl_objects);
  fmt::print("after {} loads: host {:+.0f} bytes, device {:+.0f} bytes\n", loads,
             after.host_bytes - before.host_bytes, after.device_bytes - before.device_bytes);
}

}  // namespace
}  // namespace kernelscope::test
