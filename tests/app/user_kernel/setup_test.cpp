// What a schedule does with set-up, __constant__ arrays and further inputs.
#include <gmock/gmock.h>

#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/app/user_kernel/launch_log.hpp"

namespace kernelscope::user_kernel {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::ThrowsMessage;

SharedKernel file_with_setup() {
  return compiled(operation_file(
      "__constant__ float table[2][3]; __global__ void fill(float*) {} __global__ void "
      "more(float*) {} "
      "__global__ void use(const float*, const ks::u16*, ks::u8* out) { *out = table[1][2]; }",
      R"(auto in = op.input<ks::u16>(); auto out = op.output<ks::u8>(in.width, in.height);
         auto weights = op.input<float>("weights");
         auto other = op.input<ks::u16>("other", in.width, in.height);
         auto made = op.scratch<float>(weights.width, weights.height);
         op.setup([&] { op.launch<fill>({}, made); op.copy_to<table>(made); });
         op.rung("a"); op.launch<use>({}, made, other, out);
         op.rung("b"); op.setup([&] { op.repeat(2, [&](auto) { op.launch<more>({}, made); }); });
         op.launch<use>({}, made, in, out);)"));
}

Schedule schedule_with(const Kernel& kernel, Size weights, Size other = {8, 4}) {
  RunInputs inputs{
      .rung = kernel.rung, .input = input_shape(kernel, AnyView({8, 4})), .block = {32, 8}};
  const std::vector<int> places = further_inputs(kernel.file->plan);
  inputs.further.at(places.at(0)) = weights;
  inputs.further.at(places.at(1)) = other;
  return {kernel.file->plan, inputs};
}

auto named(const char* name) { return Field(&Asked::name, name); }

TEST(Setup, IsNoPartOfARunAndARungHasItsOwnAfterThatOfAll) {
  const std::vector<SharedKernel> rungs = rungs_of(file_with_setup());
  for (const SharedKernel& rung : rungs) {
    EXPECT_THAT(rung->version.stages, ElementsAre("use"));
    LaunchLog log(*rung->file);
    Schedule schedule = schedule_with(*rung, {3, 2});
    schedule.run(log);
    EXPECT_THAT(std::exchange(log.asked, {}), ElementsAre(named("use")));
    schedule.set_up(log);
    if (rung == rungs.front()) {
      EXPECT_THAT(log.asked, ElementsAre(named("fill"), named("copy")));
    } else {
      EXPECT_THAT(log.asked,
                  ElementsAre(named("fill"), named("copy"), named("more"), named("more")));
    }
  }
  EXPECT_THAT(rungs.front()->file->symbols.constants, ElementsAre("table"));
}

TEST(Setup, RefusesMoreItemsThanTheArrayHolds) {
  const SharedKernel kernel = file_with_setup();
  LaunchLog log(*kernel->file);
  EXPECT_THAT([&] { schedule_with(*kernel, {7, 1}).set_up(log); },
              ThrowsMessage<KernelError>(HasSubstr("has 7 items, and the array holds 6")));
}

TEST(FurtherInput, HasItsOwnSizeUnlessTheFileStatesOne) {
  const SharedKernel kernel = file_with_setup();
  EXPECT_NO_THROW(schedule_with(*kernel, {100, 7}).check_further_inputs());
  EXPECT_THAT([&] { schedule_with(*kernel, {1, 1}, {4, 8}).check_further_inputs(); },
              ThrowsMessage<KernelError>("line 7: the input other is 4x8, and must be 8x4"));
}

TEST(Resizing, TilesLieOverTheOutputOrTheInputAsTheLaunchSays) {
  const SharedKernel kernel = compiled(operation_file(
      "__global__ void k(ks::u8*) {}",
      R"(auto in = op.gray_input(); auto out = op.output<ks::u8>(2 * in.width, 2 * in.height);
         op.rung("a"); op.launch<k>({.over = out}, out); op.launch<k>({.over = in}, out);)"));
  const auto asked = launches_of(*kernel, Values(kernel->version.operation), {100, 50});
  EXPECT_EQ(asked.at(0).grid.covered({100, 50}), (Size{200, 100}));
  EXPECT_EQ(asked.at(0).grid.tile, (Size{32, 8}));
  EXPECT_EQ(asked.at(1).grid.covered({100, 50}), (Size{100, 50}));
}

}  // namespace
}  // namespace kernelscope::user_kernel
