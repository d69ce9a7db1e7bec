// What a rung launches, with which grids and arguments. No GPU is needed to know.
#include <gmock/gmock.h>

#include "app/user_kernel/core/source.hpp"
#include "app/user_kernel/starter.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"
#include "tests/app/user_kernel/launch_log.hpp"
#include "tests/released/files.hpp"

namespace kernelscope::user_kernel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// One rung from gray to an array, whose work starts on line 6.
SharedKernel one_rung(const std::string& kernels, const std::string& work) {
  return compiled(
      operation_file(kernels,
                     "[[maybe_unused]] auto in = op.gray_input(); [[maybe_unused]] auto "
                     "out = op.array_output<int>(4); op.rung(\"a\");\n" +
                         work));
}

Values initial(const SharedKernel& kernel) { return Values(kernel->version.operation); }

std::vector<std::string> names_in(const std::vector<Asked>& asked) {
  std::vector<std::string> names(asked.size());
  std::ranges::transform(asked, names.begin(), &Asked::name);
  return names;
}

std::array<unsigned, 5> shape_of(const Grid& grid) {
  return {grid.blocks.x, grid.blocks.y, grid.blocks.z, grid.threads.x, grid.threads.y};
}

TEST(Schedule, ATransposeSwapsItsOutputsSidesAndCoversItsInput) {
  const SharedKernel padded = compiled(operation_source("transpose"));
  const AnyView output = output_shape(*padded, AnyView({100, 33}), initial(padded));
  EXPECT_EQ(output.size, (Size{33, 100}));
  EXPECT_EQ(output.channels, Channels::rgba);
  EXPECT_EQ(schedule_of(*padded, initial(padded), {100, 33}).region(1).pitch, 33U * 4);

  const Asked tiled = launches_of(*padded, initial(padded), {100, 33}).at(0);
  EXPECT_THAT(shape_of(tiled.grid), ElementsAre(4, 2, 1, 32, 8));
  EXPECT_EQ(tiled.grid.tile, (Size{32, 32}));
  EXPECT_EQ(tiled.argument<std::byte*>(0), LaunchLog::address_of(0));
  EXPECT_EQ(tiled.argument<std::byte*>(1), LaunchLog::address_of(1));
  EXPECT_EQ(tiled.argument<int>(2), 100);
  EXPECT_EQ(tiled.argument<int>(3), 33);

  const Asked naive =
      launches_of(*find_rung(padded, "naive"), initial(padded), {100, 33}, {{4, 16}}).at(0);
  EXPECT_THAT(shape_of(naive.grid), ElementsAre(25, 3, 1, 4, 16));
  EXPECT_TRUE(naive.grid.shaped);
}

TEST(Schedule, SizesFollowTheParametersAndTheBlockShape) {
  const SharedKernel tall = compiled(operation_source("histogram"));
  const Values bins = initial(tall).set("bins", 17);
  EXPECT_EQ(output_shape(*tall, AnyView({9, 9}), bins).size, (Size{17, 1}));
  const std::vector<Asked> asked = launches_of(*tall, bins, {640, 480}, {{64, 4}});
  ASSERT_THAT(names_in(asked), ElementsAre("zero", "privately<32>"));
  EXPECT_EQ(asked[0].argument<std::byte*>(0), asked[1].argument<std::byte*>(1));
  EXPECT_THAT(shape_of(asked[1].grid), ElementsAre(10, 4, 1, 64, 4));
  EXPECT_EQ(asked[1].grid.shared_bytes, 68U);

  const SharedKernel median = compiled(operation_source("median"));
  EXPECT_EQ(launches_of(*median, initial(median).set("size", 7), {9, 9}, {{16, 2}})
                .at(0)
                .grid.shared_bytes,
            22U * 8);
}

TEST(Schedule, AGridThatIsNotOverTheImageHasNoTileAndOneOverNothingIsSkipped) {
  const SharedKernel kernel =
      one_rung("__global__ void k() {}",
               "op.launch<k>({.over = {in.width * in.height}, .block = {256}});"
               "op.launch<k>({.over = {2 * op.multiprocessors}, .tile = {1}});"
               "op.launch<k>({.over = {in.width / 1000}});");
  const std::vector<Asked> asked = launches_of(*kernel, initial(kernel), {100, 33});
  ASSERT_EQ(asked.size(), 2U);
  EXPECT_THAT(shape_of(asked[0].grid), ElementsAre(13, 1, 1, 256, 1));
  EXPECT_FALSE(asked[0].grid.shaped);
  EXPECT_EQ(asked[0].grid.tile, Size{});
  EXPECT_THAT(shape_of(asked[1].grid), ElementsAre(264, 1, 1, 32, 8));
}

TEST(Schedule, ArithmeticAndConversionsAreThoseOfCxx) {
  const SharedKernel kernel = one_rung(
      "enum class Edge : short { wrap = 2 }; __global__ void k(int, int, int, double, float, "
      "size_t,"
      " bool, ks::u8, long long, Edge, int, int, unsigned, int) {}",
      "auto gain = op.real(\"gain\", {0, 1, 0.25}); auto w = in.width;"
      "op.launch<k>({}, w / 2, -w / 2, -w % 4, w / 2.0, w * gain, w * w * 1000000000, gain,"
      " min(w, 3) + max(w, 3), -w, Edge::wrap, ceil_div(w, 2) + ceil_div(w, 7),"
      " (w < 7) + 2 * (w <= 7) + 4 * (w > 6) + 8 * (w >= 8) + 16 * (w == 7) + 32 * (w != 7),"
      " 0xffffffffU, ks::Number(9) / 2);");
  const Asked asked = launches_of(*kernel, initial(kernel), {7, 1}).at(0);
  EXPECT_EQ(asked.argument<int>(0), 3);
  EXPECT_EQ(asked.argument<int>(1), -3);
  EXPECT_EQ(asked.argument<int>(2), -3);
  EXPECT_EQ(asked.argument<double>(3), 3.5);
  EXPECT_EQ(asked.argument<float>(4), 1.75F);
  EXPECT_EQ(asked.argument<std::size_t>(5), 49'000'000'000U);
  EXPECT_EQ(asked.argument<std::uint8_t>(6), 1);
  EXPECT_EQ(asked.argument<std::uint8_t>(7), 10);
  EXPECT_EQ(asked.argument<long long>(8), -7);
  EXPECT_EQ(asked.argument<short>(9), 2);
  EXPECT_EQ(asked.argument<int>(10), 5);
  EXPECT_EQ(asked.argument<int>(11), 2 + 4 + 16);
  EXPECT_EQ(asked.argument<unsigned>(12), 0xffffffffU);
  EXPECT_EQ(asked.argument<int>(13), 4);
}

TEST(Schedule, ShiftsAndLogicAreThoseOfCxx) {
  const SharedKernel kernel =
      one_rung("__global__ void k(int, int, int, int) {}",
               "auto w = in.width; op.repeat(4, [&](auto pass) {"
               " op.launch<k>({}, w << pass, w >> pass, -w >> pass,"
               "  !pass + 2 * (pass && w) + 4 * (pass > 2 || !w) + 8 * (0.5 && pass - 1)); });");
  const std::vector<Asked> asked = launches_of(*kernel, initial(kernel), {13, 1});
  ASSERT_EQ(asked.size(), 4U);
  constexpr std::array logic{1 + 8, 2, 2 + 8, 2 + 4 + 8};
  for (int pass = 0; pass < 4; ++pass) {
    EXPECT_EQ(asked[pass].argument<int>(0), 13 << pass);
    EXPECT_EQ(asked[pass].argument<int>(1), 13 >> pass);
    EXPECT_EQ(asked[pass].argument<int>(2), -13 >> pass);
    EXPECT_EQ(asked[pass].argument<int>(3), logic.at(pass));
  }
}

TEST(Schedule, AKernelMayReadABufferAsAnotherTypeOrAsVolatile) {
  const SharedKernel kernel = one_rung(
      "__global__ void k(const uint4* __restrict__, int2*, const volatile ks::u8*, volatile int*,"
      " const short*) {}",
      "op.launch<k>({}, in.as<uint4>(), out.as<int2>(), in, out, op.scratch<int>(9).as<short>());");
  const Asked asked = launches_of(*kernel, initial(kernel), {16, 1}).at(0);
  for (const auto& [argument, buffer] : {std::pair{0, 0}, {1, 1}, {2, 0}, {3, 1}, {4, 2}}) {
    EXPECT_EQ(asked.argument<std::byte*>(argument), LaunchLog::address_of(buffer));
  }
  EXPECT_TRUE(schedule_of(*kernel, initial(kernel), {16, 1}).uses(2));
}

TEST(Schedule, AlignedRowsHoldWholePixels) {
  const SharedKernel kernel = compiled(
      operation_file("__global__ void k(ks::Image<const uchar3>, const ks::u8*, float*, size_t) {}",
                     "op.align_rows(16); auto in = op.rgb_input();"
                     "auto out = op.output<float3>(in.width, 2, {.absolute = 1});"
                     "op.rung(\"a\"); op.launch<k>({}, in, in, out, out.pitch);"));
  const Asked asked = launches_of(*kernel, initial(kernel), {17, 5}).at(0);
  const auto image = asked.argument<ks::Image<std::byte>>(0);
  EXPECT_EQ((Size{image.width, image.height}), (Size{17, 5}));
  EXPECT_EQ(image.pitch, 32U * 3);
  EXPECT_EQ(asked.argument<std::byte*>(1), image.data);
  EXPECT_EQ(asked.argument<std::size_t>(3), 20U * 12);
}

TEST(Schedule, RepeatsNestAndCountTheirOwnPasses) {
  const SharedKernel kernel =
      one_rung("__global__ void step(unsigned*, int) {} __global__ void last() {}",
               "op.repeat_until_clear([&](auto again, auto round) {"
               "  op.repeat(2, [&](auto pass) { op.launch<step>({}, again, 10 * round + pass); });"
               "  op.when(round == 1, [&] { op.zero(out); });"
               "});"
               "op.repeat(0, [&](auto) { op.zero(out); });"
               "op.launch<last>({});");
  EXPECT_TRUE(kernel->version.synchronises);
  const auto asked = launches_of(*kernel, initial(kernel), {1, 1}, {}, {true, false});
  ASSERT_THAT(names_in(asked),
              ElementsAre("step", "step", "flag", "step", "step", "zero", "flag", "last"));
  for (const auto& [place, value] : {std::pair(0, 0), {1, 1}, {3, 10}, {4, 11}}) {
    EXPECT_EQ(asked[place].argument<int>(1), value);
  }
}

TEST(Schedule, ARungHasOnlyItsOwnScratch) {
  const SharedKernel second =
      one_rung("__global__ void k(int*) {}",
               "op.launch<k>({}, op.scratch<int>(in.width, 3)); op.rung(\"b\");"
               "op.launch<k>({}, op.scratch<int>(op.block.height));");
  const Schedule schedule = schedule_of(*second, initial(second), {5, 5});
  EXPECT_FALSE(schedule.uses(2));
  EXPECT_TRUE(schedule.uses(3));
  EXPECT_EQ(schedule.region(3).bytes(), 8U * 4);
}

TEST(Schedule, WhatCannotBeForThisImageNamesItsLine) {
  const SharedKernel kernel =
      one_rung("__global__ void k(int*, ks::u8) {}",
               "auto half = op.scratch<int>(in.width / 2);\n"
               "op.launch<k>({.shared_bytes = 64 / (in.height - 2)}, half, in.width);");
  const auto fails = [&](Size size, const std::string& words) {
    EXPECT_THAT([&] { launches_of(*kernel, initial(kernel), size); },
                ThrowsMessage<KernelError>(HasSubstr(words)));
  };
  fails({1, 3}, "line 6: the width or length comes to 0");
  fails({4, 1}, "line 7: .shared_bytes comes to -64");
  fails({4, 2}, "line 7: .shared_bytes comes to inf");
  fails({256, 3}, "line 7: argument 2 comes to 256");
}

TEST(Schedule, FormatOneKeepsItsPaddingScratchAndPasses) {
  const SharedKernel canny = compiled(read_source(test::released_file("kernels/canny.cu")));
  const Schedule schedule = schedule_of(*canny, initial(canny), {451, 93});
  EXPECT_EQ(schedule.region(0).pitch, 512U);
  EXPECT_EQ(schedule.region(1).pitch, 512U);
  EXPECT_EQ(schedule.region(2).bytes(), 4U * 512 * 93);
  EXPECT_TRUE(schedule.uses(2) && schedule.uses(3));
  const auto asked = launches_of(*canny, initial(canny), {3, 70'001}, {{8, 1}}, {true, false});
  ASSERT_THAT(names_in(asked), ElementsAre("kernel", "flag", "kernel", "flag"));
  EXPECT_EQ(asked[0].argument<int>(0), 0);
  EXPECT_EQ(asked[2].argument<int>(0), 1);
  EXPECT_THAT(shape_of(asked[0].grid), ElementsAre(1, 35'001, 2, 8, 1));
}

TEST(Schedule, AStarterLaunchesOnlyWhatItsValuesCallFor) {
  const SharedKernel kernel = compiled(starter_source(Operation::threshold));
  const auto launched = [&](const Values& values) {
    return names_in(launches_of(*kernel, values, {9, 9}));
  };
  EXPECT_THAT(launched(initial(kernel)), ElementsAre("cut"));
  EXPECT_THAT(launched(initial(kernel).set("level", "otsu")),
              ElementsAre("zero", "count_levels", "find_otsu", "raise_level", "cut"));
  EXPECT_THAT(launched(initial(kernel).set("adaptive", 5)),
              ElementsAre("sum_rows", "cut_at_means"));
}

}  // namespace
}  // namespace kernelscope::user_kernel
