#include <algorithm>

#include "gpu/boxes/job.hpp"
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using namespace detail;

// The results are the count, then the boxes from here on.
constexpr std::size_t boxes_offset = 128;

u32* count_in(const Engine& engine) { return reinterpret_cast<u32*>(engine.results()); }
Box* boxes_in(const Engine& engine) {
  return reinterpret_cast<Box*>(engine.results() + boxes_offset);
}

u32 checked_capacity(u32 capacity) {
  // The tables have at least twice as many slots, numbered in 32 bits.
  constexpr u32 max_capacity = 1U << 30;
  if (capacity < 1 || capacity > max_capacity) {
    throw ArgumentError(
        concat("boxes: the capacity is ", capacity, "; it must be from 1 to ", max_capacity));
  }
  return capacity;
}

template <Memory memory>
void run(const Engine& engine, IdView<memory> ids, const BoxesParams& params, Stream stream) {
  const int bytes = ids.bytes_per_id;
  if (bytes != 1 && bytes != 2 && bytes != 4) {
    throw ArgumentError(concat("boxes: ids are ", bytes, " bytes wide; they must be 1, 2 or 4"));
  }
  engine.check_view({ids.data, ids.size(), ids.pitch, bytes, bytes, memory}, "input");
  const int value_bits = 8 * bytes - (ids.is_signed ? 1 : 0);
  engine.run(boxes::Job{.ids = {static_cast<const u8*>(ids.data), ids.width, ids.height, ids.pitch},
                        .bytes_per_id = bytes,
                        .is_object = {.largest = ~0U >> (32 - value_bits),
                                      .background = params.background.value_or(0),
                                      .has_background = params.background.has_value()},
                        .capacity = engine.capacity(),
                        .boxes = boxes_in(engine),
                        .count = count_in(engine)},
             ids.size(), stream);
}

}  // namespace

Boxes::Boxes(Size max_size, u32 capacity, const Options& options)
    : Operator(Operation::boxes, max_size, checked_capacity(capacity), options) {
  engine().allocate_results(boxes_offset + capacity * sizeof(Box));
}

void Boxes::operator()(DeviceIdView ids, const BoxesParams& params, Stream stream) {
  run(engine(), ids, params, stream);
}

void Boxes::operator()(HostIdView ids, const BoxesParams& params) {
  run(engine(), ids, params, nullptr);
}

u32 Boxes::capacity() const { return engine().capacity(); }
const Box* Boxes::boxes() const { return boxes_in(engine()); }
const u32* Boxes::count() const { return count_in(engine()); }

std::vector<Box> Boxes::download(Stream stream) const {
  u32 found = 0;
  engine().download(count(), &found, sizeof found, stream);
  if (found > capacity()) {
    throw CapacityError(
        concat("boxes: the mask holds at least ", found, " ids and the capacity is ", capacity(),
               "; make a Boxes with a larger one"),
        found);
  }
  std::vector<Box> sorted(found);
  engine().download(boxes(), sorted.data(), found * sizeof(Box), stream);
  std::ranges::sort(sorted, {}, &Box::id);
  return sorted;
}

}  // namespace kernelscope
