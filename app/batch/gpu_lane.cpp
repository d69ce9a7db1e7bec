#include "app/batch/gpu_lane.hpp"

namespace kernelscope {

FramePixels wanted_of(Chain& chain, const BatchPlan& plan) {
  FramePixels wanted;
  if (plan.wanted_pixels) wanted.output = chain.output(*plan.wanted_pixels);
  if (splits(plan.settings) || (plan.wants_ids && !plan.settings.reads_ids()))
    wanted.ids = chain.output();
  return wanted;
}

FramePixels GpuLane::run(const AnyView& input, const AnyView& intensity, const BatchPlan& plan,
                         Downloads& downloads, Effort& effort, LaunchObserver* observer) {
  // Every allocation comes first, so that none is timed.
  chain_.load(upload_.reshape(input),
              intensity.empty() ? intensity : intensity_.reshape(intensity));
  chain_.configure(plan.settings);
  const FramePixels wanted = wanted_of(chain_, plan);
  FramePixels pixels;
  if (!wanted.output.empty()) pixels.output = downloads.output.reshape(wanted.output);
  if (!wanted.ids.empty()) pixels.ids = downloads.ids.reshape(wanted.ids);

  const std::vector<double> times_us =
      stopwatch_.measure_in_turn_us({[&] {
                                       upload_.copy_from(input, stream_.get());
                                       if (!intensity.empty())
                                         intensity_.copy_from(intensity, stream_.get());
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
