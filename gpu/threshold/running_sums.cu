// A thread slides its 16 columns' window down a band: one row in, and one out. For each row the
// block takes a running sum along those, so that a pixel's window is one subtraction.
#include "gpu/threshold/running_sums.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::threshold {
namespace {

// A window of fewer rows is added up row by row, which saves a launch.
constexpr int least_rows_by_bands = 24;

constexpr int warp_pixels = warp_size * vector_bytes;

// Running sums lie in shared memory, four to a vector. A spare vector after each thread's four
// keeps neighbouring threads in different banks.
constexpr int vectors_per_thread = 5;

// The columns that a block sums on each side of those that it writes.
__host__ __device__ int margin_for(int radius) {
  return (radius / vector_bytes + 1) * vector_bytes;
}

// In a batch, one image's right margin and the next one's left margin lie between them. A running
// sum may go on across both, as a window is a difference.
template <class Pixel>
__host__ __device__ SideBySide batch_with_margins(const JobOf<Pixel>& job) {
  return SideBySide::of(job.gray, vector_bytes, 2 * margin_for(job.radius) / vector_bytes);
}

// `whole` says that every row is whole aligned vectors.
template <bool whole, class Pixel>
__device__ Vectors<sizeof(Pixel)> load_row(Plane<const Pixel> gray, int x, int y) {
  constexpr int depth = sizeof(Pixel);
  const auto* from = reinterpret_cast<const u8*>(&gray(x, repeat(y, gray.height)));
  if constexpr (whole) return load_aligned<depth>(from);
  Vectors<depth> row{};
#pragma unroll
  for (int i = 0; i < depth; ++i) {
    const int available = (gray.width - x) * depth - i * vector_bytes;
    if (i == 0 || available > 0)
      row.set(i, load_vector_by_words(from + i * vector_bytes, available).get());
  }
  return row;
}

template <bool whole, class Pixel>
__device__ void add_rows(Columns<Pixel>& sums, Plane<const Pixel> gray, int x, int first, int end) {
#pragma unroll(whole ? 8 : 4)
  for (int y = first; y < end; ++y) sums.add(Columns<Pixel>::of(load_row<whole>(gray, x, y)));
}

// A warp a band, and a block a group.
template <bool whole, class Pixel>
__global__ void __launch_bounds__(threads_in(group_bands))
    sum_bands(Plane<const Pixel> images, BandSums<Pixel> bands, int radius, int band_count) {
  __shared__ u32 own_bands[group_bands][Columns<Pixel>::words][warp_size];
  const auto [unit, image] = SideBySide::of(images, vector_bytes).at(grid_column());
  const Plane<const Pixel> gray = images.image(image);
  const int x = unit * vector_bytes;
  const int band = grid_row();
  const bool has_work = x < gray.width && band < band_count;
  wait_for_previous_kernel();
  Columns<Pixel> sums{};
  const int top = band * band_rows - radius;
  if (has_work) add_rows<whole>(sums, gray, x, top, top + band_rows);
  for (int i = 0; i < Columns<Pixel>::words; ++i) own_bands[thread_row()][i][lane()] = sums.at[i];
  __syncthreads();
  for (int above = 0; above < thread_row(); ++above) {
    for (int i = 0; i < Columns<Pixel>::words; ++i) sums.at[i] += own_bands[above][i][lane()];
  }
  if (has_work) bands.set(grid_column(), band, sums);
}

// Of the window around the first row of a band.
template <bool whole, class Pixel>
__device__ Columns<Pixel> first_window(const JobOf<Pixel>& job, const BandSums<Pixel>& bands,
                                       int image, int x, int band) {
  const int rows = 2 * job.radius + 1;
  const int whole_bands =
      rows >= least_rows_by_bands ? BandSums<Pixel>::nearest_bands(job.radius) : 0;
  Columns<Pixel> sums{};
  if (whole_bands > 0) {
    constexpr int most_groups = divide_up(BandSums<Pixel>::nearest_bands(max_radius), group_bands);
    const int unit = image * divide_up(job.gray.width, vector_bytes) + x / vector_bytes;
    const int last = band + whole_bands - 1;
    sums.add(bands.get(unit, last),
             band % group_bands != 0 ? bands.get(unit, band - 1) : Columns<Pixel>{});
#pragma unroll
    for (int i = 0; i < most_groups; ++i) {
      const int end_of_group = (band | (group_bands - 1)) + i * group_bands;
      if (end_of_group < last) sums.add(bands.get(unit, end_of_group));
    }
  }
  const int top = band * band_rows - job.radius;
  const int banded_rows = whole_bands * band_rows;
  Columns<Pixel> rest{};
  add_rows<whole>(rest, job.gray.image(image), x, top + min(banded_rows, rows),
                  top + max(banded_rows, rows));
  banded_rows < rows ? sums.add(rest) : sums.add({}, rest);
  return sums;
}

// Past the image's sides, the edge column again. `sums` are those of the nearest vector inside.
template <bool whole>
__device__ Columns<u8> with_border(Columns<u8> sums, int x, int width) {
  if (x >= 0 && x + vector_bytes <= width) return sums;
  const int edge = x < 0 ? 0 : whole ? vector_bytes - 1 : (width - 1) % vector_bytes;
  const int inside = x < 0 || whole ? 0 : width - x;
  u32 pair = 0;
#pragma unroll
  for (int i = 0; i < Columns<u8>::words; ++i) pair |= sums.at[i] & (i == edge / 2 ? ~0U : 0);
  const u32 repeated = __byte_perm(pair, 0, edge % 2 == 0 ? low_half_twice : high_half_twice);
#pragma unroll
  for (int i = 0; i < Columns<u8>::words; ++i) {
    sums.at[i] =
        whole ? repeated : select_bits(low_bits(16 * (inside - 2 * i)), sums.at[i], repeated);
  }
  return sums;
}

// These sums are changed in place, which saves registers. The edge's own stays as it is, and no
// other is read again.
template <bool whole>
__device__ const Columns<u16>& with_border(Columns<u16>& sums, int x, int width) {
  if (x >= 0 && x + vector_bytes <= width) return sums;
  const int edge = x < 0 ? 0 : whole ? vector_bytes - 1 : (width - 1) % vector_bytes;
  const int inside = x < 0 || whole ? 0 : width - x;
  u32 repeated = 0;
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) repeated |= sums.at[i] & (i == edge ? ~0U : 0);
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) sums.at[i] = i < inside ? sums.at[i] : repeated;
  return sums;
}

// The sum over the block's threads before this one. It may wrap, which no difference notices.
__device__ u32 sum_of_threads_before(u32 own) {
  __shared__ u32 warp_totals[max_warps];
  const u32 through = warp_running_sum(own);
  if (lane() == warp_size - 1) warp_totals[thread_row()] = through;
  __syncthreads();
  return through - own + lanes_sum(all_lanes, lane() < thread_row() ? warp_totals[lane()] : 0);
}

// Leaves in `before` the sum of all the block's columns before each of this thread's.
__device__ void run_along(const Columns<u8>& row, uint4* before) {
  constexpr u32 first = 0x0001;
  constexpr u32 both = 0x0101;
  u32 own = 0;
  for (const u32 pair : row.at) own = __dp2a_lo(pair, both, own);
  u32 sum = sum_of_threads_before(own);
#pragma unroll
  for (int i = 0; i < Columns<u8>::words; i += 2) {
    const u32 half_way = __dp2a_lo(row.at[i], both, sum);
    before[i / 2] = {sum, __dp2a_lo(row.at[i], first, sum), half_way,
                     __dp2a_lo(row.at[i + 1], first, half_way)};
    sum = __dp2a_lo(row.at[i + 1], both, half_way);
  }
  __syncthreads();
}

__device__ void run_along(const Columns<u16>& row, uint4* before) {
  u32 own = 0;
  for (const u32 column : row.at) own += column;
  u32 sum = sum_of_threads_before(own);
  Vectors<4> sums;
#pragma unroll
  for (int i = 0; i < vector_bytes; sum += row.at[i++]) sums.words[i] = sum;
  for (int i = 0; i < 4; ++i) before[i] = sums.get(i);
  __syncthreads();
}

// The running sums before 16 columns, from one that is `skip` past a multiple of four.
template <int skip>
class SumsBefore {
 public:
  __device__ SumsBefore(const uint4* own, int column) {
#pragma unroll
    for (int i = 0; i < vectors; ++i) {
      const int vector = (column >> 2) + i;
      sums_.set(i, own[vector + (vector >> 2)]);
    }
  }

  __device__ u32 operator[](int i) const { return sums_.words[skip + i]; }

 private:
  static constexpr int vectors = skip == 0 ? 4 : 5;

  Vectors<vectors> sums_;
};

// Job::is_above_mean() is whether area x (value + offset) - sum - (area + 1) / 2 is not negative.
// Registers cannot be indexed, so the radius's remainder by four is known when compiling.
template <int remainder>
__device__ uint4 cut(const Job& job, int offset, const Vector& pixels, const uint4* before) {
  const u32 area = (2 * job.radius + 1) * (2 * job.radius + 1);
  const u32 bias = area * offset - (area + 1) / 2;
  const SumsBefore<(4 - remainder) % 4> window(before, -job.radius);
  const SumsBefore<(remainder + 1) % 4> past_window(before, job.radius + 1);
  const u32 flip = job.invert ? 0 : ~0U;
  Vector mask;
#pragma unroll
  for (int word = 0; word < 4; ++word) {
    u32 leads[4];
#pragma unroll
    for (int byte = 0; byte < 4; ++byte) {
      const u32 rest = bias + window[4 * word + byte] - past_window[4 * word + byte];
      const u32 weights = area << (16 * (byte % 2));
      leads[byte] = byte < 2 ? __dp2a_lo(weights, pixels.words[word], rest)
                             : __dp2a_hi(weights, pixels.words[word], rest);
    }
    const u32 signs = gather_bytes<3>(leads[0], leads[1], leads[2], leads[3]);
    mask.words[word] = ((signs >> 7 & 0x01010101) * 255) ^ flip;
  }
  return mask.get();
}

// No mean is outside 0 to 65,535, so value + offset may be clamped to just past those. Both sides
// of the comparison then fit 32 bits.
template <int remainder>
__device__ uint4 cut(const JobOf<u16>& job, int offset, const Vectors<2>& pixels,
                     const uint4* before) {
  const u32 area = (2 * job.radius + 1) * (2 * job.radius + 1);
  const SumsBefore<(4 - remainder) % 4> window(before, -job.radius);
  const SumsBefore<(remainder + 1) % 4> past_window(before, job.radius + 1);
  Vector mask{};
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) {
    const u32 value = __viaddmin_s32_relu(static_cast<int>(pixels.half(i)), offset, 1 << 16);
    if (past_window[i] - window[i] + area / 2 < area * value)
      mask.words[i / 4] |= 255U << (8 * (i % 4));
  }
  for (u32& word : mask.words) word ^= job.invert ? ~0U : 0;
  return mask.get();
}

template <class Pixel>
__device__ uint4 cut(const JobOf<Pixel>& job, int offset, const Vectors<sizeof(Pixel)>& pixels,
                     const uint4* before) {
  if ((job.radius & 2) == 0) {
    return (job.radius & 1) == 0 ? cut<0>(job, offset, pixels, before)
                                 : cut<1>(job, offset, pixels, before);
  }
  return (job.radius & 1) == 0 ? cut<2>(job, offset, pixels, before)
                               : cut<3>(job, offset, pixels, before);
}

// A block's warps lie side by side, and it writes `written` columns. The bound on registers is
// the tightest at which they hardly spill, so that more blocks run at once.
template <bool whole, class Pixel>
__global__ void __launch_bounds__(threads_in(max_warps), (whole ? 5 : 4) - sizeof(Pixel))
    cut_at_mean(JobOf<Pixel> job, BandSums<Pixel> bands, int written) {
  __shared__ RaggedRow ragged[max_warps];
  uint4* const before = dynamic_shared<uint4>() + vectors_per_thread * thread_rank();
  const SideBySide batch = batch_with_margins(job);
  const int width = job.gray.width;
  const int margin = margin_for(job.radius);
  // These count across the whole batch.
  const int block_left = block_column() * written;
  const int block_right = min(block_left + written, batch.covering({width, 1}, vector_bytes).width);
  const int warp_left = block_left - margin + thread_row() * warp_pixels;
  const int own_left = warp_left + lane() * vector_bytes;
  const int left = max(warp_left, block_left);
  const int lanes = divide_up(min(warp_left + warp_pixels, block_right) - left, vector_bytes);

  const auto [unit, image] = batch.at((own_left + margin) / vector_bytes);
  const Plane<const Pixel> gray = job.gray.image(image);
  const int x = unit * vector_bytes - margin;
  const int top = block_row() * band_rows;
  wait_for_previous_kernel();
  if (top >= gray.height || warp_left >= block_right + margin) return;

  const bool writes = own_left >= left && own_left < block_right && gray.contains(x, 0);
  if (writes && x == 0 && top == 0) job.used_level[image] = job.level;
  const int offset = job.offset_of(image);
  const bool writes_vectors =
      whole || has_whole_vectors(job.mask, batch, left, lanes * vector_bytes);
  const int source = min(max(x, 0), (width - 1) / vector_bytes * vector_bytes);
  Columns<Pixel> sums = first_window<whole>(job, bands, image, source, block_row());
#pragma unroll 1
  for (int y = top; y < min(top + band_rows, gray.height); ++y) {
    // These arrive while the block sums.
    const auto pixels = load_row<whole>(gray, source, y);
    const auto added = load_row<whole>(gray, source, y + job.radius + 1);
    const auto dropped = load_row<whole>(gray, source, y - job.radius);
    run_along(with_border<whole>(sums, x, width), before);
    // Deep rows take many registers, which the cut needs.
    const auto slide = [&] { sums.add(Columns<Pixel>::of(added), Columns<Pixel>::of(dropped)); };
    if constexpr (sizeof(Pixel) > 1) slide();
    const uint4 mask = writes ? cut(job, offset, pixels, before) : uint4{};
    if (writes_vectors) {
      if (writes) reinterpret_cast<uint4&>(job.mask.image(image)(x, y)) = mask;
    } else if (lanes > 0) {
      WarpRow(job.mask, batch, left / vector_bytes, (left - warp_left) / vector_bytes, lanes)
          .store(mask, y, ragged[thread_row()]);
    }
    if constexpr (sizeof(Pixel) == 1) slide();
  }
}

}  // namespace

template <class Pixel>
void cut_at_means(const JobOf<Pixel>& job, const BandSums<Pixel>& bands, const Context& context) {
  const bool whole = has_whole_rows(job.gray) && has_whole_rows(job.mask);
  if (2 * job.radius + 1 >= least_rows_by_bands) {
    const int count = BandSums<Pixel>::bands_for(context.image, job.radius);
    const Grid groups = tile_grid({bands.across * vector_bytes, count * band_rows},
                                  {warp_size, group_bands}, {warp_pixels, group_bands * band_rows});
    context.launch("sum bands", whole ? sum_bands<true, Pixel> : sum_bands<false, Pixel>,
                   moving(starting_early(groups), sizeof(Pixel)), job.gray, bands, job.radius,
                   count);
  }
  const int threads = context.block.threads();
  // The blocks of a band share its width evenly.
  const Size area = batch_with_margins(job).covering(context.image, vector_bytes);
  const int blocks = divide_up(area.width, threads * vector_bytes - 2 * margin_for(job.radius));
  const Size tile{divide_up(area.width, blocks * vector_bytes) * vector_bytes, band_rows};
  const Grid grid = starting_early(shaped(tile_grid(area, context.block, tile)));
  context.launch(
      "cut at mean", whole ? cut_at_mean<true, Pixel> : cut_at_mean<false, Pixel>,
      moving(with_shared(grid, sizeof(uint4) * vectors_per_thread * threads), sizeof(Pixel) + 1),
      job, bands, tile.width);
}

template void cut_at_means(const JobOf<u8>&, const BandSums<u8>&, const Context&);
template void cut_at_means(const JobOf<u16>&, const BandSums<u16>&, const Context&);

}  // namespace kernelscope::detail::threshold
