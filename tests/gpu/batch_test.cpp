// Batches, and what else a caller chooses when making an object: its device and its allocator.
#include <map>
#include <memory_resource>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

constexpr Size image_size{37, 21};
constexpr int images = 3;

// The cases' images one after another, with a gap between them.
struct Batch {
  Batch(const Version& version, const Cases& cases) : lane(version.memory) {
    const Case& first = cases.front();
    const auto place = [&](Buffer& buffer, AnyView view) {
      view.count = images;
      view.stride = view.pitch * image_size.height + 20;
      buffer = lane.allocate(view.stride * images);
      view.data = buffer.data();
      return view;
    };
    input = place(input_bytes, first.variant.input_at(version.operation, nullptr, image_size,
                                                      first.input.row_bytes(), version.memory));
    output = place(output_bytes, output_at(version.operation, nullptr, image_size,
                                           first.output.row_bytes(), version.memory));
    if (first.variant.intensity_bytes > 0) {
      intensity = place(intensity_bytes,
                        first.variant.intensity_at(nullptr, image_size, first.intensity.row_bytes(),
                                                   version.memory));
    }
    for (int i = 0; i < images; ++i) {
      lane.copy(cases[i].input.bytes.data(), input.image(i).data, cases[i].input.bytes.size());
      if (intensity.empty()) continue;
      lane.copy(cases[i].intensity.bytes.data(), intensity.image(i).data,
                cases[i].intensity.bytes.size());
    }
  }

  Lane lane;
  Buffer input_bytes;
  Buffer intensity_bytes;
  Buffer output_bytes;
  AnyView input;
  AnyView intensity;
  AnyView output;
};

Cases three_cases(Operation operation, const Variant& variant) {
  Cases cases;
  for (int i = 0; i < images; ++i) cases.push_back(typical_case(operation, image_size, variant, i));
  return cases;
}

Findings together(const Cases& cases) {
  Findings all;
  for (std::uint32_t image = 0; image < cases.size(); ++image) {
    const Findings& own = cases[image].findings;
    all.figures.insert(all.figures.end(), own.figures.begin(), own.figures.end());
    all.boxes.insert(all.boxes.end(), own.boxes.begin(), own.boxes.end());
    all.sums.insert(all.sums.end(), own.sums.begin(), own.sums.end());
    all.images.resize(all.boxes.size(), image);
  }
  return all;
}

Options batch_options(const Version& version) {
  return {.version = std::string(version.name), .batch = images};
}

TEST_P(EveryVersion, GivesEachImageOfABatchItsOwnAnswer) {
  AnyOperator any(operation(), image_size, batch_options(version()), 2000);
  for (const Variant& variant : main_variants(operation())) {
    const Cases cases = three_cases(operation(), variant);
    Batch batch(version(), cases);
    any(batch.input, batch.intensity, batch.output, variant.values_for(operation()),
        batch.lane.stream());
    EXPECT_EQ(first_difference(any.download(batch.lane.stream()), together(cases)), "");
    for (int i = 0; i < images && !cases[i].output.bytes.empty(); ++i) {
      std::vector<std::uint8_t> got(cases[i].output.bytes.size());
      batch.lane.copy(batch.output.image(i).data, got.data(), got.size());
      batch.lane.wait();
      EXPECT_EQ(got, cases[i].output.bytes) << cases[i].name << ", image " << i;
    }
    batch.input.count = batch.output.count = 0;
    any(batch.input, batch.output, variant.values_for(operation()), batch.lane.stream());
    EXPECT_EQ(any.download(batch.lane.stream()), Findings{});
  }
}

TEST_P(BoxesVersion, ABatchSharesOneTableWithAnImageColumn) {
  const Cases cases = three_cases(operation(), {});
  const Findings expected = together(cases);
  const auto rows = static_cast<std::uint32_t>(expected.boxes.size());
  const Batch batch(version(), cases);
  AnyOperator any(operation(), image_size, batch_options(version()), rows);
  any(batch.input, {}, Values(operation()), batch.lane.stream());

  const Table table = any.table();
  const auto read = [&](const void* at) {
    std::uint32_t value = 0;
    batch.lane.copy(at, &value, sizeof value);
    batch.lane.wait();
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
  short_one(batch.input, {}, Values(operation()), batch.lane.stream());
  EXPECT_THROW(static_cast<void>(short_one.download(batch.lane.stream())), CapacityError);
}

TEST_P(BlurVersion, RefusesABatchThatIsTooLargeOrWhoseOutputsOverlap) {
  Batch batch(version(), three_cases(operation(), {}));
  AnyOperator single(operation(), image_size, {.version = std::string(version().name)});
  EXPECT_THROW(single(batch.input, batch.output, Values(operation())), ArgumentError);
  AnyOperator any(operation(), image_size, batch_options(version()));
  batch.output.stride = batch.output.pitch;
  EXPECT_THROW(any(batch.input, batch.output, Values(operation())), ArgumentError);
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
