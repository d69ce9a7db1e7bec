// A block's own band: where it lies, its words in shared memory, and the numbers of its runs.
//
// A running sum over the words numbers the runs in raster order. So a run needs one node, a
// component's least node is its first run, and the block can deal the runs out evenly to its
// threads, however they crowd into words.
#pragma once

#include "gpu/bands/layout.cuh"
#include "gpu/device/scan.cuh"

namespace kernelscope::detail::bands {

// Two arrays in global memory, for the bands that have more runs than shared memory holds. A band's
// share of each has room for the most runs that its words can hold.
struct Spill {
  u32* first;
  u32* second;
};

template <class Visit>
__device__ void each_below(u32 count, Visit visit) {
#pragma unroll 1
  for (u32 i = thread_rank(); i < count; i += block_threads()) visit(i);
}

// The whole block calls each of these.
template <class Word>
struct Band {
  __device__ explicit Band(const Layout& layout)
      : layout(layout),
        image(layout.own_image()),
        index(layout.own_block()),
        words(dynamic_shared<Word>()) {
    const bool is_whole = layout.band_words == layout.image_words;
    first_word = is_whole ? 0 : index * layout.band_words;
    word_count = min(layout.band_words, layout.image_words - first_word);
    share_start = is_whole ? index * layout.share_words : 0;
    share_end = min(share_start + layout.share_words, word_count);
    words_before = is_whole ? (image * layout.blocks_per_image + index) * u32{1} * word_count
                            : image * u32{1} * layout.image_words + first_word;
  }

  [[nodiscard]] __device__ Word word_or_empty(int word) const {
    Word found = Word();
    if (word < word_count) found = words[word];
    return found;
  }

  // The first pixel of one of the band's words.
  [[nodiscard]] __device__ int2 corner_of(int word) const {
    return layout.corner_of(first_word + word);
  }

  // Where the band's share of an array with a place for each possible run starts.
  [[nodiscard]] __device__ std::size_t runs_before() const {
    return std::size_t{words_before} * Word::most_runs;
  }

  // Once the words have their bits. A thread takes neighbouring words, so one running sum serves.
  __device__ void number_runs() {
    const int each = divide_up(word_count, block_threads());
    const int first = thread_rank() * each;
    int column = corner_of(first).x / word_pixels;
    __syncthreads();
    u32 carry = column > 0 && first > 0 && first < word_count ? words[first - 1].bits >> 31 : 0;
    u32 own = 0;
    u32 places[words_per_thread];
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      Word word = word_or_empty(i < each ? first + i : word_count);
      places[i] = word.before_and_carry = own << 1 | carry;
      own += __popc(word.starts());
      column = column + 1 < layout.columns ? column + 1 : 0;
      carry = column > 0 ? word.bits >> 31 : 0;
    }
    const BlockSum sum = block_sum(own);
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      if (i < each && first + i < word_count)
        words[first + i].before_and_carry = places[i] + (sum.before << 1);
    }
    run_count = sum.total;
  }

  [[nodiscard]] __device__ u32* shared_values() const {
    return reinterpret_cast<u32*>(words + layout.band_words);
  }

  // Once the runs are numbered, calls work(first, second) with two arrays of a value for each run.
  template <class Work>
  __device__ void with_arrays(Spill spill, Work work) const {
    if (run_count <= layout.shared_runs) {
      work(shared_values(), shared_values() + layout.shared_runs);
    } else {
      // The first is the more used, and may fit alone.
      const bool first_fits = run_count <= layout.shared_runs * Layout::arrays;
      work(first_fits ? shared_values() : spill.first + runs_before(),
           spill.second + runs_before());
    }
  }

  const Layout& layout;
  int image;
  int index;  // of the block among its image's
  Word* words;
  int first_word;  // in the image
  int word_count;
  int share_start;  // the words that this block writes
  int share_end;
  u32 words_before;  // those of all the blocks before it
  u32 run_count = 0;
};

}  // namespace kernelscope::detail::bands
