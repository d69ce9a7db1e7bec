// Labels, and each pixel's area.
#include "gpu/bands/local_forest.cuh"
#include "gpu/bands/mask_source.cuh"
#include "gpu/bands/whole_images.cuh"
#include "gpu/bands/write_values.cuh"
#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/check.hpp"
#include "gpu/sam/state.hpp"

namespace kernelscope::detail::sam {
namespace {

using WholeMasks = bands::WholeImages<bands::MaskWord>;

__global__ void __launch_bounds__(bands::max_threads)
    number_components(Plane<const u8> masks, Plane<u32> labels, Plane<u32> areas,
                      bands::Layout layout, bands::Spill spill) {
  const bands::MaskSource source{masks, 0, false, true};
  bands::Band<bands::MaskWord> whole(layout);
  wait_for_previous_kernel();
  source.load(whole);
  join_band(whole, source, spill, [&](const bands::LocalForest& joined, u32* values) {
    const auto value_of = [&](u32 run) { return values[joined.root_of(run)]; };
    bands::each_below(whole.run_count, [&](u32 run) { values[run] = 0; });
    __syncthreads();
    joined.add_areas(whole, values, [](bands::MaskWord word) { return word.bits; });
    __syncthreads();
    write_values(whole, areas, value_of);
    joined.number_parts([&](u32 root, u32 part) { values[root] = part + 1; });
    write_values(whole, labels, value_of);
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
  if (state_->is_tuned() && WholeMasks::can_take(max_size)) {
    state_->reserve<WholeMasks>(options);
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
  context.scratch<WholeMasks>().launch(context, number_components, 9, plane_of<const u8>(masks),
                                       plane_of<u32>(labels), plane_of<u32>(areas));
}

}  // namespace kernelscope::sam
