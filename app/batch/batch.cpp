#include "app/batch/batch.hpp"

#include <cuda_runtime_api.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "app/base/threads.hpp"
#include "app/batch/in_order.hpp"
#include "app/batch/worker.hpp"

namespace kernelscope {
namespace {

// Empty if a video leaves it open.
std::optional<std::size_t> known_frames(const std::vector<io::Input>& inputs) {
  std::size_t frames = 0;
  for (const io::Input& input : inputs) {
    if (input.kind == io::InputKind::video) return std::nullopt;
    frames += std::max(input.frames, 1);
  }
  return frames;
}

std::size_t free_gpu_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking about the GPU's memory");
  return free;
}

}  // namespace

Effort& Effort::operator+=(const Effort& other) {
  gpu_frames += other.gpu_frames;
  cpu_frames += other.cpu_frames;
  oversized_frames += other.oversized_frames;
  decode += other.decode;
  upload += other.upload;
  gpu_kernels += other.gpu_kernels;
  download += other.download;
  cpu_kernels += other.cpu_kernels;
  encode += other.encode;
  return *this;
}

int usable_cores() { return omp_get_num_procs(); }

BatchReport run_batch(const std::vector<io::Input>& inputs, const BatchPlan& plan,
                      FrameSink& sink) {
  const int wanted = plan.jobs > 0 ? plan.jobs : omp_get_max_threads();
  const int cores = affordable_threads(wanted);
  const std::optional<std::size_t> frame_count = known_frames(inputs);
  const auto threads =
      static_cast<int>(std::clamp<std::size_t>(frame_count.value_or(cores), 1, cores));

  io::FrameStream frames(inputs, plan.read,
                         [&](const io::Frame& frame) { return sink.skips(frame); });
  InOrder in_order(sink);
  LanePool<GpuLane> lanes(free_gpu_bytes);
  const SharedWork shared{plan, frames, sink, lanes, frame_count};
  std::vector<BatchReport> reports(threads);
  const int own_threads = omp_get_max_threads();
  const int working = run_on_threads(threads, [&](int thread, bool are_scarce) {
    try {
      // The cores that the frames leave over go to the CPU versions' own threads.
      omp_set_num_threads(are_scarce ? 1 : std::min(cores / threads, usable_cores()));
      reports[thread] = FrameWorker(shared).run(in_order);
    } catch (...) {
      in_order.abandon(std::current_exception());
    }
  });
  omp_set_num_threads(own_threads);
  in_order.rethrow();

  BatchReport total;
  Effort effort;
  for (const BatchReport& report : reports) {
    if (total.first_launches.empty()) total = report;
    effort += report.effort;
  }
  total.effort = effort;
  total.threads = working;
  total.lanes = lanes.most_open();
  total.lacked_threads =
      std::cmp_less(working, std::min<std::size_t>(plan.jobs, frame_count.value_or(wanted)));
  total.video_notices = frames.closing_notices();
  return total;
}

}  // namespace kernelscope
