// The table of the tuned versions: a slot for each small id, and a hash table for the rest.
//
// Labels are 1..N, and most masks count from 1 too. Such an id needs no key and no probing, and a
// bit for each slot in use gives its row by counting, so these rows come out sorted.
#pragma once

#include "gpu/device/vectors.cuh"
#include "gpu/tables/id_table.cuh"

namespace kernelscope::detail::tables {

struct DenseTable {
  static constexpr u32 max_direct = 1 << 20;
  static constexpr u32 slots_per_vector = 128;  // of bits

  explicit DenseTable(Arena& arena)
      : direct(
            std::min((arena.capacity / slots_per_vector + 1) * slots_per_vector, u32{max_direct})),
        ids_per_image(direct / arena.images),
        in_use(arena.take_zeros<u32>(direct / warp_size)),
        bounds{arena.take_zeros<u32>(std::size_t{direct} * Sectors::words_per_slot), direct},
        hashed(arena) {}

  // The hash table's are numbered after the direct ones.
  [[nodiscard]] std::size_t slots() const { return std::size_t{direct} + hashed.slots; }

  [[nodiscard]] __device__ bool is_direct(Object object) const { return object.id < ids_per_image; }
  [[nodiscard]] __device__ u32 direct_slot(Object object) const {
    return object.image * ids_per_image + object.id;
  }

  // Starts fetching what a later vote will read.
  __device__ void expect(Object object) const {
    if (!is_direct(object)) return hashed.expect(object);
    prefetch(&bounds.field(direct_slot(object), 0));
  }

  // Returns the object's slot, which it may lack after an overflow.
  __device__ u32 vote(Object object, const Bounds& part, Votes votes = Votes::many) const {
    if (!is_direct(object)) return after_direct(hashed.vote(object, part, votes));
    const u32 slot = direct_slot(object);
    if (bounds.stretch(slot, part, votes)) mark_used(slot);
    return slot;
  }

  // The same, for a caller that stretches bounds_at(slot) itself.
  [[nodiscard]] __device__ u32 claim(Object object) const {
    if (!is_direct(object)) return after_direct(hashed.claim(object));
    // An id that many blocks share would make them queue on its word.
    const u32 slot = direct_slot(object);
    if ((__ldcg(&in_use[slot / warp_size]) >> slot % warp_size & 1) == 0) mark_used(slot);
    return slot;
  }
  [[nodiscard]] __device__ u32* bounds_at(u32 slot) const {
    return slot < direct ? &bounds.field(slot, 0) : &hashed.bounds.field(slot - direct, 0);
  }

  // Collecting will wait for these lines, so the first block has them fetched meanwhile.
  __device__ void expect_collecting() const {
    if (block_column() != 0 || block_row() != 0) return;
    if (thread_rank() < 2) prefetch(thread_rank() == 0 ? hashed.used_count : hashed.arrivals);
#pragma unroll 1
    for (u32 i = thread_rank() * 8; i < direct / warp_size; i += block_threads() * 8) {
      prefetch(in_use + i);
    }
  }

  // A whole kernel's work, as IdTable's. The hash table's rows come first.
  template <class Also>
  __device__ void drain(const Job& job, Also also) const {
    const u32 each = divide_up(direct, gridDim.x * blockDim.x) * blockDim.x;
    const u32 first = min(blockIdx.x * each, direct);
    const u32 end = min(first + each, direct);
    wait_for_previous_kernel();
    const u32 used = *hashed.used_count;
    u32 own_bits = first + threadIdx.x < end ? in_use[(first + threadIdx.x) / warp_size] : 0;
    u32 row = used + count_before(first);
    u32 arrival = ~0U;
    u32 slot = first + threadIdx.x;
    for (bool has_more = true; has_more; slot += blockDim.x) {
      has_more = slot - threadIdx.x + blockDim.x < end;
      const bool is_used = (own_bits >> lane() & 1) != 0;
      own_bits = slot + blockDim.x < end ? in_use[(slot + blockDim.x) / warp_size] : 0;
      __syncthreads();
      // The last block clears what all have read, and those reads have their values: no fence.
      if (!has_more && threadIdx.x == 0) arrival = atomicInc(hashed.arrivals, gridDim.x - 1);
      const Bounds whole = is_used ? bounds.read(slot) : Bounds{};
      const BlockSum found = block_sum(is_used ? 1 : 0);
      const u32 own_row = row + found.before;
      if (is_used) {
        if (own_row < job.capacity) {
          store_row(job, own_row, Object(slot % ids_per_image, slot / ids_per_image), whole);
        }
        bounds.clear(slot);
      }
      also(own_row, is_used ? slot : no_slot);
      row += found.total;
    }
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *job.count = row;
    hashed.store_rows(used, job,
                      [&](u32 its_row, u32 its_slot) { also(its_row, after_direct(its_slot)); });

    if (__syncthreads_or(static_cast<int>(arrival == gridDim.x - 1)) == 0) return;
    if (threadIdx.x == 0) *hashed.used_count = 0;
    for (u32 i = threadIdx.x; i < direct / slots_per_vector; i += blockDim.x) {
      reinterpret_cast<uint4*>(in_use)[i] = {};
    }
  }

  using Sectors = BoundsTable<Layout::sectors>;

  u32 direct;
  u32 ids_per_image;
  u32* in_use;
  Sectors bounds;
  IdTable<Layout::sectors> hashed;

 private:
  [[nodiscard]] __device__ u32 after_direct(u32 hashed_slot) const {
    return hashed_slot == no_slot ? no_slot : direct + hashed_slot;
  }

  __device__ void mark_used(u32 slot) const {
    atomicOr(&in_use[slot / warp_size], 1U << slot % warp_size);
  }

  // The whole block calls it, with a multiple of 32.
  [[nodiscard]] __device__ u32 count_before(u32 slot) const {
    u32 count = 0;
#pragma unroll 4
    for (u32 i = threadIdx.x; i * slots_per_vector < slot; i += blockDim.x) {
      const Vector bits = as_words(reinterpret_cast<const uint4*>(in_use)[i]);
      for (u32 j = 0; j < 4; ++j) {
        count += i * slots_per_vector + j * warp_size < slot ? __popc(bits.words[j]) : 0;
      }
    }
    return block_sum(count).total;
  }
};

}  // namespace kernelscope::detail::tables
