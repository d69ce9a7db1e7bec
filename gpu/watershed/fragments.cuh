// A tile's part of the basins, which a warp works out in shared memory.
//
// A fragment is the pixels of a tile that lead to one peak, or to one exit: a pixel that points out
// of the tile. Only fragments become nodes of the forest, and a pixel keeps its fragment's number.
//
//     tile     | next tile
//   1 1 1 2 2  |
//   1 P 1 2 2->|  3 3 P        fragment 2 is linked to the one that its exit points into
//   1 1 1 2 2  |  3 3 3
#pragma once

#include "gpu/components/first_pixels.cuh"
#include "gpu/device/phases.cuh"
#include "gpu/nearest/near_tiles.cuh"
#include "gpu/watershed/groups.cuh"
#include "gpu/watershed/job.hpp"

namespace kernelscope::detail::watershed {

constexpr int tile_side = warp_size;
constexpr int tile_pixels = tile_side * tile_side;
constexpr int most_fragments = tile_pixels / 4 + 4 * (tile_side - 1);
constexpr int most_warps = 12;

struct Fragments {
  struct alignas(16) Tile {
    u32 first_node;
    u32 nodes;
    u32 rows;  // a bit for each that has foreground
  };

  // Two phases a round, and each round halves a count of 32 bits.
  using Rounds = Phases<2 * 33>;

  explicit Fragments(Arena& arena)
      : counts(arena.take_zeros<u64>(1)),
        distances(arena),
        across(divide_up(arena.image.width, tile_side)),
        down(divide_up(arena.image.height, tile_side)),
        tile_count(across * down * arena.images),
        tiles(arena.take<Tile>(tile_count)),
        numbers(arena.take<u16>(std::size_t{tile_count} * tile_pixels)),
        groups(arena, most_nodes(arena)),
        targets(arena.take<u32>(most_nodes(arena))),
        passes(arena.take<Pass>(most_passes(arena.image) * arena.images)),
        rounds(arena.take<Rounds>(1)),
        marks(arena) {}

  static std::size_t most_nodes(const Arena& arena) {
    const std::size_t tiles = std::size_t{1} * divide_up(arena.image.width, tile_side) *
                              divide_up(arena.image.height, tile_side);
    return std::min<std::size_t>(tiles * most_fragments, arena.image.pixels()) * arena.images;
  }

  // Lists the nodes and the passes between them, and marks each node's first pixel. The stages are
  // distance's, "basins" and "stitch".
  void find(const Job& job, const Context& context) const;

  // A warp for each tile, with shared memory of its own. The images of a batch lie side by side.
  [[nodiscard]] Grid tile_grid(const Context& context, std::size_t warp_bytes) const {
    const int warps = context.block.height;
    return starting_early(shaped(with_shared(
        kernelscope::tile_grid({across * tile_side * context.images, context.image.height},
                               context.block, {tile_side, tile_side * warps}),
        warps * warp_bytes)));
  }

  // For a kernel that loops over a list, whose length the host does not know.
  [[nodiscard]] Grid list_grid(const Context& context, int threads) const {
    return starting_early(linear_grid(std::min(std::size_t{tile_count} * most_fragments,
                                               std::size_t{1024} * context.multiprocessors),
                                      threads));
  }

  // Of the calling warp, in the tiles' grid.
  struct Place {
    int image;
    int left;
    int top;
    u32 tile;
  };
  [[nodiscard]] __device__ Place own_place() const {
    const int image = block_column() / across;
    const int column = block_column() % across;
    return {image, column * tile_side, grid_row() * tile_side,
            static_cast<u32>((image * down + grid_row()) * across + column)};
  }

  // In raster order, through all the images.
  [[nodiscard]] __device__ u32 spot_of(int image, int x, int y) const {
    return (static_cast<u32>(image) * marks.height + y) * (across * tile_side) + x;
  }
  [[nodiscard]] __device__ u32& marks_at(u32 spot) const {
    return marks.words[spot / warp_size].bits;
  }

  [[nodiscard]] __device__ u32 node_count() const { return static_cast<u32>(*counts); }
  [[nodiscard]] __device__ u32 pass_count() const { return static_cast<u32>(*counts >> 32); }

  u64* counts;  // those two, so that one atomic takes room for both
  nearest::NearTiles distances;
  int across;
  int down;
  u32 tile_count;
  Tile* tiles;
  u16* numbers;  // tile after tile: from 1 for the fragments, and 0 for the background
  Groups groups;
  u32* targets;  // where an exit points in `numbers`, and in the end each node's root
  Pass* passes;
  Rounds* rounds;
  components::FirstPixels marks;
};

}  // namespace kernelscope::detail::watershed
