// A user's operation as a step of the chain, with its ladder.
#include <gmock/gmock.h>

#include "app/live/results.hpp"
#include "app/user_kernel/starter.hpp"
#include "tests/app/chain/operations_of.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope {
namespace {

using testing::ElementsAre;
using user_kernel::compiled;
using user_kernel::operation_source;

std::vector<std::string_view> names_of_running(const Settings& settings) {
  std::vector<std::string_view> names;
  for (const Operation operation : operations_of(settings)) names.push_back(name_of(operation));
  return names;
}

Settings chain_with(const SharedKernel& kernel, const StepOptions& options = {}) {
  return chain_for(kernel->version.operation, kernel, options);
}

TEST(UsersStep, OnlyAGrayFilterFeedsLaterSteps) {
  Settings chain = chain_with(compiled(operation_source("median")));
  assign(chain.last().values, "size=9");
  EXPECT_EQ(as_options(chain), " --set size=9");
  chain.insert(2, {Values(Operation::canny)});
  EXPECT_THAT(names_of_running(chain), ElementsAre("gray", "mine.cu", "canny"));
  // Canny's ladder and its reference all take the definition's answer.
  const Settings reference = by_reference(chain);
  EXPECT_EQ(version_of(reference).name, "reference");
  EXPECT_EQ(reference.steps[1].user_kernel->rung, 0);

  chain.steps[1] = chain_with(compiled(operation_source("histogram"))).last();
  EXPECT_THROW(validate(chain), ArgumentError);
}

TEST(UsersStep, ColourTakesThePlaceOfGray) {
  EXPECT_THAT(names_of_running(chain_with(compiled(operation_source("transpose")))),
              ElementsAre("mine.cu"));
}

TEST(UsersStep, IdsComeFromAMaskOrFromLabel) {
  const SharedKernel kernel = compiled(user_kernel::operation_file(
      "__global__ void k() {}",
      R"(op.ids_input(); op.array_output<int>(1); op.rung("a"); op.launch<k>({});)"));
  EXPECT_THAT(names_of_running(chain_with(kernel)), ElementsAre("mine.cu"));
  EXPECT_EQ(background_of(chain_with(kernel)), 0U);
  EXPECT_THAT(names_of_running(chain_with(kernel, {"threshold"})),
              ElementsAre("gray", "threshold", "label", "mine.cu"));
}

TEST(UsersStep, ItsLadderIsItsRungsAndItsFloorWhatTheyReadAndWrite) {
  const SharedKernel kernel = compiled(operation_source("transpose"));
  const Settings chain = chain_with(kernel);
  std::vector<std::string_view> names;
  for (const Trial& rung : ladder_of(chain, kernel)) {
    names.push_back(rung.version().name);
    EXPECT_EQ(version_of(by_reference(rung.settings)).name, "naive");
  }
  EXPECT_THAT(names, ElementsAre("naive", "tiled", "padded"));
  const AnyView gray({10, 10});
  EXPECT_EQ(floor_bytes(gray, chain.last()), 800U);
  Settings counting = chain_with(compiled(operation_source("histogram")));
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
    return live::Request{.image = image, .settings = chain_with(kernel), .kernel = kernel};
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
}  // namespace kernelscope
