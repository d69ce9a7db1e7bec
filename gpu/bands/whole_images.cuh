// Launching a kernel that labels small images whole, each as a single band.
//
// 256x256 pixels are 8 KB of bits, and their runs rarely take more, so such an image has no seams
// and needs one launch. While multiprocessors are spare, several blocks all label it and each
// writes a share of its rows, as one alone would take longer over that than over the rest.
#pragma once

#include "gpu/bands/band.cuh"

namespace kernelscope::detail::bands {

template <class Word>
struct WholeImages {
  static bool can_take(Size image) { return words_in(image) <= Word::most_words; }

  explicit WholeImages(Arena& arena)
      : spill{arena.take<u32>(most_runs(arena)), arena.take<u32>(most_runs(arena))} {}

  // The kernel's last two parameters are the Layout and the Spill.
  template <class Kernel, class... Arguments>
  void launch(const Context& context, Kernel* kernel, int pixel_bytes,
              Arguments... arguments) const {
    const int words = static_cast<int>(words_in(context.image));
    const int share_rows = divide_up(context.image.height, shares_for(context));
    const Layout layout(context, words, words / context.image.height * share_rows, sizeof(Word),
                        Word::most_runs);
    context.launch("whole image", kernel, moving(layout.grid(), pixel_bytes), arguments..., layout,
                   spill);
  }

  Spill spill;

 private:
  static constexpr int max_shares = 8;
  static constexpr int max_sharing_blocks = 160;  // in all

  static std::size_t most_runs(const Arena& arena) {
    const std::int64_t images = arena.images;
    const std::int64_t blocks =
        std::max(images, std::min<std::int64_t>(max_shares * images, max_sharing_blocks));
    return blocks * std::min<std::int64_t>(words_in(arena.image), Word::most_words) *
           Word::most_runs;
  }

  // A share of fewer than two words for each warp would gain nothing.
  static int shares_for(const Context& context) {
    const int spare = std::min(context.multiprocessors, int{max_sharing_blocks}) / context.images;
    const int useful = divide_up(static_cast<int>(words_in(context.image)), 64);
    return std::clamp(std::min(spare, useful), 1, int{max_shares});
  }
};

}  // namespace kernelscope::detail::bands
