// Two accesses to a byte race if they are by different threads, one of them changes it, and no
// barrier that both threads pass lies between them. So what happened to come first does not matter.
#include "app/trace/races/hazards.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

namespace kernelscope::trace {
namespace {

constexpr int most_threads = 1024;
// More than any GPU has. An access beyond it is a fault of another kind.
constexpr std::uint32_t most_shared_bytes = 1 << 20;

struct Visit {
  const SharedEvent* event = nullptr;
  std::uint32_t barriers = 0;  // of the block, that its thread had passed
  bool sees_own_store = false;
};

// The last two by different threads, and by different warps where there are such. Whichever thread
// comes next, one of them is another's.
struct LastVisits : std::array<Visit, 2> {
  void add(const Visit& visit) {
    auto& [last, other] = static_cast<std::array<Visit, 2>&>(*this);
    const auto warp_of = [](const Visit& each) { return each.event->thread / warp_lanes; };
    if (last.event != nullptr && last.event->thread != visit.event->thread &&
        (other.event == nullptr || other.barriers != last.barriers ||
         warp_of(last) != warp_of(visit) || warp_of(other) == warp_of(visit)))
      other = last;
    last = visit;
  }
};

struct Byte {
  bool is_touched = false;
  std::optional<std::uint8_t> value = {};  // that the last store left, if it is known
  LastVisits stores = {};
  LastVisits loads = {};
  LastVisits watches = {};
  LastVisits atomics = {};
  Visit unwritten = {};  // a read that came before every write
  // All the threads that stored that value, once there are several.
  std::unique_ptr<std::bitset<most_threads>> storers = {};
};

class BlockChecker {
 public:
  void check(std::span<const SharedEvent* const> events) {
    barriers_ = {};
    for (std::vector<const SharedEvent*>& of_warp : warp_barriers_) of_warp.clear();
    for (const SharedEvent* event : events) {
      const int warp = event->thread / warp_lanes;
      if (event->deed == Deed::warp_barrier) warp_barriers_.at(warp).push_back(event);
      for (int lane = 0; event->deed == Deed::block_barrier && lane < warp_lanes; ++lane)
        barriers_.at(warp * warp_lanes + lane) += event->address >> lane & 1U;
      for (std::uint32_t i = 0; i < event->bytes && event->address < most_shared_bytes; ++i)
        visit(byte_at(event->address + i), {event, barriers_.at(event->thread)},
              event->value.at(i));
    }
    for (const std::uint32_t address : touched_) {
      if (bytes_[address].unwritten.event != nullptr) report(bytes_[address].unwritten);
      bytes_[address] = {};
    }
    touched_.clear();
  }

  std::map<std::tuple<Hazard::Kind, std::uint32_t, std::uint32_t>, Hazard> found;

 private:
  Byte& byte_at(std::uint32_t address) {
    if (address >= bytes_.size()) bytes_.resize(address + 1);
    if (!std::exchange(bytes_[address].is_touched, true)) touched_.push_back(address);
    return bytes_[address];
  }

  void visit(Byte& byte, Visit now, std::uint8_t value) {
    const Deed deed = now.event->deed;
    if (deed == Deed::store || deed == Deed::copy)
      return store(byte, now, deed == Deed::store ? std::optional(value) : std::nullopt);
    const SharedEvent* const stored = byte.stores[0].event;
    if (stored == nullptr && byte.atomics[0].event == nullptr && byte.unwritten.event == nullptr)
      byte.unwritten = now;
    // Threads that all store one value may read it back, whichever store they see.
    now.sees_own_store = byte.storers ? byte.storers->test(now.event->thread)
                                      : stored != nullptr && stored->thread == now.event->thread;
    if (!now.sees_own_store || deed == Deed::atomic) compare(byte.stores, now);
    if (deed == Deed::load) compare(byte.atomics, now);
    if (deed == Deed::atomic) compare(byte.loads, now);
    (deed == Deed::load ? byte.loads : deed == Deed::watch ? byte.watches : byte.atomics).add(now);
  }

  void store(Byte& byte, const Visit& now, std::optional<std::uint8_t> value) {
    const bool repeats = value && value == byte.value;
    // Such a read was too early, and not without a write.
    if (may_race(byte.unwritten, now)) byte.unwritten = {};
    if (!repeats) compare(byte.stores, now);
    compare(byte.loads, now, repeats);
    compare(byte.watches, now, repeats);
    compare(byte.atomics, now);
    if (!repeats || byte.stores[0].barriers != now.barriers) {
      byte.stores = {};
      byte.storers.reset();
    } else if (byte.storers || byte.stores[0].event->thread != now.event->thread) {
      if (!byte.storers) byte.storers = std::make_unique<std::bitset<most_threads>>();
      byte.storers->set(byte.stores[0].event->thread).set(now.event->thread);
    }
    byte.stores.add(now);
    byte.value = value;
  }

  void compare(const LastVisits& earlier, const Visit& now, bool repeats_value = false) {
    for (const Visit& visit : earlier) {
      if (may_race(visit, now) && !(repeats_value && visit.sees_own_store)) report(visit, &now);
    }
  }

  [[nodiscard]] bool may_race(const Visit& earlier, const Visit& now) const {
    if (earlier.event == nullptr || earlier.barriers != now.barriers) return false;
    const int warp = now.event->thread / warp_lanes;
    if (earlier.event->thread / warp_lanes != warp) return true;
    // The lanes that have met this one since, also by way of others.
    std::uint32_t met = 1U << now.event->thread % warp_lanes;
    const std::uint32_t other = 1U << earlier.event->thread % warp_lanes;
    const std::vector<const SharedEvent*>& meetings = warp_barriers_.at(warp);
    for (auto at = meetings.rbegin();
         at != meetings.rend() && *at > earlier.event && (met & other) == 0; ++at) {
      if (((*at)->address & met) != 0) met |= (*at)->address;
    }
    return (met & other) == 0;
  }

  // A pair of warps makes a better example than a pair of lanes, as it does go wrong in practice.
  void report(const Visit& first, const Visit* second = nullptr) {
    const auto party = [](const SharedEvent& event) {
      return Hazard::Party{event.site, event.thread, event.deed};
    };
    const Hazard hazard{second != nullptr ? Hazard::Kind::race : Hazard::Kind::unwritten,
                        first.event->block, party(*first.event),
                        party(second != nullptr ? *second->event : *first.event)};
    const auto is_within_warp = [](const Hazard& each) {
      return each.first.thread / warp_lanes == each.second.thread / warp_lanes;
    };
    const auto [low, high] = std::minmax(hazard.first.site, hazard.second.site);
    Hazard& known = found.try_emplace({hazard.kind, low, high}, hazard).first->second;
    if (is_within_warp(known) && !is_within_warp(hazard)) known = hazard;
  }

  std::vector<Byte> bytes_;
  std::vector<std::uint32_t> touched_;
  std::array<std::uint32_t, most_threads> barriers_ = {};
  std::array<std::vector<const SharedEvent*>, most_threads / warp_lanes> warp_barriers_;
};

}  // namespace

std::vector<Hazard> find_hazards(std::span<const SharedEvent> log) {
  std::map<std::uint32_t, std::vector<const SharedEvent*>> blocks;
  for (const SharedEvent& event : log) blocks[event.block].push_back(&event);
  BlockChecker checker;
  for (const auto& [block, events] : blocks) checker.check(events);
  std::vector<Hazard> hazards;
  hazards.reserve(checker.found.size());
  for (const auto& [sites, hazard] : checker.found) hazards.push_back(hazard);
  return hazards;
}

}  // namespace kernelscope::trace
