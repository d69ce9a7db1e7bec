#include "gpu/engine/launch_list.hpp"

#include <algorithm>
#include <array>

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {
namespace {

constexpr int h100_multiprocessors = 132;
constexpr int h100_shared_bytes = 226 << 10;
constexpr u32 listed_capacity = 1U << 16;

struct StageList : LaunchObserver {
  void before(const Launch& launch, Stream /*stream*/) override {
    if (std::ranges::count(stages, launch.stage, &KernelReport::stage) == 0)
      stages.push_back({std::string(launch.stage), launch.grid});
  }
  void after(const Launch& /*launch*/, Stream /*stream*/) override {}

  std::vector<KernelReport> stages;
};

}  // namespace

std::vector<KernelReport> list_launches(const Version& version, const AnyView& input,
                                        const AnyView& output, const Values& values,
                                        BlockShape block) {
  // Versions choose by the alignment of the GPU's memory, and never read it on the host.
  alignas(256) std::array<std::byte, 256> stand_in{};
  const auto as_on_device = [&](AnyView view) {
    if (view.empty()) return view;
    view.data = stand_in.data();
    view.pitch = aligned_pitch(view.row_bytes());
    view.memory = Memory::device;
    return view;
  };
  const Rung& rung = find_rung(version.operation, version.name);
  const bool is_deep =
      values.input() == Kind::ids ? static_cast<bool>(rung.run_deep) : input.sample != Sample::u8;
  StageList list;
  const Call call{.input = as_on_device(input),
                  .second = {},
                  .output = as_on_device(output),
                  .values = values,
                  .rows = {nullptr, nullptr, listed_capacity, nullptr, nullptr}};
  const Context context{.image = input.size,
                        .images = 1,
                        .block = block,
                        .stream = nullptr,
                        .workspace = stand_in.data(),
                        .capacity = listed_capacity,
                        .multiprocessors = h100_multiprocessors,
                        .shared_bytes = h100_shared_bytes,
                        .can_start_early = false,
                        .observer = &list,
                        .sample_bytes = bytes_of(input.sample),
                        .only_lists = true};
  if (const Run& run = is_deep ? rung.run_deep : rung.run) run(call, context);
  return std::move(list.stages);
}

}  // namespace kernelscope::detail
