// Turns a request into a frame at once, and into steady timings once the settings rest.
#pragma once

#include <array>
#include <memory>
#include <stop_token>

#include "app/pipeline/live/bench.hpp"
#include "app/pipeline/live/mailbox.hpp"

namespace kernelscope::live {

class Runner {
 public:
  Runner(const Machine& machine, Mailbox& mailbox) : bench_(machine), mailbox_(mailbox) {}

  // Null if it was stopped. Throws if the version fails.
  std::shared_ptr<const Frame> run(const Request& request, const std::stop_token& stop);

  // Gives back spare memory, and times the last frame's settings many times.
  void settle(const std::stop_token& stop);

  [[nodiscard]] Bench& bench() { return bench_; }

 private:
  // Whether one timed run will do, because what is known of its kernels is recent and still holds.
  [[nodiscard]] bool is_routine(const Request& request) const;
  pipeline::Measurement run_once(const Settings& settings, const pipeline::Method& method);
  pipeline::Measurement run_in_detail(const Settings& settings, pipeline::Method method);
  void place_input(Frame& frame, bool on_gpu);
  void keep_outputs(Frame& frame);
  void inspect(Frame& frame);
  void record(const pipeline::Measurement& measurement, bool settled);
  LayerPool& pool(Plane plane) { return pools_.at(static_cast<std::size_t>(plane)); }

  Bench bench_;
  Mailbox& mailbox_;
  std::array<LayerPool, plane_count> pools_;
  detail::Buffer device_counts_;
  LayerPool uploads_;
  Layer upload_;
  std::weak_ptr<const Raster> uploaded_from_;
  double upload_us_ = 0;
  std::shared_ptr<const Frame> last_;
  std::optional<Timings> timings_;
  pipeline::Clock::time_point details_due_;
};

}  // namespace kernelscope::live
