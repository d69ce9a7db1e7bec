// The slow questions about one image: how fast is every version, is each right, and which block
// shape is best. It can stop after any step, and goes on from there if the question is the same.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "app/pipeline/live/bench.hpp"
#include "app/pipeline/live/mailbox.hpp"

namespace kernelscope::live {

// Whether both have one right answer, whatever their versions and block shapes.
bool same_question(const Request& a, const Request& b);

class Surveyor {
 public:
  Surveyor(const Machine& machine, Mailbox& mailbox)
      : has_gpu_(machine.gpu), bench_(machine), mailbox_(mailbox) {}

  // `frame` is null if the chosen version failed, and `failure` then says how.
  void survey(const Request& request, const std::shared_ptr<const Frame>& frame,
              const std::string& failure, const std::stop_token& stop);

  [[nodiscard]] Bench& bench() { return bench_; }

 private:
  void take_up(const Request& request);
  void sweep();
  void time_floor();
  void time_rungs(Memory memory);
  void check_rungs();
  void judge(const std::shared_ptr<const Frame>& frame);
  const pipeline::Answer& expected();
  [[nodiscard]] pipeline::Method method(pipeline::Seconds budget) const;
  void publish(const std::function<void(Results&)>& edit);
  void publish_ladder();

  bool has_gpu_;
  Bench bench_;
  Mailbox& mailbox_;
  std::stop_token stop_;
  Request request_;
  std::optional<pipeline::Answer> expected_;
  Ladder ladder_;
  Sweep sweep_;
};

}  // namespace kernelscope::live
