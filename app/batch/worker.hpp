// One thread of a batch: takes frames until none is left, each from its file to its sink.
#pragma once

#include <optional>

#include "app/batch/batch.hpp"
#include "app/batch/gpu_lane.hpp"
#include "app/batch/in_order.hpp"
#include "app/batch/lane_pool.hpp"
#include "app/io/datasets/measured_photos.hpp"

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
  // What is measured beside the frame's own pixels.
  struct Photos {
    std::optional<io::Picture> photo;
    std::vector<io::Picture> channels;  // of that photo, or of the picture
  };

  template <class Image>
  void run_on(InOrder& in_order);
  [[nodiscard]] bool takes_gpu(const FrameResult& result);
  void choose_steps(const Settings& settings);
  [[nodiscard]] bool measures() const {
    return describe(plan_.settings.last().operation()).has_sums;
  }
  Photos read_photos(FrameResult& result, const io::ChannelFacts& choice);
  void measure_channels(FrameResult& result, const AnyView& ids, const Photos& photos) const;
  ChainInput inputs_of(FrameResult& result, const io::Picture& picture);
  ChainInput inputs_of(FrameResult& result, const io::Mask& mask);
  template <class Image>
  void process(FrameResult& result, const Image& image);
  FramePixels compute(FrameResult& result, const ChainInput& inputs, bool on_gpu);
  FramePixels compute_on_cpu(FrameResult& result, const ChainInput& inputs);
  FramePixels compute_on_gpu(GpuLane& lane, FrameResult& result, const ChainInput& inputs);
  void collect(Chain& chain, FrameResult& result) const;
  void describe_launches(Chain& chain, const KernelLog& log);

  const SharedWork& shared_;
  BatchPlan plan_;  // with the steps for the frame in hand
  Settings cpu_settings_;
  Chain cpu_chain_;
  bool has_gpu_ = false;
  Downloads downloads_;
  io::PhotoReader photo_reader_;
  AnyImage converted_;  // a mask's foreground, or the gray of a picture's stored values
  BatchReport report_;
};

}  // namespace kernelscope
