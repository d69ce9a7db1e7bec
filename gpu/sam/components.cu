// Labels, and each pixel's area.
#include "gpu/components/run_blocks.cuh"
#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/check.hpp"
#include "gpu/sam/state.hpp"

namespace kernelscope::detail::sam {
namespace {

using components::RunBlock;
using components::RunBlocks;

__global__ void __launch_bounds__(RunBlocks::max_threads)
    number_components(Plane<const u8> masks, Plane<u32> labels, Plane<u32> areas,
                      RunBlocks blocks) {
  RunBlock whole(blocks);
  wait_for_previous_kernel();
  whole.load_bytes(masks, 0, false);
  whole.find_roots(true, [&](u32* roots, u32* run_areas) {
    whole.runs.measure(roots, run_areas);
    whole.write(run_areas, areas);
    whole.runs.label(roots, run_areas);
    whole.write(roots, labels);
  });
}

// The area of each label. No two components share a square of 2x2 pixels.
struct AreaTable {
  explicit AreaTable(Arena& arena)
      : size{divide_up(arena.image.width, 2), divide_up(arena.image.height, 2)},
        areas(arena.take<u32>(size.pixels() * arena.images)) {}

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32& of(u32 image, u32 label) const {
    return areas[size.pixels() * image + label - 1];
  }

  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    of(image, static_cast<u32>(y) * size.width + x + 1) = 0;
  }

  Size size;
  u32* areas;
};

// Each visit walks down a column, and adds once for each stretch of one label.
struct CountAreas {
  static constexpr int rows = 32;

  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int band) const {
    const Plane<const u32> own = labels.image(image);
    const int end = std::min(own.height, (band + 1) * rows);
    u32 label = 0;
    u32 length = 0;
    for (int y = band * rows; y <= end; ++y, ++length) {
      const u32 next = y < end ? own(x, y) : 0;
      if (next == label) continue;
      if (label != 0) add_atomically(table.of(image, label), length);
      label = next;
      length = 0;
    }
  }

  Plane<const u32> labels;
  AreaTable table;
};

struct SpreadAreas {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    const u32 label = labels.image(image)(x, y);
    areas.image(image)(x, y) = label != 0 ? table.of(image, label) : 0;
  }

  Plane<const u32> labels;
  AreaTable table;
  Plane<u32> areas;
};

void find_areas(Plane<const u32> labels, Plane<u32> areas, Memory memory, const Context& context) {
  const auto table = context.scratch<AreaTable>();
  each_pixel("clear", memory, table.size, context, table);
  each_pixel("count", memory, {labels.width, divide_up(labels.height, CountAreas::rows)}, context,
             CountAreas{labels, table});
  each_pixel("spread", memory, labels.size(), context, SpreadAreas{labels, table, areas});
}

}  // namespace
}  // namespace kernelscope::detail::sam

namespace kernelscope::sam {

using namespace detail;
using namespace detail::sam;

Components::Components(Size max_size, const Options& options)
    : state_(new State("components", Operation::label, max_size, options)) {
  if (state_->is_tuned() && components::RunBlocks::fits_whole(max_size)) {
    state_->reserve<components::WholeImages>(options);
  } else {
    state_->engine.emplace(Operation::label, max_size, 0, options);
    state_->reserve<AreaTable>(options);
  }
}

void Components::operator()(const AnyView& masks, const AnyView& labels, const AnyView& areas,
                            Stream stream) {
  State& state = *state_;
  state.setup.check_input(masks);
  if (masks.count == 0) return;
  state.check_type(masks, masks.sample == Sample::u8, "the masks must have 8 unsigned bits");
  for (const AnyView* output : {&labels, &areas}) {
    state.setup.check_output(masks, *output);
    state.check_type(*output, output->sample == Sample::u32 || output->sample == Sample::i32,
                     "the labels and the areas must be integers of 32 bits");
  }
  state.setup.check_output(labels, areas);
  const OnDevice on_device(state.setup.device());
  const Context context = state.context_for(masks, stream);
  if (state.engine) {
    state.engine->run(masks, labels, Values(Operation::label), stream);
    return find_areas(plane_of<const u32>(labels), plane_of<u32>(areas), state.memory(), context);
  }
  context.scratch<components::WholeImages>().launch(context, number_components, 9,
                                                    plane_of<const u8>(masks),
                                                    plane_of<u32>(labels), plane_of<u32>(areas));
}

}  // namespace kernelscope::sam
