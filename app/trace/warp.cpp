#include "app/trace/warp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace kernelscope::trace {
namespace {

const Surface* surface_at(const Trace& trace, Address address) {
  const auto found = std::ranges::find_if(trace.surfaces, [&](const Surface& surface) {
    const AnyView& view = surface.view;
    return address - reinterpret_cast<Address>(view.data) < view.pitch * view.size.height;
  });
  return found != trace.surfaces.end() ? &*found : nullptr;
}

std::vector<Stretch> stretches_of(const Trace& trace, const SectorBytes& sectors,
                                  std::optional<Size> image) {
  std::vector<Stretch> stretches;
  Address next = 0;  // the byte that would lengthen the last strip
  for (const auto& [sector, bytes] : sectors) {
    for (std::uint32_t rest = bytes; rest != 0; rest &= rest - 1) {
      const Address address = sector + std::countr_zero(rest);
      const Surface* surface = surface_at(trace, address);
      if (surface == nullptr || surface->view.size != image.value_or(surface->view.size)) continue;
      const AnyView& view = surface->view;
      const Address offset = address - reinterpret_cast<Address>(view.data);
      const Address column = offset % view.pitch;
      const auto in_pixels = [&](Address byte) {
        return static_cast<float>(byte) / static_cast<float>(view.pixel_bytes());
      };
      if (address != next || column == 0)
        stretches.push_back({static_cast<int>(offset / view.pitch), in_pixels(column)});
      stretches.back().right = in_pixels(column + 1);
      next = address + 1;
    }
  }
  return stretches;
}

}  // namespace

SectorBytes bytes_used(const Request& request, const Site& site) {
  SectorBytes sectors;
  const std::uint32_t one_lane = ~0U >> (sector_bytes - site.bytes);
  for (std::uint32_t lanes = request.lanes; lanes != 0; lanes &= lanes - 1) {
    const Address address = request.addresses.at(std::countr_zero(lanes));
    sectors[address - address % sector_bytes] |= one_lane << address % sector_bytes;
  }
  return sectors;
}

Footprint footprint(const Trace& trace, const KernelTrace& kernel,
                    std::span<const Request> requests, std::optional<Size> image) {
  SectorBytes read;
  SectorBytes written;
  SectorBytes unused;
  for (const Request& request : requests) {
    const Site& site = kernel.probed->sites.at(request.site);
    if (site.space != Space::global) continue;
    for (const auto& [sector, bytes] : bytes_used(request, site)) {
      (site.access == Access::load ? read : written)[sector] |= bytes;
      unused.try_emplace(sector, ~0U).first->second &= ~bytes;
    }
  }
  Footprint print{stretches_of(trace, read, image), stretches_of(trace, written, image),
                  stretches_of(trace, unused, image)};
  for (const auto& [sector, bytes] : unused) {
    std::ranges::copy(stretches_of(trace, {{sector, ~0U}}, image),
                      std::back_inserter(print.whole_sectors));
    ++print.sectors;
    print.used_bytes += std::popcount(~bytes);
  }
  return print;
}

std::optional<Role> role_of(const Trace& trace, const Request& request) {
  const Surface* surface = surface_at(trace, request.addresses.at(std::countr_zero(request.lanes)));
  return surface != nullptr ? std::optional(surface->role) : std::nullopt;
}

Pixel followed_block(const KernelTrace& kernel) {
  const Count across = kernel.launch.grid.blocks.x;
  return {static_cast<int>(kernel.followed.block % across),
          static_cast<int>(kernel.followed.block / across)};
}

std::string describe_warp(const Trace& trace, const KernelTrace& kernel) {
  const Pixel pixel = trace.pixel.value_or(Pixel{});
  const std::string where = fmt::format("pixel ({}, {})", pixel.x, pixel.y);
  const Followed& followed = kernel.followed;
  if (followed.tie == Tie::none) return "no warp of this kernel touched " + where;
  constexpr std::array verbs{"wrote", "wrote scratch for", "read", "read what was written for",
                             "lies over"};
  const Pixel block = followed_block(kernel);
  return fmt::format("warp {} of block ({}, {}) {} {}", followed.warp, block.x, block.y,
                     verbs.at(static_cast<std::size_t>(followed.tie)), where);
}

}  // namespace kernelscope::trace
