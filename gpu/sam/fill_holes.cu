// Filling the small holes of real scores. All three types are read as their bits.
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/each_pixel.cuh"
#include "gpu/sam/scores.hpp"
#include "gpu/sam/state.hpp"
#include "gpu/sam/whole_scratch.cuh"

namespace kernelscope::detail::sam {
namespace {

template <class Bits>
struct Filling {
  Plane<const Bits> scores;
  Plane<Bits> filled;
  ScoreFormat<Bits> format;
};

template <class Bits>
__global__ void __launch_bounds__(WholeImages::max_threads)
    fill_holes(Filling<Bits> job, u32 max_area, WholeImages images) {
  WholeImage whole(images);
  wait_for_previous_kernel();
  whole.load(job.scores, [&](Bits score) { return job.format.is_at_most_zero(score); });
  whole.join(true, [&](u32* runs) {
    u32* const areas = runs + whole.run_count;
    whole.measure(runs, areas);
    const Plane<Bits> filled = job.filled.image(whole.image);
    whole.each_own_pixel(job.scores, [&](int word, int2 at, Bits score) {
      const u32 area = whole.value_at(areas, word);
      if (at.x < filled.width) {
        filled(at.x, at.y) = area != 0 && area <= max_area ? job.format.tenth : score;
      }
    });
  });
}

// The background is a mask for clean, which drops its specks.
struct Masks {
  explicit Masks(Arena& arena) : background(arena.take_plane<u8>()), kept(arena.take_plane<u8>()) {}

  Plane<u8> background;
  Plane<u8> kept;
};

template <class Bits>
struct FindBackground : Filling<Bits> {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    background.image(image)(x, y) = this->format.is_at_most_zero(this->scores.image(image)(x, y));
  }

  Plane<u8> background;
};

template <class Bits>
struct FillDropped : Filling<Bits> {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 image, int x, int y) const {
    const Bits score = this->scores.image(image)(x, y);
    const bool is_dropped = kept.image(image)(x, y) == 0;
    this->filled.image(image)(x, y) =
        is_dropped && this->format.is_at_most_zero(score) ? this->format.tenth : score;
  }

  Plane<u8> kept;
};

template <class Bits>
void fill(State& state, const Filling<Bits>& job, u32 max_area, const Context& context) {
  if (!state.engine) {
    const WholeImages images = WholeScratch::images_of(context);
    return context.launch("whole image", fill_holes<Bits>, images.grid(), job, max_area, images);
  }
  const auto masks = context.scratch<Masks>();
  each_pixel("cut", state.memory(), context.image, context,
             FindBackground<Bits>{job, masks.background});
  state.engine->run(state.view_of(masks.background), state.view_of(masks.kept),
                    Values(Operation::clean).set("specks", max_area), context.stream);
  each_pixel("fill", state.memory(), context.image, context, FillDropped<Bits>{job, masks.kept});
}

}  // namespace
}  // namespace kernelscope::detail::sam

namespace kernelscope::sam {

using namespace detail;
using namespace detail::sam;

FillHoles::FillHoles(Size max_size, const Options& options)
    : state_(new State("fill holes", Operation::clean, max_size, options)) {
  if (state_->is_tuned() && WholeImages::suit(max_size)) {
    state_->reserve<WholeScratch>(options);
  } else {
    state_->engine.emplace(Operation::clean, max_size, 0, options);
    state_->reserve<Masks>(options);
  }
}

void FillHoles::operator()(const AnyView& scores, const AnyView& filled, std::uint32_t max_area,
                           Stream stream) {
  State& state = *state_;
  state.setup.check_input(scores);
  if (scores.count == 0) return;
  state.setup.check_output(scores, filled);
  state.check_type(scores, is_real(scores.sample), "the scores must be real");
  state.check_type(filled, filled.sample == scores.sample, "the output must have the scores' type");
  const OnDevice on_device(state.setup.device());
  with_score_format(scores.sample, [&]<class Bits>(ScoreFormat<Bits> format) {
    fill<Bits>(state, {plane_of<const Bits>(scores), plane_of<Bits>(filled), format}, max_area,
               state.context_for(scores, stream));
  });
}

}  // namespace kernelscope::sam
