// A thread slides its 16 columns' window down a band: one row in, and one out. For each row the
// block takes a running sum along those, so that a pixel's window is one subtraction.
#include "gpu/threshold/running_sums.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::threshold {
namespace {

// A window of fewer rows is added up row by row, which saves a launch.
constexpr int least_rows_by_bands = 24;

constexpr int band_rows = BandSums::band_rows;
constexpr int group_bands = BandSums::group_bands;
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
__host__ __device__ SideBySide batch_with_margins(const Job& job) {
  return SideBySide::of(job.gray, vector_bytes, 2 * margin_for(job.radius) / vector_bytes);
}

// `whole` says that every row is whole aligned vectors.
template <bool whole>
__device__ Vector load_row(Plane<const u8> gray, int x, int y) {
  const u8* from = &gray(x, repeat(y, gray.height));
  return whole ? load_aligned<1>(from) : load_vector_by_words(from, gray.width - x);
}

template <bool whole>
__device__ void add_rows(Columns& sums, Plane<const u8> gray, int x, int first, int end) {
#pragma unroll(whole ? 8 : 4)
  for (int y = first; y < end; ++y) sums.add(Columns::of(load_row<whole>(gray, x, y)));
}

// A warp a band, and a block a group.
template <bool whole>
__global__ void __launch_bounds__(threads_in(group_bands))
    sum_bands(Plane<const u8> images, BandSums bands, int radius, int band_count) {
  __shared__ u32 own_bands[group_bands][Columns::words][warp_size];
  const auto [unit, image] = SideBySide::of(images, vector_bytes).at(grid_column());
  const Plane<const u8> gray = images.image(image);
  const int x = unit * vector_bytes;
  const int band = grid_row();
  const bool has_work = x < gray.width && band < band_count;
  wait_for_previous_kernel();
  Columns sums{};
  const int top = band * band_rows - radius;
  if (has_work) add_rows<whole>(sums, gray, x, top, top + band_rows);
  for (int i = 0; i < Columns::words; ++i) own_bands[thread_row()][i][lane()] = sums.pairs[i];
  __syncthreads();
  for (int above = 0; above < thread_row(); ++above) {
    for (int i = 0; i < Columns::words; ++i) sums.pairs[i] += own_bands[above][i][lane()];
  }
  if (has_work) bands.at(grid_column(), band) = sums;
}

// Of the window around the first row of a band.
template <bool whole>
__device__ Columns first_window(const Job& job, const BandSums& bands, int image, int x, int band) {
  const int rows = 2 * job.radius + 1;
  const int whole_bands = rows >= least_rows_by_bands ? BandSums::nearest_bands(job.radius) : 0;
  Columns sums{};
  if (whole_bands > 0) {
    constexpr int most_groups = divide_up(BandSums::nearest_bands(max_radius), group_bands);
    const int unit = image * divide_up(job.gray.width, vector_bytes) + x / vector_bytes;
    const int last = band + whole_bands - 1;
    sums.add(bands.at(unit, last), band % group_bands != 0 ? bands.at(unit, band - 1) : Columns{});
#pragma unroll
    for (int i = 0; i < most_groups; ++i) {
      const int end_of_group = (band | (group_bands - 1)) + i * group_bands;
      if (end_of_group < last) sums.add(bands.at(unit, end_of_group));
    }
  }
  const int top = band * band_rows - job.radius;
  const int banded_rows = whole_bands * band_rows;
  Columns rest{};
  add_rows<whole>(rest, job.gray.image(image), x, top + min(banded_rows, rows),
                  top + max(banded_rows, rows));
  banded_rows < rows ? sums.add(rest) : sums.add({}, rest);
  return sums;
}

// Past the image's sides, the edge column again. `sums` are those of the nearest vector inside.
template <bool whole>
__device__ Columns with_border(Columns sums, int x, int width) {
  if (x >= 0 && x + vector_bytes <= width) return sums;
  const int edge = x < 0 ? 0 : whole ? vector_bytes - 1 : (width - 1) % vector_bytes;
  const int inside = x < 0 || whole ? 0 : width - x;
  u32 pair = 0;
#pragma unroll
  for (int i = 0; i < Columns::words; ++i) pair |= sums.pairs[i] & (i == edge / 2 ? ~0U : 0);
  const u32 repeated = __byte_perm(pair, 0, edge % 2 == 0 ? low_half_twice : high_half_twice);
#pragma unroll
  for (int i = 0; i < Columns::words; ++i) {
    sums.pairs[i] =
        whole ? repeated : select_bits(low_bits(16 * (inside - 2 * i)), sums.pairs[i], repeated);
  }
  return sums;
}

// Leaves in `before` the sum of all the block's columns before each of this thread's.
__device__ void run_along(const Columns& row, uint4* before) {
  constexpr u32 first = 0x0001;
  constexpr u32 both = 0x0101;
  __shared__ u32 warp_totals[max_warps];
  u32 own = 0;
  for (const u32 pair : row.pairs) own = __dp2a_lo(pair, both, own);
  const u32 through = warp_running_sum(own);
  if (lane() == warp_size - 1) warp_totals[thread_row()] = through;
  __syncthreads();
  u32 sum = through - own + lanes_sum(all_lanes, lane() < thread_row() ? warp_totals[lane()] : 0);
#pragma unroll
  for (int i = 0; i < Columns::words; i += 2) {
    const u32 half_way = __dp2a_lo(row.pairs[i], both, sum);
    before[i / 2] = {sum, __dp2a_lo(row.pairs[i], first, sum), half_way,
                     __dp2a_lo(row.pairs[i + 1], first, half_way)};
    sum = __dp2a_lo(row.pairs[i + 1], both, half_way);
  }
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
__device__ uint4 cut(const Job& job, const Vector& pixels, const uint4* before) {
  const u32 area = (2 * job.radius + 1) * (2 * job.radius + 1);
  const u32 bias = area * job.offset - (area + 1) / 2;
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

__device__ uint4 cut(const Job& job, const Vector& pixels, const uint4* before) {
  if ((job.radius & 2) == 0) {
    return (job.radius & 1) == 0 ? cut<0>(job, pixels, before) : cut<1>(job, pixels, before);
  }
  return (job.radius & 1) == 0 ? cut<2>(job, pixels, before) : cut<3>(job, pixels, before);
}

// A block's warps lie side by side, and it writes `written` columns.
template <bool whole>
__global__ void __launch_bounds__(threads_in(max_warps), whole ? 4 : 3)
    cut_at_mean(Job job, BandSums bands, int written) {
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
  const Plane<const u8> gray = job.gray.image(image);
  const int x = unit * vector_bytes - margin;
  const int top = block_row() * band_rows;
  wait_for_previous_kernel();
  if (top >= gray.height || warp_left >= block_right + margin) return;

  const bool writes = own_left >= left && own_left < block_right && gray.contains(x, 0);
  if (writes && x == 0 && top == 0) job.used_level[image] = job.level;
  const bool writes_vectors = has_whole_vectors(job.mask, batch, left, lanes * vector_bytes);
  const int source = min(max(x, 0), (width - 1) / vector_bytes * vector_bytes);
  Columns sums = first_window<whole>(job, bands, image, source, block_row());
#pragma unroll 1
  for (int y = top; y < min(top + band_rows, gray.height); ++y) {
    // These arrive while the block sums.
    const Vector pixels = load_row<whole>(gray, source, y);
    const Vector added = load_row<whole>(gray, source, y + job.radius + 1);
    const Vector dropped = load_row<whole>(gray, source, y - job.radius);
    run_along(with_border<whole>(sums, x, width), before);
    const uint4 mask = writes ? cut(job, pixels, before) : uint4{};
    if (writes_vectors) {
      if (writes) reinterpret_cast<uint4&>(job.mask.image(image)(x, y)) = mask;
    } else if (lanes > 0) {
      WarpRow(job.mask, batch, left / vector_bytes, (left - warp_left) / vector_bytes, lanes)
          .store(mask, y, ragged[thread_row()]);
    }
    sums.add(Columns::of(added), Columns::of(dropped));
  }
}

}  // namespace

void cut_at_means(const Job& job, const BandSums& bands, const Context& context) {
  const bool whole = has_whole_rows(job.gray);
  if (2 * job.radius + 1 >= least_rows_by_bands) {
    const int count = BandSums::bands_for(context.image, job.radius);
    const Grid groups = tile_grid({bands.across * vector_bytes, count * band_rows},
                                  {warp_size, group_bands}, {warp_pixels, group_bands * band_rows});
    context.launch("sum bands", whole ? sum_bands<true> : sum_bands<false>,
                   moving(starting_early(groups), 1), job.gray, bands, job.radius, count);
  }
  const int threads = context.block.threads();
  // The blocks of a band share its width evenly.
  const Size area = batch_with_margins(job).covering(context.image, vector_bytes);
  const int blocks = divide_up(area.width, threads * vector_bytes - 2 * margin_for(job.radius));
  const Size tile{divide_up(area.width, blocks * vector_bytes) * vector_bytes, band_rows};
  const Grid grid = starting_early(shaped(tile_grid(area, context.block, tile)));
  context.launch("cut at mean", whole ? cut_at_mean<true> : cut_at_mean<false>,
                 moving(with_shared(grid, sizeof(uint4) * vectors_per_thread * threads), 2), job,
                 bands, tile.width);
}

}  // namespace kernelscope::detail::threshold
