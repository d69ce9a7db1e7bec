// A block that labels a whole small image in its shared memory, in one launch.
//
// 256x256 pixels are 8 KB of bits. A running sum over the words numbers the runs in raster order,
// so a run needs one node, and a component's least node is its first run. A batch gets a block for
// each image. Writing the answer takes longest, so while multiprocessors are spare, several blocks
// all label the same image and each writes a share of its rows.
#pragma once

#include <algorithm>

#include "gpu/label/run_forest.cuh"
#include "gpu/label/word_loads.cuh"
#include "gpu/runtime/scan.cuh"

namespace kernelscope::detail::label {

// 32 pixels, and where they lie among the image's runs.
struct alignas(8) RunWord {
  [[nodiscard]] __device__ u32 carry() const { return before_and_carry & 1; }
  [[nodiscard]] __device__ u32 run_at(int x) const {
    return (before_and_carry >> 1) + last_started(run_starts(bits, carry()), x);
  }

  u32 bits;
  u32 before_and_carry;  // the runs that start before it, and below them the pixel to its left
};

// How a batch is laid over blocks.
struct WholeImages {
  static constexpr int max_threads = 1024;
  static constexpr int max_words = words_per_thread * max_threads;
  static constexpr int max_shares = 8;
  static constexpr int shared_bytes = 47 << 10;  // what any GPU gives a block, less its statics

  static std::int64_t words_in(Size image) {
    return std::int64_t{divide_up(image.width, word_pixels)} * image.height;
  }
  static bool suit(Size image) { return words_in(image) <= max_words; }

  // For each image and each value of a run, where they do not fit shared memory.
  static std::size_t spill_words(Size image) { return words_in(image) * max_runs; }

  WholeImages(const Context& context, int values_per_run, u32* spill)
      : size(context.image),
        images(context.images),
        columns(divide_up(size.width, word_pixels)),
        words(columns * size.height),
        per_column((1U << 31) / columns + 1),
        share_rows(divide_up(size.height, std::clamp(context.multiprocessors / images, 1,
                                                     std::min(max_shares, divide_up(words, 64))))),
        values_per_run(values_per_run),
        shared_runs(std::min<int>(words * max_runs, (shared_bytes - words * sizeof(RunWord)) /
                                                        (values_per_run * sizeof(u32)))),
        spill(spill) {}

  [[nodiscard]] Grid grid() const {
    const int warps = std::min(divide_up(words, warp_size), max_threads / warp_size);
    return {.blocks = dim3(images, divide_up(size.height, share_rows)),
            .threads = dim3(warp_size, warps),
            .tile = {size.width, share_rows},
            .shared_bytes = words * sizeof(RunWord) + shared_runs * values_per_run * sizeof(u32),
            .starts_early = true};
  }

  Size size;
  int images;
  int columns;
  int words;
  u32 per_column;  // a multiply by it divides by `columns`
  int share_rows;
  int values_per_run;
  u32 shared_runs;
  u32* spill;
};

// The whole block calls each of these, in this order.
class WholeImage {
 public:
  __device__ explicit WholeImage(const WholeImages& images)
      : image(block_column()),
        images_(images),
        words_(dynamic_shared<RunWord>()),
        first_word_(block_row() * images.share_rows * images.columns),
        end_word_(min(first_word_ + images.share_rows * images.columns, images.words)) {}

  __device__ void load_bytes(Plane<const u8> gray, int level, bool invert) {
    load_words(gray.image(image), 0, level, invert,
               [&](u32 word, int /*x*/, int /*y*/, u32 bits) { words_[word].bits = bits; });
  }

  // For other pixels, of which `is_set` tells.
  template <class Pixel, class IsSet>
  __device__ void load(Plane<const Pixel> input, IsSet is_set) {
    const Plane<const Pixel> pixels = input.image(image);
    for (int word = thread_rank(); word < images_.words; word += block_threads()) {
      const int2 at = corner_of(word);
      prefetch(&pixels(at.x, at.y));
    }
    each_pixel(pixels, 0, images_.words, [&](int word, int2 at, Pixel value) {
      const u32 bits = lanes_where(at.x < pixels.width && is_set(value));
      if (lane() == 0) words_[word].bits = bits;
    });
  }

  // Calls finish(runs), where each run holds its root. There is room for its other values after.
  template <class Finish>
  __device__ void join(bool diagonals, Finish finish) {
    count_runs();
    const auto join_in = [&](u32* runs) {
      join_runs(runs, diagonals);
      finish(runs);
    };
    if (run_count <= images_.shared_runs) {
      join_in(reinterpret_cast<u32*>(words_ + images_.words));
    } else if (block_row() == 0) {
      // The image has one room there, so one block takes all its rows.
      end_word_ = images_.words;
      join_in(images_.spill +
              std::size_t{1} * image * images_.values_per_run * images_.words * max_runs);
    }
  }

  // Gives each run its component's area.
  __device__ void measure(const u32* roots, u32* areas) const {
    each_run([&](u32 run) { areas[run] = 0; });
    __syncthreads();
    for (int first = 0; first < images_.words; first += block_threads()) {
      const int index = first + thread_rank();
      const RunWord word = index < images_.words ? words_[index] : RunWord{};
      for (u32 rest = word.bits; any_lane(rest != 0);) {
        // A large component would make the warp queue, so its lanes add up first.
        const int leader = lowest_bit(lanes_where(rest != 0));
        const u32 root = rest != 0 ? roots[word.run_at(lowest_bit(rest))] : ~0U;
        const u32 pixels = __popc(take_run(rest));
        const bool follows = root == __shfl_sync(all_lanes, root, leader);
        const u32 led = lanes_sum(all_lanes, follows ? pixels : 0);
        if (follows ? lane() == leader : pixels != 0)
          atomicAdd(&areas[root], follows ? led : pixels);
      }
    }
    __syncthreads();
    each_run([&](u32 run) {
      if (roots[run] != run) areas[run] = areas[roots[run]];
    });
    __syncthreads();
  }

  // Replaces each run's root by its label, and returns how many there are.
  __device__ u32 number(u32* runs) const {
    u32 labels = 0;
    for (u32 first = 0; first < run_count; first += block_threads()) {
      const u32 run = first + thread_rank();
      const u32 root = run < run_count ? runs[run] : ~0U;
      const BlockSum roots = block_sum(root == run ? 1 : 0);
      if (root == run) runs[run] = labels + roots.before + 1;
      labels += roots.total;
      __syncthreads();
      if (root < run) runs[run] = runs[root];
    }
    __syncthreads();
    return labels;
  }

  // The value of the run at this lane's pixel of a word, or 0.
  [[nodiscard]] __device__ u32 value_at(const u32* values, int index) const {
    const RunWord word = words_[index];
    return (word.bits >> lane() & 1) != 0 ? values[word.run_at(lane())] : 0;
  }

  // Gives each pixel of the block's share its run's value.
  __device__ void write(const u32* values, Plane<u32> output) const {
    const Plane<u32> pixels = output.image(image);
#pragma unroll 4
    for (int word = first_word_ + thread_row(); word < end_word_; word += block_height()) {
      const int2 at = corner_of(word);
      const u32 value = value_at(values, word);
      if (at.x + lane() < pixels.width) pixels(at.x + lane(), at.y) = value;
    }
  }

  // Calls visit(word, at, value) for the block's share of the input. `at` may be past its right
  // side.
  template <class Pixel, class Visit>
  __device__ void each_own_pixel(Plane<const Pixel> input, Visit visit) const {
    each_pixel(input.image(image), first_word_, end_word_, visit);
  }

  int image;
  u32 run_count = 0;

 private:
  [[nodiscard]] __device__ int2 corner_of(int word) const {
    const int y = static_cast<int>(__umulhi(2 * word, images_.per_column));
    return {(word - y * images_.columns) * word_pixels, y};
  }

  // A warp takes a word, and has the loads of several in flight.
  template <class Pixel, class Visit>
  __device__ void each_pixel(Plane<const Pixel> pixels, int first, int end, Visit visit) const {
    constexpr int batch = 8;
    for (first += thread_row() * batch; first < end; first += block_height() * batch) {
      int2 at[batch];
      Pixel values[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        at[i] = corner_of(min(first + i, end - 1));
        at[i].x += lane();
        values[i] = pixels(min(at[i].x, pixels.width - 1), at[i].y);
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (first + i < end) visit(first + i, at[i], values[i]);
      }
    }
  }

  template <class Visit>
  __device__ void each_run(Visit visit) const {
    for (u32 run = thread_rank(); run < run_count; run += block_threads()) visit(run);
  }

  // A thread takes neighbouring words, so that one running sum serves.
  __device__ void count_runs() {
    const int each = divide_up(images_.words, block_threads());
    const int first = thread_rank() * each;
    const int end = min(first + each, images_.words);
    const auto carry_of = [&](int word) {
      return corner_of(word).x > 0 ? words_[word - 1].bits >> 31 : 0;
    };
    const auto runs_of = [&](int word) {
      return __popc(run_starts(words_[word].bits, carry_of(word)));
    };
    __syncthreads();
    u32 own = 0;
    for (int word = first; word < end; ++word) own += runs_of(word);
    BlockSum runs = block_sum(own);
    for (int word = first; word < end; ++word) {
      words_[word].before_and_carry = runs.before << 1 | carry_of(word);
      runs.before += runs_of(word);
    }
    run_count = runs.total;
  }

  // Calls visit(i, contacts, own, above) for this thread's few words below the first row.
  template <class Visit>
  __device__ void each_word_below(bool diagonals, Visit visit) const {
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      const int index = images_.columns + i * block_threads() + thread_rank();
      if (index >= images_.words) return;
      const RunWord own = words_[index];
      const RunWord above = words_[index - images_.columns];
      visit(i, contacts(own.bits, above.bits, diagonals, own.carry(), above.carry()), own, above);
    }
  }

  // Each run first takes the first that it touches above as its parent, which settles all but the
  // places where two branches meet.
  __device__ void join_runs(u32* parents, bool diagonals) const {
    each_run([&](u32 run) { parents[run] = run; });
    __syncthreads();
    each_word_below(diagonals, [&](int /*i*/, Contacts touching, RunWord own, RunWord above) {
      each_bit(touching.at_own_starts | touching.at_other_starts,
               [&](int x) { atomicMin(&parents[own.run_at(x)], above.run_at(x)); });
    });
    point_at_roots(parents);

    u32 meetings[words_per_thread] = {};
    bool any_meeting = false;
    each_word_below(diagonals, [&](int i, Contacts touching, RunWord own, RunWord above) {
      each_bit(touching.at_other_starts, [&](int x) {
        if (parents[own.run_at(x)] != parents[above.run_at(x)]) meetings[i] |= 1U << x;
      });
      any_meeting |= meetings[i] != 0;
    });
    if (__syncthreads_or(static_cast<int>(any_meeting)) == 0) return;
    each_word_below(diagonals, [&](int i, Contacts /*touching*/, RunWord own, RunWord above) {
      each_bit(meetings[i], [&](int x) { unite(parents, own.run_at(x), above.run_at(x)); });
    });
    point_at_roots(parents);
  }

  // If the later one had a parent already, that is still to be joined.
  __device__ static void unite(u32* parents, u32 a, u32 b) {
    while (a != b) {
      const u32 later = max(a, b);
      a = min(a, b);
      const u32 displaced = atomicMin(&parents[later], a);
      b = displaced == later ? a : displaced;
    }
  }

  // Parents come first, so the runs before a block's worth are done already. Every round makes the
  // paths a few times shorter.
  __device__ void point_at_roots(u32* parents) const {
    constexpr int hops = 4;
    __syncthreads();
    for (u32 first = 0; first < run_count; first += block_threads()) {
      const u32 run = first + thread_rank();
      u32 parent = run < run_count ? parents[run] : 0;
      for (bool moving = true; moving;) {
        u32 before = 0;
#pragma unroll
        for (int hop = 0; hop < hops; ++hop) {
          before = parent;
          parent = parents[parent];
        }
        moving = __syncthreads_or(static_cast<int>(parent != before)) != 0;
        if (run < run_count) parents[run] = parent;
        __syncthreads();
      }
    }
  }

  const WholeImages& images_;
  RunWord* words_;
  int first_word_;  // of the block's share
  int end_word_;
};

}  // namespace kernelscope::detail::label
