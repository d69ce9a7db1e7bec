#include "app/trace/recorder.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

#include "app/trace/limits/rates.hpp"
#include "kernelscope/device.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::trace {
namespace {

// Probes make a run about fifty times as long, so one that takes longer than this is sampled.
constexpr std::chrono::duration<double> longest_unsampled_run{0.008};
constexpr Count fewest_sampled_blocks = 1000;

// The L1 cache has about this much beside what shared memory can take from it.
constexpr std::size_t least_l1_bytes = 28 << 10;

// The image in which a followed pixel lies: the output, or else the input.
Size size_of_followed(const std::vector<Surface>& surfaces) {
  const auto output = std::ranges::find(surfaces, Role::output, &Surface::role);
  return (output != surfaces.end() ? *output : surfaces.front()).view.size;
}

Control control_for(Pass pass, const std::vector<Surface>& surfaces, Pixel pixel = {}) {
  Control control{};
  control.pass = pass;
  for (const auto& [role, view] : surfaces) {
    if (control.image_count == Control::max_images) break;
    const auto begin = reinterpret_cast<Address>(view.data);
    control.images.at(control.image_count++) = {
        .begin = begin,
        .end = begin + view.pitch * view.size.height,
        .pixel = view.size == size_of_followed(surfaces)
                     ? reinterpret_cast<Address>(view.crop(pixel.x, pixel.y, {1, 1}).data)
                     : 0,
        .pitch = view.pitch,
        .written = role == Role::output ? Tie::wrote_output : Tie::wrote_scratch,
        .read = role == Role::input ? Tie::read_input : Tie::read_other};
  }
  return control;
}

// By where the pixel lies in its block's tile.
Followed owner_of(Pixel pixel, const Grid& grid) {
  const Size tile = grid.tile;
  if (tile.pixels() == 0) return {};
  const Count column = pixel.x / tile.width;
  const Count block = Count{grid.blocks.x} * (pixel.y / tile.height) + column;
  if (column >= grid.blocks.x || block >= blocks_in(grid)) return {};
  const Count x = Count{grid.threads.x} * (pixel.x % tile.width) / tile.width;
  const Count y = Count{grid.threads.y} * (pixel.y % tile.height) / tile.height;
  return {Tie::owns, block, static_cast<std::uint32_t>((y * grid.threads.x + x) / warp_lanes)};
}

Count pack(const Followed& warp) {
  return static_cast<Count>(warp.tie) << Finding::tie_shift | warp.block << Finding::block_shift |
         warp.warp;
}

Followed unpack(Count finding) {
  const Count place = finding % (Count{1} << Finding::other_warp_shift);
  return {static_cast<Tie>(finding >> Finding::tie_shift), place >> Finding::block_shift,
          static_cast<std::uint32_t>(place % (1U << Finding::block_shift))};
}

std::vector<Counters> merge_replicas(const std::vector<Counters>& replicas, double scale) {
  std::vector<Counters> sites(replicas.size() / Control::replicas);
  for (std::size_t i = 0; i < replicas.size(); ++i) sites[i % sites.size()] += replicas[i];
  for (Counters& site : sites) {
    site.combine_with(site, [&](Count& count, Count /*same*/) {
      count = std::llround(static_cast<double>(count) * scale);
    });
  }
  return sites;
}

// What the kernel's resident blocks leave of it.
std::uint32_t l1_sectors_for(const driver::Function& function, const Grid& grid) {
  int most_shared = 0;
  check_cuda(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
                                    current_device().index),
             "asking about the GPU");
  static_cast<void>(function.fit(grid));
  const KernelFacts facts = function.facts(grid);
  return (least_l1_bytes + most_shared - facts.shared_bytes * facts.resident_blocks) / sector_bytes;
}

class Recorder {
 public:
  Recorder(ProbedKernels& probed, const Runnable& version, Recording& recording)
      : probed_(probed),
        version_(version),
        surfaces_(recording.surfaces),
        kernels_(recording.kernels) {}

  void follow(Pixel pixel) {
    ProbeMemory memory(probed_.stream());
    Log* const logs = memory.zeros<Log>(kernels_.size());
    const auto run_first_launches = [&](Pass pass) {
      Control control = control_for(pass, surfaces_, pixel);
      std::vector<bool> launched(kernels_.size());
      run([&](std::size_t index, const Grid& /*grid*/) -> const Control* {
        const Followed& followed = kernels_[index].followed;
        if (launched[index] || (pass == Pass::follow && followed.tie == Tie::none)) return nullptr;
        launched[index] = true;
        control.log = logs + index;
        control.block = followed.block;
        control.warp = followed.warp;
        return &control;
      });
    };
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      const Grid& grid = kernels_[i].launch.grid;
      if (grid.covered(surfaces_.front().view.size) == size_of_followed(surfaces_))
        kernels_[i].followed = owner_of(pixel, grid);
      const Count finding = pack(kernels_[i].followed);
      memory.copy(&logs[i].finding, &finding, sizeof finding);
    }
    run_first_launches(Pass::find);
    for (std::size_t i = 0; i < kernels_.size(); ++i)
      kernels_[i].followed = unpack(memory.fetch<Count>(&logs[i].finding, 1).front());
    run_first_launches(Pass::follow);
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      const std::uint32_t made = memory.fetch<std::uint32_t>(&logs[i].requests, 1).front();
      kernels_[i].followed.requests = made;
      kernels_[i].requests = memory.fetch<Request>(&logs[i].kept, std::min(made, Log::capacity));
    }
  }

  void count() {
    ProbeMemory memory(probed_.stream());
    std::vector<Tally> tallies = make_tallies(memory);
    std::uint32_t launches = 0;
    run([&](std::size_t index, const Grid& grid) {
      KernelRecord& kernel = kernels_[index];
      Tally& tally = tallies[index];
      ++kernel.launches;
      tally.blocks += blocks_in(grid);
      tally.traced += (blocks_in(grid) + kernel.stride - 1) / kernel.stride;
      const Grid& first = kernel.launch.grid;
      const bool fits_map = grid.blocks.x == first.blocks.x && blocks_in(grid) == blocks_in(first);
      tally.control.caches.launch = ++launches;
      tally.control.heat = fits_map ? tally.heat : nullptr;
      return &tally.control;
    });
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      KernelRecord& kernel = kernels_[i];
      const auto& [control, heat, cells, blocks, traced] = tallies[i];
      const double scale =
          static_cast<double>(blocks) / static_cast<double>(std::max<Count>(traced, 1));
      kernel.counters = merge_replicas(
          memory.fetch<Counters>(control.counters, std::size_t{control.sites} * Control::replicas),
          scale);
      const Count busiest =
          std::ranges::max(memory.fetch<Count>(control.caches.atomics, Caches::atomic_buckets));
      kernel.l1_bytes = Count{control.caches.l1_sectors} * sector_bytes;
      kernel.busiest_atomics = std::llround(scale * static_cast<double>(busiest));
      add_counts(kernel.heat, kernel.launch.grid, memory.fetch<Costs>(heat, cells), kernel.stride);
    }
  }

 private:
  struct Tally {
    Control control;
    Costs* heat;
    std::size_t cells;
    Count blocks = 0;
    Count traced = 0;
  };

  // The kernels share the caches, so that each finds what those before it left.
  std::vector<Tally> make_tallies(ProbeMemory& memory) {
    const DeviceFacts device = current_device();
    // A sample of the blocks fills as large a part of a smaller cache.
    const Count stride = std::ranges::max_element(kernels_, {}, &KernelRecord::stride)->stride;
    Caches caches{};
    caches.multiprocessors = device.multiprocessors;
    caches.l2_bursts = static_cast<Count>(usable_l2_share * static_cast<double>(device.l2_bytes)) /
                           dram_burst_bytes / stride +
                       1;
    caches.l2 = memory.zeros<std::uint32_t>(caches.l2_bursts);
    caches.l2_written = memory.zeros<std::uint32_t>(caches.l2_bursts);
    std::vector<Tally> tallies;
    for (const KernelRecord& kernel : kernels_) {
      const auto& [stage, address, grid] = kernel.launch;
      caches.l1_sectors = l1_sectors_for(probed_.load(address, Probes::clocks).function, grid);
      caches.l1 =
          memory.zeros<std::uint32_t>(std::size_t{caches.l1_sectors} * caches.multiprocessors);
      caches.atomics = memory.zeros<Count>(Caches::atomic_buckets);
      const HeatCells cells(grid);
      Control control = control_for(Pass::count, surfaces_);
      control.stride = kernel.stride;
      control.sites = probed_.load(address, Probes::counts).sites;
      control.counters = memory.zeros<Counters>(std::size_t{control.sites} * Control::replicas);
      control.heat_columns = cells.count.width;
      control.heat_shift_x = std::countr_zero(static_cast<unsigned>(cells.blocks.width));
      control.heat_shift_y = std::countr_zero(static_cast<unsigned>(cells.blocks.height));
      control.caches = caches;
      const auto count = static_cast<std::size_t>(cells.count.pixels());
      tallies.push_back({control, memory.zeros<Costs>(count), count});
    }
    return tallies;
  }

  // A launch that gets no control runs as it is.
  void run(const std::function<const Control*(std::size_t kernel, const Grid&)>& control_of) {
    probed_.run(version_, [&](const Launch& launch, void** arguments) {
      const auto kernel = std::ranges::find_if(kernels_, std::bind_front(is_same_kernel, launch),
                                               &KernelRecord::launch);
      if (kernel == kernels_.end()) throw Error("its kernels differ from run to run");
      const Control* control = control_of(kernel - kernels_.begin(), launch.grid);
      if (control == nullptr) return false;
      probed_.tell(launch.kernel, Probes::counts, *control);
      probed_.launch(launch, Probes::counts, arguments);
      return true;
    });
  }

  ProbedKernels& probed_;
  const Runnable& version_;
  const std::vector<Surface>& surfaces_;
  std::vector<KernelRecord>& kernels_;
};

}  // namespace

Recording record(ProbedKernels& probed, Stopwatch& stopwatch, const Runnable& version,
                 std::vector<Surface> surfaces, std::optional<Pixel> pixel) {
  Recording recording{.surfaces = std::move(surfaces)};
  synchronise(probed.stream());
  const auto start = std::chrono::steady_clock::now();
  const std::vector<Launch> launches = probed.first_launches(version);
  const double excess = (std::chrono::steady_clock::now() - start) / longest_unsampled_run;
  for (const Launch& launch : launches) {
    KernelRecord& kernel = recording.kernels.emplace_back(KernelRecord{launch});
    kernel.stride =
        stride_for(launch.grid, std::min(static_cast<Count>(std::ceil(excess)),
                                         blocks_in(launch.grid) / fewest_sampled_blocks));
    kernel.timeline = time_blocks(probed, stopwatch, version, launch);
    kernel.heat = heat_map(launch.grid, kernel.timeline.spans);
    thin_out(kernel.timeline);
  }
  if (launches.empty()) return recording;
  Recorder recorder(probed, version, recording);
  if (pixel) recorder.follow(*pixel);
  recorder.count();
  return recording;
}

}  // namespace kernelscope::trace
