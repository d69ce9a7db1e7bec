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

// A thread takes eight scores, which are one byte of a word of bits.
template <class Bits>
struct Octet {
  static constexpr int per_word = 4;
  static constexpr int vectors = 8 * sizeof(Bits) / vector_bytes;
  static constexpr int per_register = sizeof(u32) / sizeof(Bits);

  [[nodiscard]] __device__ Bits at(int i) const {
    return static_cast<Bits>(scores.words[i / per_register] >> shift(i));
  }
  __device__ void set(int i, Bits score) {
    u32& word = scores.words[i / per_register];
    word = select_bits(u32{static_cast<Bits>(~0U)} << shift(i), u32{score} << shift(i), word);
  }
  __device__ static int shift(int i) { return i % per_register * 8 * sizeof(Bits); }

  Vectors<vectors> scores;
};

// Calls visit(byte, x, y, octet) for those of some words, with the loads of several in flight.
template <class Bits, class Visit>
__device__ void each_octet(const WholeImage& whole, Plane<const Bits> images, int first, int end,
                           Visit visit) {
  using Own = Octet<Bits>;
  constexpr int batch = 6 / Own::vectors;
  const Plane<const Bits> scores = images.image(whole.image);
  const int part = lane() % Own::per_word;
  const int step = block_threads() / Own::per_word;
  for (first += thread_rank() / Own::per_word; first < end; first += batch * step) {
    const auto each = [&](auto take) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const int word = first + i * step;
        const int2 corner = whole.corner_of(word);
        if (word < end) take(i, word, corner.x + 8 * part, corner.y);
      }
    };
    Own octets[batch];
    each([&](int i, int /*word*/, int x, int y) {
      octets[i].scores =
          load_vectors<Own::vectors>(reinterpret_cast<const u8*>(&scores(x, y)),
                                     (scores.width - x) * static_cast<int>(sizeof(Bits)));
    });
    each([&](int i, int word, int x, int y) {
      visit(reinterpret_cast<u8*>(&whole.runs.words[word].bits)[part], x, y, octets[i]);
    });
  }
}

// Leaves in the words of the block's share only the runs of small components.
__device__ void keep_holes(const WholeImage& whole, const u32* areas, u32 max_area) {
  for (int index = whole.first_word + thread_rank(); index < whole.end_word;
       index += block_threads()) {
    const label::RunWord word = whole.runs.words[index];
    u32 holes = 0;
    for (u32 rest = word.bits; rest != 0;) {
      const u32 area = areas[word.run_at(lowest_bit(rest))];
      const u32 run = take_run(rest);
      if (area <= max_area) holes |= run;
    }
    whole.runs.words[index].bits = holes;
  }
  __syncthreads();
}

template <class Bits>
__global__ void __launch_bounds__(WholeImages::max_threads)
    fill_holes(Filling<Bits> job, u32 max_area, WholeImages images) {
  using Own = Octet<Bits>;
  WholeImage whole(images);
  const Plane<Bits> filled = job.filled.image(whole.image);
  wait_for_previous_kernel();
  // There are too many loads to have in flight at once, so start them all from memory first.
  for (int word = thread_rank(); word < images.words; word += block_threads()) {
    const int2 corner = whole.corner_of(word);
    prefetch(&job.scores.image(whole.image)(corner.x, corner.y));
  }
  each_octet(whole, job.scores, 0, images.words, [&](u8& byte, int x, int /*y*/, const Own& octet) {
    u32 bits = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) bits |= job.format.is_at_most_zero(octet.at(i)) ? 1U << i : 0;
    byte = bits & low_bits(filled.width - x);
  });
  whole.join(true, [&](u32* roots) {
    u32* const areas = roots + whole.runs.run_count;
    whole.runs.measure(roots, areas);
    keep_holes(whole, areas, max_area);
    each_octet(whole, job.scores, whole.first_word, whole.end_word,
               [&](u8 holes, int x, int y, Own octet) {
                 if (holes != 0) {
#pragma unroll
                   for (int i = 0; i < 8; ++i) {
                     if ((holes >> i & 1) != 0) octet.set(i, job.format.tenth);
                   }
                 }
#pragma unroll
                 for (int i = 0; i < Own::vectors; ++i) {
                   const int left = x + i * 8 / Own::vectors;
                   store_pixels(as_words(octet.scores.get(i)), &filled(left, y),
                                filled.width - left);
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
    return WholeScratch::images_of(context).launch(context, fill_holes<Bits>, 2 * sizeof(Bits), job,
                                                   max_area);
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
