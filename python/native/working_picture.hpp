// A step on a picture of signed, 32-bit or real samples, by way of the 16 bits that it works on.
#pragma once

#include "gpu/chain/steps.hpp"
#include "gpu/engine/working.hpp"
#include "python/native/tensor.hpp"

namespace kernelscope::python {

class WorkingPicture {
 public:
  // A threshold at a given level takes such samples as they are.
  static bool is_needed(const Values& step, Sample sample) {
    const bool cuts =
        step.operation() == Operation::threshold && step.reads("level") && !is_word(step["level"]);
    return step.input() != Kind::ids && depth_of(sample) == Depth::any && !cuts;
  }

  WorkingPicture(const Tensor& input, const Tensor& output, Values step, const Place& place)
      : step_(step),
        place_(place),
        surveys_(place.allocate(sizeof(Survey) * input.images)),
        offsets_(place.allocate(sizeof(int) * input.images)),
        before_(packed_like(input, Sample::u16, place)),
        after_(cuts() ? Staged{} : packed_like(output, Sample::u16, place)) {}

  // The step's values, without the offset or the least level, which differ from image to image.
  [[nodiscard]] Values working_step() const {
    return cuts() ? Values(step_).set("offset", 0).set("least_level", no_number) : step_;
  }

  void run(detail::Steps& steps, const AnyView& stored, const AnyView& output) const {
    using namespace detail::working;
    const Stream stream = place_.stream;
    auto* const surveys = surveys_.as<Survey>();
    place_.clear(surveys, surveys_.size());
    find_scales(stored, surveys, stream);
    to_working(stored, surveys, before_.view, stream);
    if (!cuts()) {
      steps.run(before_.view, after_.view, stream);
      return to_stored(after_.view, surveys, stored, output, stream);
    }
    const bool finds_level = step_.reads("level");
    find_offsets(stored, surveys, step_[finds_level ? "least_level" : "offset"], finds_level,
                 offsets_.as<int>(), stream);
    steps.last().set_offsets(offsets_.as<int>());
    steps.run(before_.view, output, stream);
    if (is_real(stored.sample)) clear_where_nan(stored, output, stream);
  }

 private:
  using Survey = detail::working::Survey;

  [[nodiscard]] bool cuts() const { return step_.operation() == Operation::threshold; }

  Values step_;
  const Place& place_;
  Buffer surveys_;
  Buffer offsets_;
  Staged before_;
  Staged after_;
};

}  // namespace kernelscope::python
