// One thread of a batch: takes frames until none is left, each from its file to its sink.
#pragma once

#include <optional>

#include "app/batch/batch.hpp"
#include "app/batch/gpu_lane.hpp"
#include "app/batch/in_order.hpp"
#include "app/batch/lane_pool.hpp"

namespace kernelscope {

struct SharedWork {
  const BatchPlan& plan;
  io::FrameStream& frames;
  FrameSink& sink;
  LanePool<GpuLane>& lanes;
  std::optional<std::size_t> frame_count;  // empty if a video leaves it open
  Clock::time_point start = Clock::now();
};

class FrameWorker {
 public:
  explicit FrameWorker(const SharedWork& shared);

  // This thread's share of the report.
  BatchReport run(InOrder& in_order);

 private:
  struct Inputs {
    AnyView image;
    AnyView intensity = {};
  };

  template <class Image>
  void run_on(InOrder& in_order);
  [[nodiscard]] bool takes_gpu(const FrameResult& result);
  void choose_steps(bool splits);
  AnyImage photos_intensity(FrameResult& result) const;
  static Inputs inputs_of(FrameResult& result, const io::Picture& picture);
  Inputs inputs_of(FrameResult& result, const io::Mask& mask);
  template <class Image>
  void process(FrameResult& result, const Image& image);
  FramePixels compute(FrameResult& result, const Inputs& inputs, bool on_gpu);
  FramePixels compute_on_cpu(FrameResult& result, const Inputs& inputs);
  FramePixels compute_on_gpu(GpuLane& lane, FrameResult& result, const Inputs& inputs);
  void collect(Chain& chain, FrameResult& result) const;
  void describe_launches(Chain& chain, const KernelLog& log);

  const SharedWork& shared_;
  BatchPlan plan_;  // with the steps for the frame in hand
  Settings cpu_settings_;
  Chain cpu_chain_;
  bool has_gpu_ = false;
  Downloads downloads_;
  AnyImage foreground_;
  BatchReport report_;
};

}  // namespace kernelscope
