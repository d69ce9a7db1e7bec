// A followed warp's requests, in words and as a picture: bytes of sectors, or lanes against banks.
#include <fmt/format.h>
#include <imgui_internal.h>

#include <bit>

#include "app/trace/warp.hpp"
#include "app/viewer/source/trace.hpp"
#include "app/viewer/source/trace_choice.hpp"

namespace kernelscope::viewer {
namespace {

std::string plural(trace::Count count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(static_cast<std::int64_t>(count)), noun,
                     count == 1 ? "" : "s");
}

void draw_small_line(std::string_view text, ImU32 tint) {
  const Row row = next_row(px(14));
  draw_text(row.from_left(), text, {tint, type::tiny, Align::left, row.width()});
}

void draw_key(std::initializer_list<std::pair<const char*, ImU32>> entries) {
  ImVec2 at = next_row(px(14)).from_left();
  for (const auto& [name, tint] : entries) {
    ImGui::GetWindowDrawList()->AddRectFilled(at - px(0, 4), at + px(8, 4), tint, px(2));
    at.x += px(26) + draw_text(at + px(13, 0), name, {color::muted, type::tiny});
  }
}

void draw_all_requests(const trace::Trace& trace, const trace::KernelTrace& kernel) {
  const trace::Footprint print = footprint(trace, kernel, kernel.requests);
  if (print.sectors == 0) return draw_small_line("It touches no global memory", color::muted);
  draw_small_line(
      fmt::format("It touches {}, and uses {:.0f}% of their bytes", plural(print.sectors, "sector"),
                  100.0 * static_cast<double>(print.used_bytes) /
                      static_cast<double>(print.sectors * trace::sector_bytes)),
      color::text);
  draw_key({{"read", color::read}, {"written", color::written}, {"wasted", color::wasted}});
}

// A bar for each sector, in order of address.
void draw_sectors(const trace::SectorBytes& sectors, ImU32 used) {
  constexpr int across = 4;
  const int rows = (static_cast<int>(sectors.size()) + across - 1) / across;
  const Row area = next_row(px(10) * static_cast<float>(rows));
  const float byte = std::floor(area.width() / across / (trace::sector_bytes + 1));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int index = 0; const auto& [address, bytes] : sectors) {
    const auto [row, column] = std::div(index++, across);
    const ImVec2 corner =
        area.min + ImVec2(std::floor(area.width() / across) * static_cast<float>(column),
                          px(10) * static_cast<float>(row));
    for (int i = 0; i < trace::sector_bytes; ++i) {
      const ImVec2 left = corner + ImVec2(byte * static_cast<float>(i), 0);
      list.AddRectFilled(left, left + ImVec2(byte, px(7)),
                         (bytes >> i & 1U) != 0 ? used : faded(color::wasted, 0.4F));
    }
  }
}

// A row for each lane, and a column for each bank.
void draw_banks(const trace::Request& request, const trace::Site& site, float lane_height) {
  const Row area = next_row(lane_height * trace::warp_lanes);
  name_last_item("Lanes against banks");
  const ImVec2 cell{std::floor(area.width() / trace::banks), lane_height};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int bank = 0; bank < trace::banks; ++bank) {
    const ImVec2 top = area.min + ImVec2(cell.x * static_cast<float>(bank), 0);
    list.AddRectFilled(top, {top.x + cell.x - 1, area.max.y}, color::well);
  }
  const int words = std::max(1, site.bytes / trace::bank_bytes);
  for (std::uint32_t lanes = request.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const trace::Address bank = request.addresses.at(lane) / trace::bank_bytes % trace::banks;
    const ImVec2 corner =
        area.min + cell * ImVec2(static_cast<float>(bank), static_cast<float>(lane));
    list.AddRectFilled(corner, corner + ImVec2(cell.x * static_cast<float>(words) - 1, cell.y),
                       (request.waiting >> lane & 1U) != 0 ? color::wasted : color::read);
  }
  draw_key({{"served first", color::read}, {"waits", color::wasted}});
  draw_text(last_item().from_right(), "lanes ↓  banks →", {color::faint, type::tiny, Align::right});
}

}  // namespace

void draw_request(const Ui& ui) {
  const trace::KernelTrace& kernel = *traced_kernel(ui);
  const trace::Request* request = traced_request(ui);
  if (request == nullptr) return draw_all_requests(*ui.trace(), kernel);

  const trace::Site& site = kernel.probed->sites.at(request->site);
  const bool is_global = site.space == trace::Space::global;
  const auto role = is_global ? role_of(*ui.trace(), *request) : std::nullopt;
  draw_small_line(
      fmt::format("Line {}: {} {}, {} of {} B", trace::own_line(site.places.front()).number,
                  role ? name_of(*role) : name_of(site.space), name_of(site.access),
                  plural(std::popcount(request->lanes), "lane"), site.bytes),
      color::text);
  std::string cost = plural(request->cost, is_global ? "sector" : "wavefront");
  cost += request->cost > request->ideal ? fmt::format(", where {} would do", request->ideal)
                                         : ", the fewest possible";
  if (is_global && request->waiting != 0)
    cost += fmt::format("; {} collide", std::popcount(request->waiting));
  draw_small_line(cost, request->cost > request->ideal ? color::warning : color::muted);
  if (!is_global) return draw_banks(*request, site, px(ui.state.display.source ? 2 : 4));
  draw_sectors(bytes_used(*request, site),
               site.access == trace::Access::load ? color::read : color::written);
}

}  // namespace kernelscope::viewer
