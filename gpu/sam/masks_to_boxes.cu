// One box for each mask.
#include "gpu/bands/word_loads.cuh"
#include "gpu/device/each_pixel.cuh"
#include "gpu/device/scan.cuh"
#include "gpu/runtime/check.hpp"
#include "gpu/sam/state.hpp"
#include "gpu/tables/bounds.cuh"

namespace kernelscope::detail::sam {
namespace {

using tables::Bounds;
using BoundsTable = tables::BoundsTable<tables::Layout::sectors>;

constexpr int max_threads = 1024;
constexpr int sides = Bounds::sides;

struct Shares {
  explicit Shares(Size image)
      : words(std::int64_t{divide_up(image.width, bands::word_pixels)} * image.height),
        blocks(divide_up(words, max_threads * bands::words_per_thread)) {}

  int words;
  int blocks;  // of a mask
};

// Where the blocks of one mask meet. A slot's padding counts those that are done.
struct Meeting {
  explicit Meeting(Arena& arena)
      : table{arena.take_zeros<u32>(Shares(arena.image).blocks > 1
                                        ? std::size_t{BoundsTable::words_per_slot} * arena.images
                                        : 0),
              0} {}

  BoundsTable table;
};

KERNELSCOPE_HOST_DEVICE void store_box(float* boxes, u32 image, const Box& box) {
  const int corners[] = {box.x0, box.y0, box.x1, box.y1};
  for (int i = 0; i < sides; ++i) {
    boxes[std::size_t{sides} * image + i] = box.area != 0 ? static_cast<float>(corners[i]) : 0;
  }
}

// A thread turns a few words into bits, and the first and last of those stretch its bounds.
__global__ void __launch_bounds__(max_threads)
    bound_masks(Plane<const u8> masks, float* boxes, BoundsTable meeting) {
  __shared__ Bounds warps[max_threads / warp_size];
  const int image = block_column();
  wait_for_previous_kernel();
  Bounds own{};
  const u32 first = blockIdx.y * block_threads() * bands::words_per_thread;
  const u32 columns = divide_up(masks.width, bands::word_pixels);
  const auto corner_of = [&](int word) {
    const u32 row = (first + word) / columns;
    return make_int2((first + word - row * columns) * bands::word_pixels, row);
  };
  bands::load_words(masks.image(image), 0, false, columns * masks.height - first, corner_of,
                    [&](int /*word*/, int2 corner, u32 bits) {
                      const auto [x, y] = corner;
                      if (bits == 0) return;
                      const Bounds word =
                          Bounds::of(x + lowest_bit(bits), y, x + highest_bit(bits), y, 1);
                      for (int i = 0; i < Bounds::fields; ++i)
                        own.values[i] = max(own.values[i], word.values[i]);
                    });
  own = merge_lanes(all_lanes, own);
  if (lane() == 0) warps[thread_row()] = own;
  __syncthreads();
  if (thread_row() == 0)
    own = merge_lanes(all_lanes, lane() < block_height() ? warps[lane()] : Bounds{});

  if (gridDim.y > 1) {
    if (thread_rank() == 0 && own.area() != 0) meeting.stretch(image, own);
    if (!is_last_block(&meeting.field(image, Bounds::fields), gridDim.y)) return;
    if (thread_rank() == 0) {
      for (int i = 0; i < Bounds::fields; ++i)
        own.values[i] = atomicExch(&meeting.field(image, i), 0);
    }
  }
  if (thread_rank() == 0) store_box(boxes, image, own.box(0));
}

// The other versions find the box of id 1.
struct Ones {
  explicit Ones(Arena& arena) : ids(arena.take_plane<u8>()) {}

  Plane<u8> ids;
};

struct MakeOnes {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    ids.image(image)(x, y) = masks.image(image)(x, y) != 0 ? 1 : 0;
    if (x == 0 && y == 0) store_box(boxes, image, {});
  }

  Plane<const u8> masks;
  Plane<u8> ids;
  float* boxes;
};

// There are no more rows than images.
struct PlaceRows {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 row, int /*x*/, int /*y*/) const {
    if (row >= *rows.count) return;
    store_box(boxes, rows.images != nullptr ? rows.images[row] : 0, rows.boxes[row]);
  }

  Rows rows;
  float* boxes;
};

}  // namespace
}  // namespace kernelscope::detail::sam

namespace kernelscope::sam {

using namespace detail;
using namespace detail::sam;

MasksToBoxes::MasksToBoxes(Size max_size, const Options& options)
    : state_(new State("masks to boxes", Operation::boxes, max_size, options)) {
  if (state_->is_tuned()) {
    state_->reserve<Meeting>(options);
  } else {
    state_->engine.emplace(Operation::boxes, max_size, options.batch, options);
    state_->reserve<Ones>(options);
  }
}

void MasksToBoxes::operator()(const AnyView& masks, float* boxes, Stream stream) {
  State& state = *state_;
  state.setup.check_input(masks);
  if (masks.count == 0) return;
  state.check_type(masks, masks.sample == Sample::u8, "the masks must have 8 unsigned bits");
  if (boxes == nullptr) state.setup.refuse("the boxes need room for four floats a mask");
  const OnDevice on_device(state.setup.device());
  const Context context = state.context_for(masks, stream);
  if (state.engine) {
    const Plane<u8> ids = context.scratch<Ones>().ids;
    each_pixel("cut", state.memory(), masks.size, context,
               MakeOnes{plane_of<const u8>(masks), ids, boxes});
    state.engine->run(view_of(ids, state.memory()), {}, Values(Operation::boxes), stream);
    return each_pixel("place", state.memory(), {1, 1}, context,
                      PlaceRows{state.engine->rows(), boxes});
  }
  const Shares shares(masks.size);
  const int warps = divide_up(shares.words, shares.blocks * bands::words_per_thread * warp_size);
  context.launch("bound", bound_masks,
                 starting_early({.blocks = dim3(masks.count, shares.blocks),
                                 .threads = dim3(warp_size, warps)}),
                 plane_of<const u8>(masks), boxes, context.scratch<Meeting>().table);
}

}  // namespace kernelscope::sam
