// Which steps settings ask for, and settings as a command line.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/pipeline/recipe.hpp"
#include "app/pipeline/step_options.hpp"
#include "tests/support/content.hpp"

namespace kernelscope::pipeline {
namespace {

using enum Operation;
using Steps = std::vector<Operation>;

Steps launched_steps(const Settings& settings) {
  Steps steps;
  for (const Step& step : launched(settings)) steps.push_back(step.operation());
  return steps;
}

TEST(Settings, OnlyBlurAndEdgesBlurByDefault) {
  EXPECT_EQ(running(command_settings(gray)), Steps{gray});
  EXPECT_EQ(running(command_settings(blur)), (Steps{gray, blur}));
  EXPECT_EQ(running(command_settings(sobel)), (Steps{gray, sobel}));
  EXPECT_EQ(running(command_settings(canny)), (Steps{gray, blur, canny}));
  EXPECT_EQ(running(command_settings(threshold)), (Steps{gray, threshold}));
  EXPECT_EQ(running(command_settings(label)), (Steps{gray, threshold, label}));
  EXPECT_EQ(running(command_settings(boxes)), Steps{boxes});
  EXPECT_EQ(running(command_settings(boxes, {"edges"})), (Steps{gray, blur, canny, label, boxes}));
}

TEST(Settings, AStepBringsWhatItNeedsAndEndsWhatItCannotFeed) {
  Settings settings = command_settings(sobel);
  switch_on(settings, boxes);
  EXPECT_EQ(running(settings), (Steps{gray, threshold, label, boxes}));
  switch_on(settings, canny);
  EXPECT_EQ(running(settings), (Steps{gray, canny, label, boxes}));
  EXPECT_EQ(running(until(settings, label)), (Steps{gray, canny, label}));
  switch_on(settings, sobel);
  EXPECT_EQ(running(settings), (Steps{gray, sobel}));
  switch_on(settings, boxes);
  switch_off(settings, threshold);
  switch_off(settings, gray);
  EXPECT_EQ(running(settings), Steps{gray});
}

TEST(Settings, AnyClicksLeaveAChainThatItsCommandCanRun) {
  Settings settings;
  for (std::uint32_t click = 0; click < 500; ++click) {
    const Operation operation = operations()[test::scramble(click, 0, 0) % operations().size()];
    const bool on = test::scramble(click, 1, 0) % 3 != 0;
    on ? switch_on(settings, operation) : switch_off(settings, operation);
    ASSERT_EQ(runs(settings, operation), on || operation == gray);
    const Steps steps = running(settings);
    for (std::size_t i = 1; i < steps.size(); ++i) ASSERT_TRUE(can_precede(steps[i - 1], steps[i]));
  }
}

TEST(Settings, LabelAbsorbsAPlainThresholdWhoseVersionNobodyChose) {
  Settings settings = command_settings(label, {.given = {{"--threshold", 90}, {"--invert", 1}}});
  ASSERT_EQ(launched_steps(settings), (Steps{gray, label}));
  EXPECT_EQ(launched(settings).back().values, Values(label).set("threshold", 90).set("invert", 1));
  settings[threshold].version = "naive";
  ASSERT_EQ(launched_steps(settings), (Steps{gray, threshold, label}));
  EXPECT_EQ(launched(settings).back().values, Values(label));
  EXPECT_EQ(launched_steps(command_settings(label, {.given = {{"--adaptive", 9}}})),
            (Steps{gray, threshold, label}));
}

TEST(Settings, ValuesOfAnotherSourceAreIgnored) {
  const Settings settings = command_settings(
      boxes,
      {"edges",
       {{"--threshold", no_number}, {"--connectivity", 4}, {"--invert", 1}, {"--background", 3}}});
  EXPECT_EQ(values_read(settings, label), Values(label).set("connectivity", 4).set("invert", 1));
  EXPECT_EQ(background_of(settings), 0U);
}

TEST(Settings, CleanRunsOnlyWithAnOptionOfItsOwnAndSharesLabelsConnectivity) {
  EXPECT_EQ(running(command_settings(clean)), (Steps{gray, threshold, clean}));
  EXPECT_EQ(running(command_settings(label, {.given = {{"--connectivity", 4}, {"--holes", 0}}})),
            (Steps{gray, threshold, label}));
  const Settings settings =
      command_settings(measure, {"edges", {{"--connectivity", 4}, {"--holes", no_number}}});
  EXPECT_EQ(running(settings), (Steps{gray, blur, canny, clean, label, measure}));
  EXPECT_EQ(values_read(settings, clean)["connectivity"], 4);
  EXPECT_EQ(values_read(settings, label)["connectivity"], 4);
  EXPECT_EQ(as_options(settings), " --from edges --holes all --connectivity 4");
}

TEST(Settings, AMaskHasAChainOfItsOwnThatIsNeverEmpty) {
  Settings settings = command_settings(boxes, {"threshold", {{"--background", 7}}});
  settings.input = Kind::ids;
  EXPECT_EQ(running(settings), Steps{boxes});
  switch_on(settings, label);
  switch_on(settings, measure);
  EXPECT_EQ(running(settings), (Steps{label, measure}));
  EXPECT_EQ(values_read(settings, label), Values(label).set("from_ids", 1).set("background", 7));
  EXPECT_EQ(values_read(settings, measure), Values(measure));
  EXPECT_EQ(as_options(settings), " --split --background 7");
  switch_off(settings, measure);
  switch_off(settings, label);
  EXPECT_EQ(as_options(settings), " --from ids --background 7");
  settings.input = Kind::picture;
  EXPECT_EQ(running(settings), (Steps{gray, threshold, label, boxes}));
}

TEST(Preset, AnyChainComesBackFromItsFileAndFromItsOptions) {
  Preset preset{
      .crop = Area{1, 2, {3, 4}}, .range = io::Range{-0.5, 9}, .table = {5, 6, {{0.65, "µm"}}}};
  Settings& chain = preset.chain;
  for (std::uint32_t click = 0; click < 400; ++click) {
    const auto random = [&](std::uint32_t which, std::size_t count) {
      return test::scramble(click, which, 1) % count;
    };
    const Operation operation = operations()[random(0, operations().size())];
    chain.input = takes_ids(operation) && random(1, 3) == 0 ? Kind::ids : Kind::picture;
    random(2, 4) != 0 ? switch_on(chain, operation) : switch_off(chain, operation);
    for (const Parameter& parameter : describe(operation).parameters) {
      const auto value = static_cast<double>(random(3, 9));
      if (parameter.allows(value)) set_value(chain, operation, parameter, value);
    }
    give_work(chain[clean]);

    const Preset read = preset_from(nlohmann::json::parse(stored_preset(preset).dump()));
    ASSERT_EQ(std::tie(read.crop, read.range, read.table),
              std::tie(preset.crop, preset.range, preset.table));
    for (const Settings& again :
         {read.chain, command_settings(chain.last().operation(), options_of(chain))}) {
      ASSERT_EQ(running(again), running(chain)) << stored_preset(preset);
      for (const Operation step : running(chain)) {
        ASSERT_EQ(values_read(again, step), values_read(chain, step)) << stored_preset(preset);
      }
    }
  }
}

TEST(Recipe, ACommandLineHasOnlyWhatDiffersFromTheDefaults) {
  EXPECT_EQ(as_command_line({command_settings(canny)}, "a.jpg"),
            "kernelscope canny a.jpg -o canny.png");
  Settings settings =
      command_settings(boxes, {"edges", {{"--blur", 0}, {"--low", 20.5}, {"--l2", 1}}});
  settings.memory = Memory::host;
  EXPECT_EQ(as_command_line({settings}, "a.jpg"),
            "kernelscope boxes a.jpg --from edges --blur 0 --low 20.5 --l2");
  settings.last().version = "naive";
  settings.last().block = {16, 4};
  EXPECT_TRUE(as_command_line({settings}, "a.jpg").ends_with(" --l2 --kernel naive --block 16x4"));
  EXPECT_EQ(as_options(command_settings(sobel, {.given = {{"--blur", 5}}})), " --blur 5");
}

TEST(Recipe, AFilesNameStaysOneWordAndIsNoOption) {
  EXPECT_EQ(as_command_line({command_settings(boxes)}, "it's $HOME.png"),
            R"(kernelscope boxes 'it'\''s $HOME.png')");
  EXPECT_EQ(as_command_line({command_settings(boxes)}, "-o.png"), "kernelscope boxes ./-o.png");
}

}  // namespace
}  // namespace kernelscope::pipeline
