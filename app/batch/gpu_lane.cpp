#include "app/batch/gpu_lane.hpp"

#include <array>
#include <utility>

namespace kernelscope {

FramePixels wanted_of(Chain& chain, const BatchPlan& plan) {
  FramePixels wanted;
  if (plan.wanted_pixels) wanted.output = chain.output(*plan.wanted_pixels);
  if (splits(plan.settings) || (plan.wants_ids && plan.settings.steps.size() > 1))
    wanted.ids = chain.output();
  return wanted;
}

FramePixels GpuLane::run(const ChainInput& input, const BatchPlan& plan, Downloads& downloads,
                         Effort& effort, LaunchObserver* observer) {
  // Every allocation comes first, so that none is timed.
  ChainInput uploaded = input;
  const std::array uploads{std::pair{&ChainInput::pixels, &upload_},
                           std::pair{&ChainInput::intensity, &intensity_},
                           std::pair{&ChainInput::stored, &stored_}};
  for (const auto& [view, room] : uploads) {
    if (!(input.*view).empty()) uploaded.*view = room->reshape(input.*view);
  }
  chain_.use_runner(plan.runner);
  chain_.load(uploaded);
  chain_.configure(plan.settings);
  const FramePixels wanted = wanted_of(chain_, plan);
  FramePixels pixels;
  if (!wanted.output.empty()) pixels.output = downloads.output.reshape(wanted.output);
  if (!wanted.ids.empty()) pixels.ids = downloads.ids.reshape(wanted.ids);

  const std::vector<double> times_us =
      stopwatch_.measure_in_turn_us({[&] {
                                       for (const auto& [view, room] : uploads) {
                                         if (!(input.*view).empty())
                                           room->copy_from(input.*view, stream_.get());
                                       }
                                     },
                                     [&] { chain_.run_all(observer); },
                                     [&] {
                                       if (!wanted.output.empty())
                                         downloads.output.copy_from(wanted.output, stream_.get());
                                       if (!wanted.ids.empty())
                                         downloads.ids.copy_from(wanted.ids, stream_.get());
                                     }});
  effort.upload += Seconds(times_us[0] / 1e6);
  effort.gpu_kernels += Seconds(times_us[1] / 1e6);
  effort.download += Seconds(times_us[2] / 1e6);
  return pixels;
}

}  // namespace kernelscope
