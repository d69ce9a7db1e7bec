// Which steps settings ask for, and settings as a command line.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/failure.hpp"
#include "app/recipes/recipe.hpp"
#include "tests/app/chain/operations_of.hpp"

namespace kernelscope {
namespace {

using enum Operation;
using Steps = std::vector<Operation>;

Steps launched_steps(const Settings& settings) {
  Steps steps;
  for (const Step& step : launched(settings)) steps.push_back(step.operation());
  return steps;
}

TEST(Settings, OnlyBlurAndEdgesBlurByDefault) {
  EXPECT_EQ(operations_of(command_settings(gray)), Steps{gray});
  EXPECT_EQ(operations_of(command_settings(blur)), (Steps{gray, blur}));
  EXPECT_EQ(operations_of(command_settings(sobel)), (Steps{gray, sobel}));
  EXPECT_EQ(operations_of(command_settings(canny)), (Steps{gray, blur, canny}));
  EXPECT_EQ(operations_of(command_settings(threshold)), (Steps{gray, threshold}));
  EXPECT_EQ(operations_of(command_settings(label)), (Steps{gray, threshold, label}));
  EXPECT_EQ(operations_of(command_settings(boxes)), Steps{boxes});
  EXPECT_EQ(operations_of(command_settings(boxes, {"edges"})),
            (Steps{gray, blur, canny, label, boxes}));
}

TEST(Settings, AnyOrderIsLegalWhoseKindsFit) {
  const auto problem_with = [](const Steps& steps) {
    return failure_of([&] { validate(chain_of(std::vector<Values>(steps.begin(), steps.end()))); });
  };
  EXPECT_EQ(problem_with(
                {gray, sobel, threshold, morph, morph, clean, blur, canny, label, label, measure}),
            "");
  EXPECT_EQ(problem_with({gray, blur, label}),
            "label cannot follow blur in a chain: it reads a mask, not gray");
  EXPECT_EQ(problem_with({gray, morph, clean}),
            "clean cannot follow morph in a chain: it reads a mask, not gray");
  EXPECT_EQ(problem_with({gray, canny, boxes}),
            "boxes cannot follow canny in a chain: it reads ids, not a mask");
  EXPECT_EQ(problem_with({blur}),
            "blur cannot start a chain on a picture: it reads gray, not a picture");
}

TEST(Settings, OptionsEditAPresetsStepsWhereTheyStand) {
  const Settings preset = chain_of({Values(gray), Values(sobel), Values(threshold).set("level", 9),
                                    Values(morph), Values(morph)});
  const Settings counting =
      command_settings(measure, {.given = {{"--threshold", 40}, {"--blur", 3}}}, {preset});
  EXPECT_EQ(operations_of(counting),
            (Steps{gray, blur, sobel, threshold, morph, morph, label, measure}));
  EXPECT_EQ(counting[threshold].values["level"], 40);
  EXPECT_EQ(command_settings(morph, {}, {preset}), preset);
  EXPECT_EQ(operations_of(command_settings(sobel, {}, {preset})), (Steps{gray, sobel}));
  EXPECT_THROW(command_settings(label, {.given = {{"--morph-size", 5}}}, {preset}), ArgumentError);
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
  EXPECT_EQ(operations_of(command_settings(clean)), (Steps{gray, threshold, clean}));
  EXPECT_EQ(
      operations_of(command_settings(label, {.given = {{"--connectivity", 4}, {"--holes", 0}}})),
      (Steps{gray, threshold, label}));
  const Settings settings =
      command_settings(measure, {"edges", {{"--connectivity", 4}, {"--holes", no_number}}});
  EXPECT_EQ(operations_of(settings), (Steps{gray, blur, canny, clean, label, measure}));
  EXPECT_EQ(values_read(settings, clean)["connectivity"], 4);
  EXPECT_EQ(values_read(settings, label)["connectivity"], 4);
  EXPECT_EQ(as_options(settings), " --from edges --holes all --connectivity 4");
}

TEST(Settings, OnlyAMasksFirstStepReadsItsBackground) {
  const Settings settings =
      command_settings(measure, {.given = {{"--background", 7}}, .splits = true});
  EXPECT_EQ(operations_of(settings), (Steps{label, measure}));
  EXPECT_EQ(values_read(settings, label), Values(label).set("from_ids", 1).set("background", 7));
  EXPECT_EQ(values_read(settings, measure), Values(measure));
  EXPECT_EQ(as_options(settings), " --split --background 7");
  EXPECT_EQ(as_options(until(settings, label)), " --from ids --background 7");
}

TEST(Preset, AnyChainComesBackFromItsFile) {
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    const bool is_mask = seed % 4 == 0;
    const Preset preset{random_chain(seed, is_mask ? Kind::ids : Kind::picture),
                        Area{1, 2, {3, 4}},
                        {.range = io::Range{-0.5, 9},
                         .ids = is_mask ? io::IdColors::rgb : io::IdColors::automatic,
                         .channel = io::Channel::blue,
                         .planes = io::Planes::color},
                        {5, 6, {{0.65, 0.65, "µm"}}}};
    const Preset read = preset_from(nlohmann::json::parse(stored_preset(preset).dump()));
    ASSERT_EQ(std::tie(read.crop, read.reading, read.table),
              std::tie(preset.crop, preset.reading, preset.table));
    const Settings& chain = preset.chain;
    for (const Settings& again :
         {read.chain, command_settings(chain.last().operation(), {}, {read.chain})}) {
      ASSERT_EQ(step_ids(again), step_ids(chain)) << stored_preset(preset);
      for (const StepId step : step_ids(chain))
        ASSERT_EQ(values_read(again, step), values_read(chain, step)) << stored_preset(preset);
    }
  }
}

TEST(Preset, OnlyInFormat1DoStepsShareTheirConnectivity) {
  nlohmann::json stored =
      nlohmann::json::parse(R"({"kernelscope_chain": 1, "steps": [{"op": "gray"},
      {"op": "canny"}, {"op": "clean", "connectivity": "4"}, {"op": "label"}]})");
  EXPECT_EQ(preset_from(stored).chain[label].values["connectivity"], 4);
  stored["kernelscope_chain"] = 2;
  EXPECT_EQ(preset_from(stored).chain[label].values["connectivity"], 8);
  EXPECT_EQ(as_options(preset_from(stored).chain), std::nullopt);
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
}  // namespace kernelscope
