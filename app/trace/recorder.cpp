#include "app/trace/recorder.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernelscope/device.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::trace {
namespace {

// Probes make a run about fifty times as long, so one that takes longer than this is sampled.
constexpr std::chrono::duration<double> longest_unsampled_run{0.008};
constexpr Count fewest_sampled_blocks = 1000;

class Substitute : public LaunchObserver {
 public:
  using Replace = std::function<bool(const Launch&, void** arguments)>;

  explicit Substitute(Replace replace) : replace_(std::move(replace)) {}

  void before(const Launch& /*launch*/, Stream /*stream*/) override {}
  void after(const Launch& /*launch*/, Stream /*stream*/) override {}
  bool replace(const Launch& launch, void** arguments, Stream /*stream*/) override {
    return replace_(launch, arguments);
  }

 private:
  Replace replace_;
};

// The number of kernels, if it is none of them.
std::size_t index_of(const Launch& launch, const std::vector<KernelRecord>& kernels) {
  const auto is_same = [&](const KernelRecord& known) {
    return known.launch.kernel == launch.kernel && known.launch.stage == launch.stage;
  };
  return std::ranges::find_if(kernels, is_same) - kernels.begin();
}

// One with a factor in common with the grid's width would sample some columns only.
Count stride_for(const Grid& grid, double wanted) {
  Count stride = std::min(static_cast<Count>(std::ceil(wanted)),
                          std::max<Count>(blocks_in(grid) / fewest_sampled_blocks, 1));
  while (stride > 1 && std::gcd(stride, Count{grid.blocks.x}) > 1) ++stride;
  return stride;
}

void queue_copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying a trace");
}

template <class Value>
std::vector<Value> fetch(const void* from, std::size_t count, Stream stream) {
  std::vector<Value> values(count);
  if (count > 0) queue_copy(values.data(), from, count * sizeof(Value), stream);
  synchronise(stream);
  return values;
}

template <class Value>
Value* zeroed(std::vector<Buffer>& owner, std::size_t count, Stream stream) {
  if (count == 0) return nullptr;
  const Buffer& buffer = owner.emplace_back(Allocation::device, count * sizeof(Value));
  check_cuda(cudaMemsetAsync(buffer.data(), 0, buffer.size(), stream), "clearing a trace");
  return buffer.as<Value>();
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
        .pixel = reinterpret_cast<Address>(view.crop(pixel.x, pixel.y, {1, 1}).data),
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
  const auto enlarge = [&](Count& count) {
    count = std::llround(static_cast<double>(count) * scale);
  };
  for (Counters& site : sites) {
    for (Count* count : {&site.requests, &site.idle_lanes, &site.ideal, &site.collisions})
      enlarge(*count);
    std::ranges::for_each(site.excess, enlarge);
  }
  return sites;
}

}  // namespace

Recorder::Recorder(Stream stream, Prober prober) : stream_(stream), prober_(std::move(prober)) {}

Recorder::~Recorder() = default;

const Recorder::Loaded& Recorder::load(const void* kernel) {
  if (!loaded_.contains(kernel)) {
    ProbedCode code = prober_(kernel);
    auto module = std::make_unique<driver::Module>(std::move(code.ptx));
    const driver::Function function = module->function(code.symbol);
    loaded_.emplace(kernel, Loaded{std::move(module), function, code.sites});
  }
  return loaded_.at(kernel);
}

Recording Recorder::record(const Run& run, std::vector<Surface> surfaces,
                           std::optional<Pixel> pixel) {
  Recording recording{.surfaces = std::move(surfaces)};
  Substitute listener([&](const Launch& launch, void** /*arguments*/) {
    if (index_of(launch, recording.kernels) == recording.kernels.size())
      recording.kernels.push_back({launch});
    return false;
  });
  synchronise(stream_);
  const auto start = std::chrono::steady_clock::now();
  run(&listener);
  synchronise(stream_);
  const double excess = (std::chrono::steady_clock::now() - start) / longest_unsampled_run;
  for (KernelRecord& kernel : recording.kernels) {
    load(kernel.launch.kernel);
    kernel.stride = stride_for(kernel.launch.grid, excess);
  }
  if (pixel) follow(run, recording, *pixel);
  count(run, recording);
  return recording;
}

// A launch that gets no control runs as it is.
void Recorder::run_probed(
    const Run& run, const Recording& recording,
    const std::function<const Control*(std::size_t kernel, const Grid&)>& control_of) {
  Substitute substitute([&](const Launch& launch, void** arguments) {
    const std::size_t index = index_of(launch, recording.kernels);
    if (index == recording.kernels.size()) throw Error("its kernels differ from run to run");
    const Control* control = control_of(index, launch.grid);
    if (control == nullptr) return false;
    const auto& [module, function, sites] = load(launch.kernel);
    if (const std::string why = function.fit(launch.grid); !why.empty()) throw Error(why);
    queue_copy(module->variable("ks_control"), control, sizeof *control, stream_);
    function.launch(launch.grid, arguments, stream_);
    return true;
  });
  run(&substitute);
  synchronise(stream_);
}

void Recorder::follow(const Run& run, Recording& recording, Pixel pixel) {
  std::vector<KernelRecord>& kernels = recording.kernels;
  std::vector<Buffer> memory;
  Log* const logs = zeroed<Log>(memory, kernels.size(), stream_);
  const auto run_first_launches = [&](Pass pass) {
    Control control = control_for(pass, recording.surfaces, pixel);
    std::vector<bool> launched(kernels.size());
    run_probed(run, recording, [&](std::size_t index, const Grid& /*grid*/) -> const Control* {
      const Followed& followed = kernels[index].followed;
      if (launched[index] || (pass == Pass::follow && followed.tie == Tie::none)) return nullptr;
      launched[index] = true;
      control.log = logs + index;
      control.block = followed.block;
      control.warp = followed.warp;
      return &control;
    });
  };
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernels[i].followed = owner_of(pixel, kernels[i].launch.grid);
    const Count finding = pack(kernels[i].followed);
    queue_copy(&logs[i].finding, &finding, sizeof finding, stream_);
  }
  run_first_launches(Pass::find);
  for (std::size_t i = 0; i < kernels.size(); ++i)
    kernels[i].followed = unpack(fetch<Count>(&logs[i].finding, 1, stream_).front());
  run_first_launches(Pass::follow);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const std::uint32_t made = fetch<std::uint32_t>(&logs[i].requests, 1, stream_).front();
    kernels[i].followed.requests = made;
    kernels[i].requests = fetch<Request>(&logs[i].kept, std::min(made, Log::capacity), stream_);
  }
}

void Recorder::count(const Run& run, Recording& recording) {
  struct Tally {
    Control control;
    Costs* heat;
    std::size_t cells;
    Count blocks = 0;
    Count traced = 0;
  };
  std::vector<Buffer> memory;
  std::vector<Tally> tallies;
  for (const KernelRecord& kernel : recording.kernels) {
    const HeatCells cells(kernel.launch.grid);
    Control control = control_for(Pass::count, recording.surfaces);
    control.stride = kernel.stride;
    control.sites = load(kernel.launch.kernel).sites;
    control.counters =
        zeroed<Counters>(memory, std::size_t{control.sites} * Control::replicas, stream_);
    control.heat_columns = cells.count.width;
    control.heat_shift_x = std::countr_zero(static_cast<unsigned>(cells.blocks.width));
    control.heat_shift_y = std::countr_zero(static_cast<unsigned>(cells.blocks.height));
    const auto count = static_cast<std::size_t>(cells.count.pixels());
    tallies.push_back({control, zeroed<Costs>(memory, count, stream_), count});
  }
  run_probed(run, recording, [&](std::size_t index, const Grid& grid) {
    KernelRecord& kernel = recording.kernels[index];
    Tally& tally = tallies[index];
    ++kernel.launches;
    tally.blocks += blocks_in(grid);
    tally.traced += (blocks_in(grid) + kernel.stride - 1) / kernel.stride;
    const Grid& first = kernel.launch.grid;
    const bool fits_map = grid.blocks.x == first.blocks.x && blocks_in(grid) == blocks_in(first);
    tally.control.heat = fits_map ? tally.heat : nullptr;
    return &tally.control;
  });
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    KernelRecord& kernel = recording.kernels[i];
    const auto& [control, heat, cells, blocks, traced] = tallies[i];
    kernel.counters = merge_replicas(
        fetch<Counters>(control.counters, std::size_t{control.sites} * Control::replicas, stream_),
        static_cast<double>(blocks) / static_cast<double>(std::max<Count>(traced, 1)));
    kernel.heat = heat_map(kernel.launch.grid, fetch<Costs>(heat, cells, stream_), kernel.stride);
  }
}

}  // namespace kernelscope::trace
