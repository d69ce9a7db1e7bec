// One followed warp's requests, as bytes of sectors and as pixels of the image.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/trace/trace.hpp"

namespace kernelscope::trace {

// By a sector's first address, a bit for each of its bytes.
using SectorBytes = std::map<Address, std::uint32_t>;

// The bytes that the lanes of a request to global memory ask for.
SectorBytes bytes_used(const Request& request, const Site& site);

// Part of a row, in pixels. A sector can end inside a pixel, or in the padding after the last.
struct Stretch {
  int y = 0;
  float left = 0;
  float right = 0;

  friend bool operator==(const Stretch&, const Stretch&) = default;
};

// All but the totals are only of memory that holds pixels. An atomic counts as a write.
struct Footprint {
  std::vector<Stretch> read = {};
  std::vector<Stretch> written = {};
  std::vector<Stretch> wasted =
      {};  // in a sector that was touched, and wanted by none of the requests
  std::vector<Stretch> whole_sectors = {};
  Count sectors = 0;  // each once, however many requests touch it
  Count used_bytes = 0;
};

// Of some of the kernel's followed requests. Those to shared memory leave none.
// With a size, the stretches are only those in images of that size.
Footprint footprint(const Trace& trace, const KernelTrace& kernel,
                    std::span<const Request> requests, std::optional<Size> image = {});

// What the first lane of a request to global memory touches, if it holds pixels.
std::optional<Role> role_of(const Trace& trace, const Request& request);

// As in "warp 3 of block (12, 40) wrote pixel (400, 323)".
std::string describe_warp(const Trace& trace, const KernelTrace& kernel);

// Its column and row in the grid.
Pixel followed_block(const KernelTrace& kernel);

}  // namespace kernelscope::trace
