#include "gpu/runtime/engine.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// Coordinates with a tile and its halo added must fit an int, and pixel indices 32 bits.
constexpr int max_side = 1 << 24;
constexpr std::int64_t max_pixels = 4'000'000'000;

// Hash tables have at least twice as many slots, numbered in 32 bits.
constexpr u32 max_capacity = 1U << 30;

// Within each image.
void sort_by_id(Findings& found) {
  std::vector<u64> keys(found.boxes.size());  // an id, and below it its row
  for (u32 row = 0; row < keys.size(); ++row) keys[row] = u64{found.boxes[row].id} << 32 | row;
  for (auto first = found.images.begin(); first != found.images.end();) {
    const auto last = std::upper_bound(first, found.images.end(), *first);
    const auto own = keys.begin() + (first - found.images.begin());
    std::sort(own, own + (last - first));
    first = last;
  }
  const auto reorder = [&](auto& rows) {
    const auto unsorted = rows;
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = unsorted[static_cast<u32>(keys[i])];
  };
  reorder(found.boxes);
  reorder(found.sums);
}

}  // namespace

void refuse(const Version& version, std::string_view why) {
  throw ArgumentError(concat(name_of(version.operation), ' ', version.name, ": ", why));
}

Engine::Engine(Operation operation, Size max_size, u32 capacity, const Options& options)
    : rung_(find_rung(operation, options.version)),
      description_(describe(operation)),
      max_size_(max_size),
      max_batch_(options.batch) {
  if (max_size.width < 1 || max_size.height < 1 || max_size.width > max_side ||
      max_size.height > max_side || max_size.pixels() > max_pixels) {
    refuse(version(), concat("the size is ", max_size, "; each side must be from 1 to ", max_side,
                             ", with at most ", max_pixels, " pixels"));
  }
  if (max_batch_ < 1)
    refuse(version(), concat("the batch is ", max_batch_, "; it must be 1 or more"));
  if (description_.output == Kind::table) {
    if (capacity < 1 || capacity > max_capacity) {
      refuse(version(),
             concat("the capacity is ", capacity, "; it must be from 1 to ", max_capacity));
    }
    context_.capacity = capacity;
  }
  context_.block = version().blocks.preferred;
  if (options.block) set_block(*options.block);
  if (version().on_gpu()) {
    device_ = options.device ? *options.device : current_device_index();
    if (device_ < 0) refuse(version(), concat("the device is ", device_, "; they count from 0"));
  }
  const OnDevice on_device(device_);
  if (version().on_gpu()) {
    const LoadedCode code = loaded_code();
    context_.multiprocessors = code.multiprocessors;
    context_.can_start_early = code.can_start_early;
  }
  if (rung_.reserve != nullptr) {
    Arena arena(nullptr, max_size, context_.capacity);
    rung_.reserve(arena);
    workspace_ = allocate(arena.used(), options);
    context_.workspace = workspace_.data();
  }
  Arena counting(nullptr, max_size, context_.capacity);
  static_cast<void>(take_results(counting));
  results_memory_ = allocate(counting.used(), options);
  if (!version().on_gpu()) std::fill_n(results_memory_.data(), counting.used(), std::byte{});
  Arena arena(results_memory_.data(), max_size, context_.capacity);
  results_ = take_results(arena);
}

Engine::Results Engine::take_results(Arena& arena) const {
  const auto take_rows = [&] {
    return Rows{arena.take<Box>(arena.capacity),
                description_.has_sums ? arena.take<Sums>(arena.capacity) : nullptr, arena.capacity,
                arena.take<u32>(1)};
  };
  Results results;
  if (const std::size_t each = description_.figures.size(); each > 0) {
    results.figures = arena.take<u32>(each * max_batch_);
  }
  if (description_.output != Kind::table) return results;
  results.rows = take_rows();
  results.images = arena.take<u32>(max_batch_ > 1 ? arena.capacity : 1);
  if (max_batch_ > 1) results.one_image = take_rows();
  return results;
}

Buffer Engine::allocate(std::size_t bytes, const Options& options) const {
  Buffer buffer(options.allocator != nullptr ? options.allocator
                                             : allocator_of(allocation_in(version().memory)),
                bytes);
  if (bytes == 0 || !version().on_gpu()) return buffer;
  // The caller's stream may not wait for the default one, so the zeros must be there on return.
  const OwnedStream stream = make_stream();
  check_cuda(cudaMemsetAsync(buffer.data(), 0, bytes, stream.get()), "clearing the workspace");
  synchronise(stream.get());
  return buffer;
}

std::vector<AnyView> Engine::scratch_images(Size image) const {
  std::vector<AnyView> images;
  const std::function note = [&](void* data, std::size_t pitch, int pixel_bytes) {
    AnyView& view = images.emplace_back(image, integer_sample(pixel_bytes));
    view.data = data;
    view.pitch = pitch;
    view.memory = version().memory;
  };
  Arena arena(workspace_.data(), image, context_.capacity);
  arena.on_plane = &note;
  if (rung_.reserve != nullptr) rung_.reserve(arena);
  return images;
}

void Engine::set_block(BlockShape block) {
  if (!version().blocks.accepts(block)) {
    refuse(version(), concat("the block shape ", block, " is not accepted; it takes ",
                             version().blocks.describe()));
  }
  context_.block = block;
}

void Engine::run(const AnyView& input, const AnyView& output, const Values& values, Stream stream,
                 const AnyView& second) {
  if (values.operation() != version().operation) {
    refuse(version(), concat("the values are those of ", name_of(values.operation())));
  }
  check_views(version(), {input, second, output, values, nullptr, {}}, max_size_, max_batch_);
  const OnDevice on_device(device_);
  Context context = context_;
  context.image = input.size;
  context.stream = stream;
  images_run_ = input.count;
  if (input.count == 0 && rows().count != nullptr) {
    if (version().on_gpu()) return context.clear(rows().count, sizeof(u32));
    *rows().count = 0;
  }
  for (int image = 0; image < input.count; ++image) {
    rung_.run({.input = input.image(image),
               .second = second.empty() ? second : second.image(image),
               .output = output.empty() ? output : output.image(image),
               .values = values,
               .figures = results_.figures + image * description_.figures.size(),
               .rows = gathers_rows() ? results_.one_image : rows()},
              context);
    if (gathers_rows()) {
      append_rows(results_.one_image, image, rows(), results_.images, version().memory, context);
    }
  }
}

Table Engine::table() const {
  if (description_.output != Kind::table) return {};
  const Box& first = *rows().boxes;
  Table table{{{"image", Sample::u32, results_.images, gathers_rows() ? sizeof(u32) : 0},
               {"id", Sample::u32, &first.id, sizeof first},
               {"x0", Sample::i32, &first.x0, sizeof first},
               {"y0", Sample::i32, &first.y0, sizeof first},
               {"x1", Sample::i32, &first.x1, sizeof first},
               {"y1", Sample::i32, &first.y1, sizeof first},
               {"area", Sample::u32, &first.area, sizeof first}},
              rows().capacity,
              rows().count};
  if (const Sums* sums = rows().sums) {
    for (const auto& [name, total] : {std::pair{"x", &sums->x},
                                      {"y", &sums->y},
                                      {"xx", &sums->xx},
                                      {"yy", &sums->yy},
                                      {"xy", &sums->xy},
                                      {"sides", &sums->sides},
                                      {"corners", &sums->corners},
                                      {"intensity", &sums->intensity}}) {
      table.columns.push_back({name, Sample::u64, total, sizeof(Sums)});
    }
    table.columns.push_back({"min", Sample::u32, &sums->min, sizeof(Sums)});
    table.columns.push_back({"max", Sample::u32, &sums->max, sizeof(Sums)});
  }
  return table;
}

template <class T>
std::vector<T> Engine::fetch(const T* from, std::size_t count, Stream stream) const {
  if (!version().on_gpu() || count == 0) return {from, from + count};
  std::vector<T> fetched(count);
  check_cuda(
      cudaMemcpyAsync(fetched.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost, stream),
      "downloading results");
  synchronise(stream);
  return fetched;
}

Findings Engine::download(Stream stream) const {
  const OnDevice on_device(device_);
  Findings found{.figures = fetch(figures(), images_run_ * description_.figures.size(), stream)};
  if (description_.output != Kind::table) {
    if (version().on_gpu() && found.figures.empty()) synchronise(stream);
    return found;
  }
  const u32 count = fetch(rows().count, 1, stream).front();
  if (count > rows().capacity) {
    throw CapacityError(
        concat(name_of(version().operation), ": there are at least ", count,
               " ids and the capacity is ", rows().capacity, "; make an object with a larger one"),
        count);
  }
  found.boxes = fetch(rows().boxes, count, stream);
  found.images = gathers_rows() ? fetch(results_.images, count, stream) : std::vector<u32>(count);
  if (rows().sums != nullptr) found.sums = fetch(rows().sums, count, stream);
  sort_by_id(found);
  return found;
}

}  // namespace kernelscope::detail
