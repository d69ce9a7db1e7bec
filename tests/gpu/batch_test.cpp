// Batches, and what else a caller chooses when making an object: its device and its allocator.
#include <algorithm>
#include <map>
#include <memory_resource>

#include "tests/gpu/stack.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

constexpr Size image_size{37, 21};
constexpr int images = 3;

// A few different images, of which a batch takes each many times, in no pattern.
class Mixture {
 public:
  Mixture(Operation operation, Size size, const Variant& variant, int count) : count_(count) {
    for (int i = 0; i < std::clamp(count, 1, 5); ++i) {
      cases_.push_back(typical_case(operation, size, variant, i));
    }
    // Nothing may cross into one that is all alike, or out of it.
    if (count > 5) {
      cases_.emplace_back(operation, "zeros", Pixels(size), variant);
      cases_.emplace_back(operation, "all 255", paint(size, [](int, int) { return 255; }), variant);
    }
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const Case& operator[](int index) const {
    return cases_[(index < 5 ? index : scramble(index, 0, 0)) % cases_.size()];
  }

  [[nodiscard]] Findings findings() const {
    Findings all;
    for (int image = 0; image < count_; ++image) {
      const Findings& own = (*this)[image].findings;
      all.figures.insert(all.figures.end(), own.figures.begin(), own.figures.end());
      all.boxes.insert(all.boxes.end(), own.boxes.begin(), own.boxes.end());
      all.sums.insert(all.sums.end(), own.sums.begin(), own.sums.end());
      all.intensities.insert(all.intensities.end(), own.intensities.begin(), own.intensities.end());
      all.images.resize(all.boxes.size(), image);
    }
    return all;
  }

 private:
  int count_;
  Cases cases_;
};

// A mixture's images in a version's memory.
struct Batch {
  Batch(const Version& version, const Lane& lane, const Mixture& mixture, Spacing read = {},
        Spacing written = {})
      : input(lane,
              counted(mixture, mixture[0].variant.input_at(version.operation, nullptr,
                                                           size_of(mixture), 0, version.memory)),
              read, [&](int i) -> auto& { return mixture[i].input; }),
        intensity(lane,
                  mixture[0].variant.intensity_bytes == 0
                      ? AnyView()
                      : counted(mixture, mixture[0].variant.intensity_at(nullptr, size_of(mixture),
                                                                         0, version.memory)),
                  written, [&](int i) -> auto& { return mixture[i].intensity; }),
        output(
            lane,
            output_bytes(version.operation) == 0
                ? AnyView()
                : counted(mixture,
                          output_at(version.operation, nullptr, size_of(mixture), 0, version.memory,
                                    mixture[0].variant.output_sample(version.operation))),
            written) {}

  static Size size_of(const Mixture& mixture) { return mixture[0].input.size; }
  static AnyView counted(const Mixture& mixture, AnyView shape) {
    shape.count = mixture.count();
    return shape;
  }

  Stack input;
  Stack intensity;
  Stack output;
};

testing::AssertionResult gives_each_its_answer(AnyOperator& any, const Lane& lane,
                                               const Mixture& mixture, Spacing read,
                                               Spacing written) {
  const Batch batch(any.version(), lane, mixture, read, written);
  any(batch.input.view(), batch.intensity.view(), batch.output.view(),
      mixture[0].variant.values_for(any.version().operation), lane.stream());
  std::string wrong =
      batch.output.first_difference([&](int i) -> auto& { return mixture[i].output; });
  if (wrong.empty()) wrong = first_difference(any.download(lane.stream()), mixture.findings());
  if (wrong.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << wrong << "\n  " << mixture.count() << " of " << mixture[0].name;
}

struct BatchShape {
  Size size;
  int count;
};

// One object takes them all, so each also shows that a call leaves nothing behind.
void check_batches(const Version& version, const std::vector<BatchShape>& shapes,
                   const std::vector<Variant>& variants, std::size_t rounds) {
  Size max_size;
  int most = 1;
  std::int64_t pixels = 1;
  for (const auto& [size, count] : shapes) {
    max_size = {std::max(max_size.width, size.width), std::max(max_size.height, size.height)};
    most = std::max(most, count);
    pixels = std::max(pixels, size.pixels() * count);
  }
  const Lane lane(version.memory);
  AnyOperator any(version.operation, max_size, options_for(version, lane, most),
                  std::min<std::int64_t>(pixels, std::max(most, 1 << 19)));
  std::uint32_t turn = 0;
  for (const auto& [size, count] : shapes) {
    for (const Variant& variant : variants) {
      const Mixture mixture(version.operation, size, variant, count);
      for (std::size_t round = 0; round < rounds; ++round, ++turn) {
        const Spacing read = spacings[turn % spacings.size()];
        const Spacing written = spacings[scramble(turn, 0, 0) % spacings.size()];
        ASSERT_TRUE(gives_each_its_answer(any, lane, mixture, read, round == 0 ? read : written));
      }
    }
  }
}

TEST_P(EveryVersion, GivesEachImageOfABatchItsOwnAnswer) {
  check_batches(version(), {{image_size, 9}, {image_size, 0}, {{1, 1}, 2}, {{32, 4}, 1}},
                main_variants(version()), 2);
}

TEST_P(BatchVersion, MatchesWhereverOneImageEndsAndTheNextBegins) {
  std::vector<BatchShape> shapes;
  for (const int width : {1,  2,  7,   8,   9,   15,  16,  17,  31,  32,  33,
                          48, 64, 100, 224, 239, 256, 288, 448, 464, 479, 512}) {
    shapes.push_back(
        {{width, 1 + static_cast<int>(scramble(width, 0, 0) % 40)}, 6 + 600 / (width + 8)});
  }
  check_batches(version(), shapes, main_variants(version()), version().on_gpu() ? 4 : 1);
}

TEST_P(BatchVersion, MatchesOnBatchesOfLargerImages) {
  // The threads of `cpu` share the images of the first, and the rows of the second.
  std::vector<BatchShape> shapes{{{64, 64}, 300}, {{288, 288}, 2}};
  if (version().on_gpu()) {
    shapes.insert(shapes.end(),
                  {{{256, 256}, 7}, {{520, 300}, 6}, {{17, 3100}, 9}, {{1043, 131}, 3}});
  }
  for (const BatchShape& shape : shapes) {
    check_batches(version(), {shape}, main_variants(version()), version().on_gpu() ? 4 : 1);
  }
}

TEST_P(BatchVersion, MatchesWithEveryParameterInABatch) {
  check_batches(version(), {{{48, 19}, 11}, {{21, 9}, 13}}, all_variants(operation()), 1);
}

TEST_P(BatchVersion, MatchesOnAHundredThousandImages) {
  std::vector<Variant> variants = main_variants(version());
  if (!version().on_gpu()) variants.resize(1);
  // Each image of 16 bits has a histogram of 256 KiB.
  std::erase_if(variants, [](const Variant& variant) {
    return variant.sample == Sample::u16 && !variant.values.empty() &&
           variant.values.front().second == no_number;
  });
  check_batches(version(), {{{1, 1}, 100'000}, {{2, 2}, 70'001}}, variants, 1);
}

// More images than a kernel can number at once go in turns.
class TunedWithLittleScratch : public EveryVersion {};
INSTANTIATE(TunedWithLittleScratch,
            version.name == "tuned" &&
                (version.operation == Operation::sobel || version.operation == Operation::boxes));

TEST_P(TunedWithLittleScratch, MatchesOnMillionsOfImages) {
  check_batches(version(), {{{1, 1}, 3'500'000}}, {usual_variant()}, 1);
}

// This is the one to run under compute-sanitizer.
TEST_P(BatchVersion, RunsABatchInsideExactAllocations) {
  check_batches(version(), {{{37, 5}, 13}, {{64, 33}, 9}, {{9, 3100}, 2}}, main_variants(version()),
                2);
}

TEST_P(TunedVersion, TakesABatchInNoMoreLaunchesThanOneImage) {
  const Lane lane(version().memory);
  for (const Size size : {Size{64, 64}, Size{700, 300}}) {
    for (const Variant& variant : main_variants(version())) {
      const auto launches = [&](int count) {
        AnyOperator any(operation(), size, options_for(version(), lane, count), 1 << 16);
        KernelLog log;
        any.observe(&log);
        EXPECT_TRUE(gives_each_its_answer(any, lane, {operation(), size, variant, count}, {}, {}));
        int all = 0;
        for (const KernelReport& kernel : log.kernels()) all += kernel.launches;
        return all;
      };
      EXPECT_LE(launches(20), launches(1)) << variant.describe(operation());
    }
  }
}

TEST_P(TunedVersion, MatchesOnABatchWithEveryBlockShape) {
  const Lane lane(version().memory);
  for (const Variant& variant : main_variants(version())) {
    const Mixture mixture(operation(), {40, 1600}, variant, 7);
    AnyOperator any(operation(), {40, 1600}, options_for(version(), lane, 7), 1 << 16);
    const std::vector<BlockShape> shapes = version().blocks.accepted();
    for (std::size_t i = 0; i < shapes.size(); i += 1 + shapes.size() / 16) {
      any.set_block(shapes[i]);
      ASSERT_TRUE(gives_each_its_answer(any, lane, mixture, spacings[i % 4], spacings[i % 4]))
          << shapes[i].width << 'x' << shapes[i].height;
    }
  }
}

Options batch_options(const Version& version) {
  return {.version = std::string(version.name), .batch = images};
}

TEST_P(BoxesVersion, ABatchSharesOneTableWithAnImageColumn) {
  const Mixture mixture(operation(), image_size, {}, images);
  const Findings expected = mixture.findings();
  const auto rows = static_cast<std::uint32_t>(expected.boxes.size());
  const Lane lane(version().memory);
  const Batch batch(version(), lane, mixture);
  AnyOperator any(operation(), image_size, batch_options(version()), rows);
  any(batch.input.view(), {}, Values(operation()), lane.stream());

  const Table table = any.table();
  const auto read = [&](const void* at) {
    std::uint32_t value = 0;
    lane.copy(at, &value, sizeof value);
    lane.wait();
    return value;
  };
  ASSERT_EQ(read(table.count), rows);
  std::map<std::string_view, std::uint64_t> sums;
  for (const Table::Column& column : table.columns) {
    for (std::uint32_t row = 0; row < rows; ++row) {
      sums[column.name] += read(static_cast<const std::byte*>(column.data) + row * column.stride);
    }
  }
  for (std::uint32_t row = 0; row < rows; ++row) {
    const auto [id, x0, y0, x1, y1, area] = expected.boxes[row];
    const std::map<std::string_view, std::int64_t> cells{{"image", expected.images[row]},
                                                         {"id", id},
                                                         {"x0", x0},
                                                         {"y0", y0},
                                                         {"x1", x1},
                                                         {"y1", y1},
                                                         {"area", area}};
    for (const auto& [name, cell] : cells) sums.at(name) -= cell;
  }
  for (const auto& [name, rest] : sums) EXPECT_EQ(rest, 0U) << name;

  AnyOperator short_one(operation(), image_size, batch_options(version()), rows - 1);
  short_one(batch.input.view(), {}, Values(operation()), lane.stream());
  EXPECT_THROW(static_cast<void>(short_one.download(lane.stream())), CapacityError);
}

TEST_P(BlurVersion, RefusesABatchThatIsTooLargeOrWhoseOutputsOverlap) {
  const Lane lane(version().memory);
  const Batch batch(version(), lane, {operation(), image_size, {}, images});
  AnyView output = batch.output.view();
  AnyOperator single(operation(), image_size, {.version = std::string(version().name)});
  EXPECT_THROW(single(batch.input.view(), output, Values(operation())), ArgumentError);
  AnyOperator any(operation(), image_size, batch_options(version()));
  output.stride = output.pitch;
  EXPECT_THROW(any(batch.input.view(), output, Values(operation())), ArgumentError);
}

class CountingAllocator : public std::pmr::memory_resource {
 public:
  explicit CountingAllocator(Memory memory) : real_(allocator_of(allocation_in(memory))) {}

  std::size_t held = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    held += bytes;
    return real_->allocate(bytes, alignment);
  }
  void do_deallocate(void* data, std::size_t bytes, std::size_t alignment) override {
    held -= bytes;
    real_->deallocate(data, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::pmr::memory_resource* real_;
};

TEST_P(EveryVersion, TakesItsMemoryFromTheCallersAllocatorAndKnowsItsDevice) {
  CountingAllocator allocator(version().memory);
  const std::string name(version().name);
  {
    const AnyOperator any(operation(), image_size,
                          {.version = name, .device = 0, .allocator = &allocator}, 8);
    EXPECT_GE(allocator.held, any.workspace_bytes());
    EXPECT_LE(allocator.held, any.workspace_bytes() + 2048);
    EXPECT_EQ(any.device(), version().on_gpu() ? std::optional(0) : std::nullopt);
  }
  EXPECT_EQ(allocator.held, 0U);
  if (version().on_gpu()) {
    EXPECT_THROW(AnyOperator(operation(), image_size, {.version = name, .device = 99}, 8),
                 GpuError);
  }
}

}  // namespace
}  // namespace kernelscope::test
