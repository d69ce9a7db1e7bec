// A tile's squared rises lie in shared memory, with those of two rows in the halves of a word. A
// thread owns four columns of such a pair, and tries four more on each side at every step, until no
// further one could be nearer.
//
//   | margin |             the tile             | margin |
//                <- [step 1] [own] [step 1] ->
#include "gpu/nearest/near_tiles.cuh"

#include "gpu/device/halves.cuh"
#include "gpu/device/vectors.cuh"
#include "gpu/nearest/anchors.cuh"

namespace kernelscope::detail::nearest {
namespace {

constexpr int margin = 64;
constexpr int held_columns = NearTiles::width + 2 * margin;
constexpr int row_pairs = word_rows / 2;
constexpr u32 both_halves = 0x10001;

// A warp's pixels. A squarer patch meets fewer objects, so more warps have nothing to search.
constexpr int patch_width = 32;
constexpr int patch_pairs = 4;
constexpr int patches_across = NearTiles::width / patch_width;

using HeldRises = u32[row_pairs][held_columns];

constexpr u32 most_rise = margin + 2 + word_rows;
constexpr u32 most_square = most_rise * most_rise + margin * margin;

// In each half, the lesser of `a` plus `addend`, and `b`.
template <u32 most>
__device__ u32 add_and_take_least(u32 a, u32 addend, u32 b) {
  if constexpr (compares_integer_pairs) return __viaddmin_u16x2(a, addend * both_halves, b);
  return extreme_pair<false, most>(a + addend * both_halves, b);
}

// Sweeps down a column and back up it, with rows 16 apart in the halves of a word.
__device__ void hold_column(HeldRises& held, int column, u32 word, u32 reach) {
  // Past the margin a rise only has to lose.
  const u32 above = min(reach & 0xffff, u32{margin + 2});
  const u32 below = min(reach >> 16, u32{margin + 2});
  const u32 upper = word << 16;
  const u32 lower = word >> 16;
  const u32 above_lower = upper != 0 ? __clz(static_cast<int>(upper)) + 1 : above + 16;
  const u32 below_upper = lower != 0 ? lowest_bit(lower) + 1 : below + 16;

  u32 rises[row_pairs];
  u32 rise = (above | above_lower << 16) - both_halves;
#pragma unroll
  for (int row = 0; row < row_pairs; ++row) {
    u32 is_background = 0;  // each half's top bit, spread over it
    asm("prmt.b32 %0, %1, 0, 0xbb99;" : "=r"(is_background) : "r"(word << (15 - row)));
    rises[row] = rise = (rise + both_halves) & ~is_background;
  }
  rise = (below_upper | below << 16) - both_halves;
#pragma unroll
  for (int pair = row_pairs / 2 - 1; pair >= 0; --pair) {
    const u32 second = add_and_take_least<most_rise>(rise, 1, rises[2 * pair + 1]);
    rise = add_and_take_least<most_rise>(second, 1, rises[2 * pair]);
    const auto squares = [](u32 a, u32 b) { return a * a + (b * b << 16); };
    held[pair][column] = squares(rise & 0xffff, second & 0xffff);
    held[pair + row_pairs / 2][column] = squares(rise >> 16, second >> 16);
  }
}

// `best` starts as the four squared rises at `own`. False if the margin was not enough.
__device__ bool search_pair(const u32* own, Vector& best) {
  // A half that is above the next column's least square carries into its top bit.
  const auto is_settled = [&](int next) {
    const u32 worst = extreme_pair<true, most_square>(
        extreme_pair<true, most_square>(best.words[0], best.words[1]), best.words[2],
        best.words[3]);
    return ((worst + (0x7fff - next * next) * both_halves) & 0x8000 * both_halves) == 0;
  };
  // The last two vectors that were read on each side, from left to right.
  Vectors<2> left;
  Vectors<2> right;
  left.set(0, best.get());
  right.set(1, best.get());
#pragma unroll
  for (int step = 4; step <= margin; step += 4) {
    if (is_settled(step - 3)) return true;
    left.set(1, left.get(0));
    right.set(0, right.get(1));
    left.set(0, *reinterpret_cast<const uint4*>(own - step));
    right.set(1, *reinterpret_cast<const uint4*>(own + step));
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      const int column = i % 4;
      const int further = i / 4 + 1;
      const int across = step - 4 + further;
      const u32 lower = extreme_pair<false, most_square>(left.words[4 + column - further],
                                                         right.words[column + further]);
      best.words[column] =
          add_and_take_least<most_square>(lower, across * across, best.words[column]);
    }
  }
  return is_settled(margin + 1);
}

// The bits of sqrtf, by its own steps. It would call a slow path for each 0.
__device__ u32 root_bits(u32 small_square) {
  const float square = __uint_as_float(0x4b000000 | small_square) - 0x1p23F;
  float inverse = 0;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square + 0x1p-60F));
  const float root = __fmul_rn(square, inverse);
  return __float_as_uint(fmaf(fmaf(-root, root, square), 0.5F * inverse, root));
}

template <class Out>
__global__ void __launch_bounds__(512, resident_threads / 512)
    search_near(NearTiles tiles, Plane<Out> batch) {
  __shared__ __align__(16) HeldRises held;
  const ColumnBits& bits = tiles.holder.bits;
  const int image = block_column() / tiles.across;
  const int tile = block_column() % tiles.across;
  const int left = tile * NearTiles::width;
  const int band = block_row();
  wait_for_previous_kernel();

  for (int column = thread_rank(); column < held_columns; column += block_threads()) {
    const int x = left - margin + column;
    u32 word = 0;
    u32 reach = endless * both_halves;
    if (x >= 0 && x < bits.stride) {
      const std::size_t index = bits.index(image, x, band);
      const bool is_own = column >= margin && column < margin + NearTiles::width;
      word = bits.words[index];
      reach = bits.find_reach(index, band, is_own ? bits.bands : margin / word_rows + 1);
      if (is_own) bits.reaches[index] = reach;
    }
    hold_column(held, column, word, reach);
  }
  __syncthreads();

  const Plane<Out> output = batch.image(image);
  bool is_near = true;
  for (int patch = thread_row(); patch < patches_across * row_pairs / patch_pairs && is_near;
       patch += block_height()) {
    const int column = patch % patches_across * patch_width + 4 * (thread_column() % 8);
    const int pair = patch / patches_across * patch_pairs + thread_column() / 8;
    const int x = left + column;
    const int y = band * word_rows + 2 * pair;
    if (!output.contains(x, y)) continue;
    const u32* const own = &held[pair][margin + column];
    Vector best = as_words(*reinterpret_cast<const uint4*>(own));
    Vector rows[2] = {};
    if ((best.words[0] | best.words[1] | best.words[2] | best.words[3]) != 0) {
      is_near = search_pair(own, best);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        const u32 square = best.half(i);
        rows[i % 2].words[i / 2] = std::is_same_v<Out, float> ? root_bits(square) : square;
      }
    }
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      if (y + row < output.height)
        store_pixels(rows[row], reinterpret_cast<u32*>(&output(x, y + row)), output.width - x);
    }
  }
  const bool is_far = __syncthreads_or(static_cast<int>(!is_near)) != 0;
  if (thread_rank() != 0) return;
  tiles.far_flags(image, band)[tile] = is_far;
  if (is_far) atomicOr(tiles.any_is_far, 1U);
}

constexpr int far_warps = 4;
constexpr int far_blocks = resident_threads * 3 / 4 / threads_in(far_warps);

// Few blocks take the rows in turn, so that with nothing to do the kernel is soon over.
template <bool wide, class Out>
__global__ void __launch_bounds__(threads_in(far_warps), far_blocks)
    search_far(NearTiles tiles, Plane<Out> batch) {
  static_assert(NearTiles::width == Anchors::span);
  wait_for_previous_kernel();
  if (*tiles.any_is_far == 0) return;
  for (int turn = block_row(); turn < batch.images * batch.height;
       turn += static_cast<int>(gridDim.y)) {
    const int image = turn / batch.height;
    const int y = turn % batch.height;
    const bool* const is_far = tiles.far_flags(image, y / word_rows);
    bool has_work = false;
    for (int tile = thread_rank(); tile < tiles.across; tile += block_threads())
      has_work |= is_far[tile];
    if (__syncthreads_or(static_cast<int>(has_work)) == 0) continue;
    const Anchors anchors = Anchors::of<wide>(tiles.holder, image, y, batch.width);
    for (int tile = thread_row(); tile < tiles.across; tile += block_height()) {
      if (is_far[tile]) anchors.write_span(tile, batch.image(image).row(y));
    }
  }
}

template <class Out>
void search(const NearTiles& tiles, Plane<const u8> mask, Plane<Out> output, Context context) {
  constexpr bool is_the_result = std::is_same_v<Out, float>;
  const BlockShape usual{warp_size, NearTiles::usual_warps};
  tiles.holder.bits.pack(mask, context, tiles.any_is_far);
  const Grid near = starting_early(
      tile_grid(SideBySide::of(mask, NearTiles::width).covering(context.image, NearTiles::width),
                is_the_result ? context.block : usual, {NearTiles::width, word_rows}));
  context.launch("near", search_near<Out>, is_the_result ? moving(shaped(near), sizeof(Out)) : near,
                 tiles, output);

  context.block = {warp_size, far_warps};
  Grid far = tiles.holder.grid(context, Anchors::shared_bytes(mask.width));
  const int rows = tiles.holder.is_wide() ? mask.height : mask.height * mask.images;
  constexpr int warps_each = 48;  // of a multiprocessor
  far.blocks.y = std::min<int>(rows, context.multiprocessors * warps_each / far.threads.y);
  far.tile = {};
  context.launch("far", tiles.holder.is_wide() ? search_far<true, Out> : search_far<false, Out>,
                 far, tiles, output);
}

}  // namespace

void NearTiles::run(Plane<const u8> mask, Plane<float> distances, const Context& context) const {
  search(*this, mask, distances, context);
}

void NearTiles::run(Plane<const u8> mask, Plane<u32> squares, const Context& context) const {
  search(*this, mask, squares, context);
}

}  // namespace kernelscope::detail::nearest
