// A user's operation as a step of the chain, with its ladder.
#include <gmock/gmock.h>

#include "app/pipeline/live/results.hpp"
#include "app/pipeline/preset.hpp"
#include "app/pipeline/step_options.hpp"
#include "app/pipeline/user_kernel/starter.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope::pipeline {
namespace {

using testing::ElementsAre;
using user_kernel::compiled;
using user_kernel::operation_source;

std::vector<std::string_view> names_of_running(const Settings& settings) {
  std::vector<std::string_view> names;
  for (const Operation operation : running(settings)) names.push_back(name_of(operation));
  return names;
}

Settings joined(Settings settings, const SharedKernel& kernel) {
  choose(settings, kernel);
  switch_on(settings, kernel->version.operation);
  return settings;
}

std::string median_with(const std::string& range) {
  std::string source(operation_source("median"));
  const std::string old = "{.least = 3, .most = 15, .initial = 5}";
  return source.replace(source.find(old), old.size(), range);
}

TEST(UsersStep, AGrayFilterFeedsTheLaterSteps) {
  const Settings chain =
      joined(command_settings(Operation::canny), compiled(operation_source("median")));
  EXPECT_THAT(names_of_running(chain), ElementsAre("gray", "blur", "mine.cu", "canny"));
  // Canny's ladder and its reference all take the definition's answer.
  const Settings reference = by_reference(chain);
  EXPECT_EQ(version_of(reference).name, "reference");
  EXPECT_EQ(users_step(reference)->user_kernel->rung, 0);
  EXPECT_EQ(users_step(until(chain, Operation::blur)), nullptr);
  EXPECT_EQ(until(chain, Operation::canny).last(), chain.last());
}

TEST(UsersStep, AnyOtherOutputEndsTheChainAndGivesWayToALaterStep) {
  Settings chain =
      joined(command_settings(Operation::label), compiled(operation_source("histogram")));
  EXPECT_THAT(names_of_running(chain), ElementsAre("gray", "mine.cu"));
  switch_on(chain, Operation::clean);
  EXPECT_THAT(names_of_running(chain), ElementsAre("gray", "threshold", "clean"));
}

TEST(UsersStep, ColourTakesThePlaceOfGrayUntilItGoes) {
  const SharedKernel kernel = compiled(operation_source("transpose"));
  const Settings chain = joined(command_settings(Operation::canny), kernel);
  EXPECT_THAT(names_of_running(chain), ElementsAre("mine.cu"));
  EXPECT_THAT(names_of_running(until(chain, kernel->version.operation)), ElementsAre("mine.cu"));
  const auto after = [&](const std::function<void(Settings&)>& change) {
    Settings changed = chain;
    change(changed);
    return names_of_running(changed);
  };
  EXPECT_THAT(after([&](Settings& s) { switch_off(s, kernel->version.operation); }),
              ElementsAre("gray"));
  EXPECT_THAT(after(drop_users_step), ElementsAre("gray"));
  EXPECT_THAT(after([](Settings& s) { switch_on(s, Operation::sobel); }),
              ElementsAre("gray", "sobel"));
  EXPECT_THAT(after([](Settings& s) { adopt(s, command_settings(Operation::blur)); }),
              ElementsAre("gray", "blur"));
}

TEST(UsersStep, IdsComeFromAMaskOrFromLabel) {
  const SharedKernel kernel = compiled(user_kernel::operation_file(
      "__global__ void k() {}",
      R"(op.ids_input(); op.array_output<int>(1); op.rung("a"); op.launch<k>({});)"));
  Settings base;
  choose(base, kernel);
  Settings mask = command_settings(kernel->version.operation, {}, base);
  EXPECT_THAT(names_of_running(mask), ElementsAre("mine.cu"));
  EXPECT_EQ(background_of(mask), 0U);
  EXPECT_THAT(names_of_running(command_settings(kernel->version.operation, {"threshold"}, base)),
              ElementsAre("gray", "threshold", "label", "mine.cu"));
  switch_off(mask, kernel->version.operation);
  EXPECT_THAT(names_of_running(mask), ElementsAre("boxes"));
}

TEST(UsersStep, AValueOutlastsASaveThatStillAllowsIt) {
  Settings chain = joined({}, compiled(operation_source("median")));
  assign(chain.last().values, "size=9");
  EXPECT_EQ(as_options(chain), " --set size=9");
  const auto size_after = [&](const std::string& range) {
    choose(chain, compiled(median_with(range)));
    EXPECT_THAT(names_of_running(chain), ElementsAre("gray", "mine.cu"));
    return chain.last().values["size"];
  };
  EXPECT_EQ(size_after("{3, 11, 5}"), 9);
  EXPECT_EQ(size_after("{3, 11, 7}"), 7);
  assign(chain.last().values, "size = 11");
  EXPECT_EQ(size_after("{3, 9, 7}"), 7);
}

TEST(UsersStep, ItsLadderIsItsRungsAndItsFloorWhatTheyReadAndWrite) {
  const SharedKernel kernel = compiled(operation_source("transpose"));
  const Settings chain = joined({}, kernel);
  std::vector<std::string_view> names;
  for (const Trial& rung : ladder_of(chain, kernel)) {
    names.push_back(rung.version().name);
    EXPECT_EQ(version_of(by_reference(rung.settings)).name, "naive");
  }
  EXPECT_THAT(names, ElementsAre("naive", "tiled", "padded"));
  const AnyView gray({10, 10});
  EXPECT_EQ(floor_bytes(gray, chain.last()), 800U);
  Settings counting = joined({}, compiled(operation_source("histogram")));
  assign(counting.last().values, "bins=16");
  EXPECT_EQ(floor_bytes(gray, counting.last()), 100U + 4 * 16);
}

TEST(UsersStep, AWrongRungIsNeverTheFastest) {
  std::vector<Trial> trials(2);
  trials[0].measured = {{.median_us = 1}};
  trials[0].check = {.count = 1};
  trials[1].measured = {{.median_us = 2}};
  EXPECT_THAT(fastest_of(trials), ElementsAre(&trials[1]));
}

TEST(UsersStep, TheSaveBeforeCountsOnlyOnTheSameImageAndValues) {
  const auto image = std::make_shared<const live::Image>();
  const auto request_for = [&](const SharedKernel& kernel) {
    return live::Request{.image = image, .settings = joined({}, kernel), .kernel = kernel};
  };
  live::Survey last{request_for(compiled(operation_source("median")))};
  last.ladder = ladder_of(last.request.settings, last.request.kernel);
  last.ladder[0].measured = {{.median_us = 30}};
  last.ladder[1].measured = {{.median_us = 1}};
  last.ladder[1].check = {.count = 1};

  live::Request next = request_for(compiled(operation_source("median")));
  const live::Survey saved{.request = next, .save_before = timings_of_save_before(next, last)};
  ASSERT_EQ(saved.save_before.size(), 1U);
  EXPECT_EQ(saved.save_before.at("naive").median_us, 30);
  next.settings.last().block = {8, 8};
  EXPECT_EQ(timings_of_save_before(next, saved).size(), 1U);

  live::Request elsewhere = next;
  elsewhere.image = std::make_shared<const live::Image>();
  EXPECT_TRUE(timings_of_save_before(elsewhere, last).empty());
  assign(next.settings.last().values, "size=7");
  EXPECT_TRUE(timings_of_save_before(next, saved).empty());
}

}  // namespace
}  // namespace kernelscope::pipeline
