// An operation of your own in the window.
#include <gmock/gmock.h>

#include <filesystem>

#include "app/io/output/output_file.hpp"
#include "app/io/output/write.hpp"
#include "app/user_kernel/starter.hpp"
#include "tests/app/cli/users_kernels.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class OwnOperation : public Window {
 protected:
  Driver& start_example(const std::string& name) {
    Driver& window = start();
    window.click("Your own");
    window.click("Example: " + name);
    window.until("its step", [&] { return name_of(window.state().operation()) == name + ".cu"; });
    window.until_rest();
    return window;
  }

  void save_with(const std::string& old, const std::string& edited) {
    const int revision = driver->state().kernel.revision;
    std::string text = text_of(driver->state().kernel_path);
    io::write_file(driver->state().kernel_path, text.replace(text.find(old), old.size(), edited));
    driver->until("the next build", [&] { return driver->state().kernel.revision > revision; });
    driver->until_rest();
  }

  // Puts a result on show as the previewer would, so that its drawing is tested without a GPU.
  void show(const AnyView& output, bool is_array) {
    auto& results = const_cast<live::Results&>(driver->results());
    const auto snapshot = std::make_shared<live::Snapshot>(*results.snapshot);
    snapshot->request.settings = driver->state().settings();
    const live::Layer layer = live::make_layer(output, nullptr);
    snapshot->steps[driver->state().operation()] = {
        .input = snapshot->input, .output = layer, .depiction = live::depict(layer, is_array)};
    results.snapshot = snapshot;
    driver->move({0, 0});
    driver->move({1, 1});
  }
};

TEST_F(OwnOperation, IsAStepWithItsRungsSlidersAndCodeThatFitsTheWindow) {
  Driver& window = start_example("median");
  EXPECT_EQ(window.state().settings().steps.size(), 2U);
  window.type_into("size", "9");
  EXPECT_EQ(window.state().step().values["size"], 9);
  window.click("naive");
  window.press("p");
  window.until_rest();
  ASSERT_EQ(window.results().disassembly->code.routines.size(), 1U);
  EXPECT_EQ(window.results().disassembly->code.routines[0].name, "naive");
  window.click("tiled");
  window.press("a");
  window.until_rest();
  ASSERT_EQ(window.results().disassembly->code.routines.size(), 1U);
  EXPECT_EQ(window.results().disassembly->code.routines[0].name, "tiled");
  if (window.state().machine.gpu) return;
  const int registers = window.state().kernel.last_good->file->entries[1].registers;
  EXPECT_TRUE(window.says("does not run without a GPU. tiled: " + std::to_string(registers) +
                          " registers"));
  EXPECT_TRUE(window.says("Not run"));
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "…"), 0);
}

TEST_F(OwnOperation, KeepsItsRungAndValuesThroughSavesErrorsAndUndo) {
  Driver& window = start_example("median");
  window.click("naive");
  window.type_into("size", "9");
  window.type_into("size", "11");
  window.press("ctrl+z");
  EXPECT_EQ(window.state().step().values["size"], 9);
  save_with(".most = 15", ".most = 13");
  save_with("const auto out", "oops const auto out");
  EXPECT_TRUE(window.says("Line 87: "));
  save_with("oops ", "");
  EXPECT_EQ(window.state().version().name, "naive");
  EXPECT_EQ(window.state().step().values["size"], 9);
  EXPECT_EQ(describe(window.state().operation()).parameter("size").most, 13);
  window.press("ctrl+shift+z");
  EXPECT_EQ(window.state().step().values["size"], 11);
  save_with(".most = 13", ".most = 9");
  EXPECT_EQ(window.state().step().values["size"], 5);
}

TEST_F(OwnOperation, ASaveLeavesTheSameRungsCodeOnShow) {
  Driver& window = start_example("median");
  window.click("naive");
  window.press("a");
  save_with(".most = 15", ".most = 13");
  EXPECT_EQ(window.results().disassembly->code.routines.at(0).name, "naive");
}

TEST_F(OwnOperation, IsInNoStoredSetting) {
  start_example("transpose");
  EXPECT_EQ(start().state().running(), step_ids(command_settings(Operation::canny)));
  for (const auto& file : std::filesystem::recursive_directory_iterator(scratch.path())) {
    if (file.path().extension() != ".json") continue;
    EXPECT_EQ(text_of(file.path()).find("transpose"), std::string::npos) << file;
  }
}

TEST_F(OwnOperation, HasASlotForAFurtherInputAndIsInTheCopiedCommandAndTheSavedChain) {
  const std::string file = user_kernel::write_source(blend_file(), "blend", scratch.path());
  const std::string other = scratch / "other.png";
  io::write_picture(other, scenes::generate_picture(scenes::Pattern::noise, {611, 397}, 1).view());
  Driver* window = &start({.size = Size{611, 397}, .kernel_file = file});
  window->until("its step", [&] { return is_users(window->state().operation()); });
  window->click("other");
  window->enter_path(other);
  window->type_into("share", "30");
  window->click("first");
  window->until_rest();
  EXPECT_TRUE(window->says("other.png"));
  if (window->state().machine.gpu) {
    EXPECT_EQ(window->results().snapshot->output()->sample, Sample::u16);
  }
  window->press("ctrl+c");
  EXPECT_THAT(ImGui::GetClipboardText(),
              testing::EndsWith(
                  "kernelscope run " + file +
                  " shapes.png -o blend.png --set share=30 --kernel first --with other=" + other));
  window->press("ctrl+p");
  window->until_says("Saved");
  const std::string chain = scratch / "shapes-chain.json";
  EXPECT_THAT(text_of(chain), testing::HasSubstr(R"("op": "blend.cu")"));

  window = &start();
  window->open(chain);
  window->until("its build", [&] { return window->state().kernel.latest != nullptr; });
  window->until_rest();
  const Step step = window->state().chain().last();
  EXPECT_EQ(step.user_kernel->version.name, "first");
  EXPECT_EQ(step.user_kernel->file, window->state().kernel.last_good->file);
  EXPECT_EQ(step.values["share"], 30);
  EXPECT_EQ(step.with.at("other")->path, other);
}

TEST_F(OwnOperation, AClickOnAnOutputOfAnotherSizeFollowsTheWarpThatWroteIt) {
  SKIP_WITHOUT_GPU();
  const std::string file = user_kernel::write_source(doubling_file(), "twice", scratch.path());
  Driver& window = start({.size = Size{100, 50}, .kernel_file = file, .traces = true});
  window.until("its step", [&] { return is_users(window.state().operation()); });
  window.until_rest();
  window.click(window.point_in("Image", 170.5 / 200, 93.5 / 100));
  window.until_rest();
  ASSERT_EQ(window.state().trace.pixel, (trace::Pixel{170, 93}));
  EXPECT_THAT(window.transcript().texts,
              testing::Contains(testing::HasSubstr("5 of block (5, 11) wrote pixel (170, 93)")));
  EXPECT_TRUE(window.transcript().controls.contains("Followed block"));
}

TEST_F(OwnOperation, TheCommandLineChoosesItsRungAndValuesAndIsNotRemembered) {
  const std::string file =
      user_kernel::write_source(user_kernel::operation_source("histogram"), "h", scratch.path());
  Driver& window = start({.size = Size{611, 397},
                          .kernel_file = file,
                          .rung = "private",
                          .rung_block = BlockShape{16, 16},
                          .choices = {{"bins=32"}}});
  window.until_rest();
  EXPECT_EQ(window.state().version().name, "private");
  EXPECT_EQ(window.state().block(), (BlockShape{16, 16}));
  EXPECT_EQ(window.state().step().values["bins"], 32);
  EXPECT_EQ(operations_of(start().state().chain()),
            operations_of(command_settings(Operation::canny)));
}

TEST_F(OwnOperation, FloatsOfAnotherSizeAreDrawnAndReadAtTheirOwn) {
  Driver& window = start_example("transpose");
  constexpr Size size{30, 90};
  std::vector<float> values(size.pixels(), -0.5F);
  std::fill(values.begin() + size.pixels() / 3, values.end(), 2.25F);
  AnyView output(size, Sample::f32);
  output.data = values.data();
  output.pitch = output.row_bytes();
  show(output, false);
  EXPECT_TRUE(window.says("-0.5 to 2.25"));
  const Point corner = window.point_in("Image", 0, 0);
  const Point end = window.point_in("Image", 1, 1);
  EXPECT_NEAR(3 * (end.x - corner.x), end.y - corner.y, 4);
  const io::Picture shot = window.viewer().screenshot();
  EXPECT_EQ(color_at(shot, window.point_in("Image", 0.5, 0.3)).r, 0);
  EXPECT_EQ(color_at(shot, window.point_in("Image", 0.5, 0.4)).r, 255);
  window.move(window.point_in("Image", 0.5, 0.6));
  EXPECT_TRUE(window.says("2.25"));
  EXPECT_FALSE(window.says("Black to white"));
  driver.reset();
}

TEST_F(OwnOperation, AnArrayIsPlottedAndTheCursorReadsItsItems) {
  Driver& window = start_example("histogram");
  std::vector<std::uint32_t> counts(64);
  for (std::uint32_t i = 0; i < counts.size(); ++i) counts[i] = 1000 + i * i;
  show(HostView<std::uint32_t>{counts.data(), 64, 1, sizeof(std::uint32_t) * 64}, true);
  EXPECT_TRUE(window.says("64 items"));
  window.move(window.point_in("Plot", 0.995, 0.4));
  EXPECT_TRUE(window.says(std::to_string(counts.back())));
  window.click("View Picture");
  EXPECT_FALSE(window.says("64 items"));
  driver.reset();
}

TEST_F(OwnOperation, RunsIsCheckedAndIsTimedAgainstTheSaveBefore) {
  SKIP_WITHOUT_GPU();
  Driver& window = start_example("transpose");
  EXPECT_EQ(window.results().snapshot->output()->size, (Size{397, 611}));
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "✓"), 3);
  EXPECT_TRUE(window.says("the floor"));
  save_with("constexpr int side = 32;", "constexpr int side = 32;  // edited");
  EXPECT_TRUE(window.says("the save before"));
  save_with("= tile[i][j]", "= tile[j][i]");
  EXPECT_TRUE(window.says("pixels differ"));
  EXPECT_GT(count_on_canvas([](io::Color color) { return color.r == 255 && color.g < 60; }), 0);
}

}  // namespace
}  // namespace kernelscope::test
