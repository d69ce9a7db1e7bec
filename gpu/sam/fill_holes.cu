// Filling the small holes of real scores, which are the specks of the scores that are at most zero.
// All three types of score are read as their bits.
#include "gpu/bands/whole_images.cuh"
#include "gpu/clean/sieve.cuh"
#include "gpu/device/each_pixel.cuh"
#include "gpu/runtime/check.hpp"
#include "gpu/sam/scores.hpp"
#include "gpu/sam/state.hpp"

namespace kernelscope::detail::sam {
namespace {

using bands::MaskWord;
using WholeScores = bands::WholeImages<MaskWord>;

template <class Bits>
struct Filling {
  Plane<const Bits> scores;
  Plane<Bits> filled;
  ScoreFormat<Bits> format;
};

// Turns the image's scores into bits, and copies the block's share of them on the way. A thread
// takes eight at a time, which are one byte of a word.
template <class Bits>
__device__ void load_and_copy(const bands::Band<MaskWord>& whole, const Filling<Bits>& job) {
  constexpr int threads_per_word = 4;
  constexpr int per_register = 4 / sizeof(Bits);
  constexpr int vectors = 8 * sizeof(Bits) / vector_bytes;
  constexpr int batch = 6 / vectors;  // of loads in flight
  const Plane<const Bits> scores = job.scores.image(whole.image);
  const Plane<Bits> filled = job.filled.image(whole.image);
  const int words = whole.word_count;
  const int part = lane() % threads_per_word;
  const int step = block_threads() / threads_per_word;

  // There are too many loads to have in flight at once, so start them all from memory first.
  for (int word = thread_rank(); word < words; word += block_threads()) {
    const int2 corner = whole.corner_of(word);
    prefetch(&scores(corner.x, corner.y));
  }
  for (int first = thread_rank() / threads_per_word; first < words; first += batch * step) {
    const auto each = [&](auto take) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const int word = first + i * step;
        const int2 corner = whole.corner_of(word);
        if (word < words) take(i, word, corner.x + 8 * part, corner.y);
      }
    };
    Vectors<vectors> loaded[batch];
    each([&](int i, int /*word*/, int x, int y) {
      loaded[i] = load_vectors<vectors>(reinterpret_cast<const u8*>(&scores(x, y)),
                                        (scores.width - x) * static_cast<int>(sizeof(Bits)));
    });
    each([&](int i, int word, int x, int y) {
      u32 bits = 0;
#pragma unroll
      for (int j = 0; j < 8; ++j) {
        const u32 score =
            loaded[i].words[j / per_register] >> (j % per_register * 8 * sizeof(Bits));
        bits |= job.format.is_at_most_zero(static_cast<Bits>(score)) ? 1U << j : 0;
      }
      reinterpret_cast<u8*>(&whole.words[word].bits)[part] = bits & low_bits(scores.width - x);
      if (word < whole.share_start || word >= whole.share_end) return;
#pragma unroll
      for (int j = 0; j < vectors; ++j) {
        const int left = x + j * 8 / vectors;
        store_pixels(as_words(loaded[i].get(j)), &filled(left, y), filled.width - left);
      }
    });
  }
}

// The copy reaches memory while the block labels, and then only the holes are written.
template <class Bits>
__global__ void __launch_bounds__(bands::max_threads)
    fill_holes(Filling<Bits> job, u32 max_area, bands::Layout layout, bands::Spill spill) {
  bands::Band<MaskWord> whole(layout);
  wait_for_previous_kernel();
  load_and_copy(whole, job);
  const clean::Sieve specks{max_area, clean::AtBorder::by_area, false};
  clean::sift_whole(whole, {.diagonals = true}, specks, spill, [&](auto keeps) {
    for (int index = whole.share_start + thread_rank(); index < whole.share_end;
         index += block_threads()) {
      const MaskWord word = whole.words[index];
      const int2 corner = whole.corner_of(index);
      Bits* const filled = &job.filled.image(whole.image)(corner.x, corner.y);
      each_bit(word.bits & ~word.pixels_where(keeps), [&](int x) { filled[x] = job.format.tenth; });
    }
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
    return context.scratch<WholeScores>().launch(context, fill_holes<Bits>, 2 * sizeof(Bits), job,
                                                 max_area);
  }
  const auto masks = context.scratch<Masks>();
  each_pixel("cut", state.memory(), context.image, context,
             FindBackground<Bits>{job, masks.background});
  state.engine->run(view_of(masks.background, state.memory()), view_of(masks.kept, state.memory()),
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
  if (state_->is_tuned() && WholeScores::can_take(max_size)) {
    state_->reserve<WholeScores>(options);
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
