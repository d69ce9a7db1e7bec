// A program written from release 0.1's docs/library.md: the names that it shows, and no others.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <kernelscope/any_operator.hpp>
#include <kernelscope/clean.hpp>
#include <kernelscope/device.hpp>
#include <kernelscope/fused_chain.hpp>
#include <kernelscope/kernelscope.hpp>
#include <kernelscope/launch.hpp>
#include <kernelscope/measure.hpp>
#include <kernelscope/morph.hpp>
#include <kernelscope/resources.hpp>
#include <kernelscope/sam.hpp>
#include <kernelscope/stopwatch.hpp>
#include <kernelscope/threshold.hpp>
#include <memory_resource>
#include <type_traits>

using namespace kernelscope;

namespace {

static_assert(std::is_same_v<Stream, cudaStream_t>);
static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, GpuError>);

constexpr Size size{16, 12};
constexpr std::size_t pixels = std::size_t{16} * 12;
constexpr int room_in_images = 16;
const Box rectangle{.id = 1, .x0 = 5, .y0 = 3, .x1 = 10, .y1 = 6, .area = 24};

// An orange 6x4 rectangle at (5, 3) on black, and then room for the results.
std::vector<std::uint8_t> scene() {
  std::vector<std::uint8_t> room(room_in_images * pixels);
  for (int y = 3; y < 7; ++y) {
    for (int x = 5; x < 11; ++x)
      std::ranges::copy(std::array{250, 120, 10}, &room[3 * (16 * y + x)]);
  }
  return room;
}

template <class Pixel, Memory memory = Memory::host>
View<Pixel, memory> view_at(void* data) {
  return {static_cast<Pixel*>(data), size.width, size.height, size.width * sizeof(Pixel)};
}

template <Memory memory, class... OptionalStream>
void run_everything(std::uint8_t* room, const Options& options, OptionalStream... stream) {
  const ColorView<memory> picture{room, size.width, size.height, 48, Channels::rgb};
  const auto image = [&](int index) {
    return view_at<std::uint8_t, memory>(room + index * pixels);
  };
  const auto labels = view_at<std::uint32_t, memory>(room + 12 * pixels);
  Gray(size, options)(picture, image(3), {.weights = GrayWeights::opencv}, stream...);
  Blur(size, options)(image(3), image(4), {.size = 3, .sigma = 0}, stream...);
  Sobel(size, options)(image(4), image(5), stream...);
  Canny canny(image(3).size(), options);
  canny(image(3), image(6), {.low = 50, .high = 150, .l2 = true}, stream...);
  EXPECT_LT(canny.workspace_bytes(), 1U << 20);
  Threshold(size, options)(
      image(3), image(7), {.level = 99, .otsu = false, .invert = false, .adaptive = 0, .offset = 0},
      stream...);
  Morph(size, options)(image(7), image(8),
                       {.action = MorphAction::dilate, .size = 3, .shape = MorphShape::disc},
                       stream...);
  Clean(size, options)(
      image(8), image(9),
      {.holes = 2, .specks = 2, .clear_border = true, .keep_largest = true, .connectivity = 4},
      stream...);

  Label label(size, options);
  label.from_ids(image(7), labels, {.background = std::nullopt, .connectivity = 8}, stream...);
  EXPECT_EQ(label.download(stream...).count, 2U);
  label(image(4), labels, {.threshold = 0, .otsu = true, .invert = false, .connectivity = 4},
        stream...);
  EXPECT_EQ(label.download(stream...).count, 1U);
  Boxes boxes(size, 4, options);
  boxes(labels, {.background = 0}, stream...);
  EXPECT_EQ(boxes.download(stream...), std::vector{rectangle});
  Measure measure(size, 4, options);
  measure(labels, image(3), {.background = 0}, stream...);
  const Measures object = measure.download(stream...).at(0);
  EXPECT_TRUE(object.box == rectangle && object.centroid_x == 7.5 && object.mean == 146);
  EXPECT_TRUE(label.summary() && boxes.boxes() && boxes.count());
  EXPECT_TRUE(measure.boxes() && measure.sums() && measure.count());
  if (memory == Memory::host) {
    EXPECT_EQ(measures_of(*measure.boxes(), *measure.sums()).diameter, object.diameter);
  }
}

void expect_released_pixels(const std::vector<std::uint8_t>& room) {
  const auto at = [&](int image, int x, int y) { return room[image * pixels + 16 * y + x]; };
  const auto lit = [&](int image) {
    return std::count(&room[image * pixels], &room[(image + 1) * pixels], 255);
  };
  EXPECT_EQ(std::tuple(at(3, 5, 3), at(4, 5, 3), at(5, 3, 4)), std::tuple(146, 82, 138));
  EXPECT_EQ(std::tuple(lit(6), lit(7), lit(8), lit(9)), std::tuple(16, 24, 44, 44));
}

TEST(ReleasedProgram, RunsEveryOperationOnTheHost) {
  for (const char* version : {"reference", "cpu"}) {
    std::vector<std::uint8_t> room = scene();
    run_everything<Memory::host>(
        room.data(), {.version = version, .allocator = std::pmr::new_delete_resource()});
    expect_released_pixels(room);
  }
}

TEST(ReleasedProgram, RunsEveryOperationOnTheDevice) {
  void* device = nullptr;
  if (cudaMalloc(&device, room_in_images * pixels) != cudaSuccess)
    GTEST_SKIP() << "there is no GPU";
  for (const char* version : {"naive", "tuned"}) {
    std::vector<std::uint8_t> room = scene();
    cudaMemcpy(device, room.data(), room.size(), cudaMemcpyDefault);
    run_everything<Memory::device>(static_cast<std::uint8_t*>(device),
                                   {.version = version, .device = 0, .stream = Stream{}}, Stream{});
    cudaMemcpy(room.data(), device, room.size(), cudaMemcpyDefault);
    expect_released_pixels(room);
  }
  EXPECT_NO_THROW(Blur(size, {.version = "naive", .block = {{32, 4}}}));
  cudaFree(device);
}

TEST(ReleasedProgram, FindsFourVersionsOfEveryOperation) {
  using enum Operation;
  for (const Operation operation :
       {gray, blur, sobel, canny, threshold, morph, clean, label, boxes, measure}) {
    for (const std::string_view name : {"reference", "cpu", "naive", "tuned"}) {
      EXPECT_EQ(std::ranges::count(versions(operation), name, &Version::name), 1);
    }
    const Version* tuned = *std::ranges::find(versions(operation), "tuned", &Version::name);
    EXPECT_FALSE(tuned->synchronises || tuned->summary.empty() || tuned->blocks.accepted().empty());
  }
  const Parameter& low = describe(canny).parameters.at(0);
  EXPECT_TRUE(low.name == "low" && low.least == 0 && low.most > 255 && !low.help.empty());
  const Operation own = add_operation("own", {.parameters = {{.name = "gain", .most = 2}}});
  EXPECT_NO_THROW(Values(own).set("gain", 2));
  EXPECT_THROW(Values(own).set("gain", 3), ArgumentError);
}

TEST(ReleasedProgram, CallsABatchAndAFusedChain) {
  std::vector<std::uint8_t> room = scene();
  const HostColorView picture{room.data(), size.width, size.height, 48, Channels::rgb};
  const auto gray = view_at<std::uint8_t>(&room[3 * pixels]);
  FusedChain blurred({Values(Operation::gray), Values(Operation::blur)}, size, {.version = "cpu"});
  blurred.set(1, Values(Operation::blur).set("size", 1));
  blurred(picture, gray, nullptr);

  AnyView images = gray;
  AnyView labels = view_at<std::uint32_t>(&room[8 * pixels]);
  images.count = labels.count = 2;
  images.stride = pixels;
  labels.stride = 4 * pixels;
  AnyOperator label(Operation::label, images.size, {.version = "cpu", .batch = 2});
  label(images, labels, Values(Operation::label).set("threshold", "otsu"), nullptr);
  EXPECT_EQ(label.download(nullptr).figures, (std::vector<std::uint32_t>{1, 0, 0, 0}));

  FusedChain boxes({Values(Operation::label).set("threshold", 127), Values(Operation::boxes)}, size,
                   {.version = "cpu"}, 4);
  boxes(gray, {}, nullptr);
  EXPECT_EQ(boxes.download(nullptr).boxes, std::vector{rectangle});
  EXPECT_TRUE(boxes.table().capacity == 4 && *boxes.table().count == 1);
  EXPECT_EQ(boxes.table().columns.at(0).name, "image");
}

TEST(ReleasedProgram, MakesASegmentersCalls) {
  std::array<std::uint8_t, 4> mask{1, 0, 1, 1};
  std::array<std::uint32_t, 4> labels{};
  std::array<std::uint32_t, 4> areas{};
  const auto row_of = []<class Pixel>(std::array<Pixel, 4>& row) {
    return HostView<Pixel>{row.data(), 4, 1, sizeof row};
  };
  sam::Components({4, 1}, {.version = "cpu"})(row_of(mask), row_of(labels), row_of(areas));
  EXPECT_EQ(areas, (std::array<std::uint32_t, 4>{1, 0, 2, 2}));
  std::array<float, 4> box{};
  sam::MasksToBoxes({4, 1}, {.version = "cpu"})(row_of(mask), box.data());
  EXPECT_EQ(box, (std::array<float, 4>{0, 0, 3, 0}));

  std::array<float, 4> scores{2, -1, 2, 2};
  std::array<float, 4> filled{};
  AnyView in = row_of(labels);
  in.sample = Sample::f32;
  AnyView out = in;
  in.data = scores.data();
  out.data = filled.data();
  sam::FillHoles({4, 1}, {.version = "cpu"})(in, out, 1);
  EXPECT_EQ(filled[1], 0.1F);
}

TEST(ReleasedProgram, IsToldOfAFullTableAndOfBadArguments) {
  std::array<std::int16_t, 6> ids{-1, 0, 5, 5, 0, 9};
  const HostView<std::int16_t> all{ids.data(), 3, 2, 6};
  Boxes boxes(all.size(), 2, {.version = "cpu"});
  boxes(all.crop(1, 0, {2, 2}));
  EXPECT_EQ(boxes.download().back().id, 9U);
  boxes(all, {.background = std::nullopt});
  try {
    static_cast<void>(boxes.download());
    FAIL() << "three ids fitted a capacity of two";
  } catch (const CapacityError& error) {
    EXPECT_EQ(error.needed(), 3U);
  }
  EXPECT_THROW(Values(Operation::blur).set("size", 4), ArgumentError);
  EXPECT_THROW(Blur(size, {.version = "best"}), ArgumentError);
  static_assert(std::is_same_v<decltype(std::declval<GpuError>().cuda_error()), int>);
}

}  // namespace
