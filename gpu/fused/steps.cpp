#include "gpu/fused/steps.hpp"

#include <optional>
#include <utility>

#include "gpu/fused/fusion.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/fused_chain.hpp"

namespace kernelscope::detail {
namespace {

const Description& described(const Values& step) { return describe(step.operation()); }

Values after_another_step(Values values) {
  for (const Parameter& each : described(values).parameters) {
    if (each.role == Parameter::Role::of_input) values.set(each.name, each.initial);
  }
  return values;
}

AnyView packed_output(const Values& step, Size size, int images) {
  AnyView view = described(step).output_shape(size);
  view.pitch = aligned_pitch(view.row_bytes());
  view.stride = view.pitch * size.height;
  view.count = images;
  return view;
}

}  // namespace

Steps::Steps(std::vector<Values> steps, Size max_size, u32 capacity, const Options& options)
    : steps_(std::move(steps)) {
  check_order();
  if (options.block) throw ArgumentError("a fused chain takes no block shape");
  for (std::size_t i = 1; i < steps_.size(); ++i) steps_[i] = after_another_step(steps_[i]);
  add_links(max_size, capacity, options);
}

void Steps::check_order() const {
  if (steps_.empty()) throw ArgumentError("a fused chain needs at least one step");
  for (std::size_t i = 1; i < steps_.size(); ++i) {
    const Description& before = described(steps_[i - 1]);
    const Kind wanted = steps_[i].input();
    if (before.output == Kind::table || wanted == Kind::picture ||
        (before.output == Kind::ids && wanted != Kind::ids)) {
      throw ArgumentError(concat(name_of(steps_[i].operation()), " cannot follow ",
                                 name_of(before.operation), " in a chain"));
    }
  }
}

void Steps::add_links(Size max_size, u32 capacity, const Options& options) {
  const auto fusion_at = [&](std::size_t first) -> const fused::Fusion* {
    if (options.version != "tuned" || first + 1 == steps_.size()) return nullptr;
    if (steps_[first].operation() == Operation::gray && reads_intensity()) return nullptr;
    for (const fused::Fusion* fusion : {&fused::gray_and_blur(), &fused::label_and_boxes()}) {
      if (steps_[first].operation() == fusion->first &&
          steps_[first + 1].operation() == fusion->second &&
          fusion->suits(steps_[first], max_size, options.batch)) {
        return fusion;
      }
    }
    return nullptr;
  };
  for (std::size_t first = 0; first < steps_.size(); first = links_.back().last + 1) {
    const fused::Fusion* fusion = fusion_at(first);
    Link& link = links_.emplace_back(
        fusion != nullptr ? fusion->rung : find_rung(steps_[first].operation(), options.version),
        first, fusion != nullptr ? first + 1 : first, max_size, capacity, options);
    if (link.last + 1 == steps_.size()) return;
    Arena counting(nullptr, max_size, options.batch, 0);
    counting.take<std::byte>(packed_output(steps_[link.last], max_size, 1).stride * options.batch);
    link.output = link.engine.setup().allocate(counting, options);
  }
}

bool Steps::reads_intensity() const {
  return described(steps_.back()).inputs.back() == Kind::intensity;
}

AnyView Steps::room_after(const Link& link, const AnyView& input) const {
  AnyView view = packed_output(steps_[link.last], input.size, input.count);
  view.data = link.output.data();
  view.memory = link.engine.version().memory;
  return view;
}

void Steps::set(std::size_t step, const Values& values) {
  if (step >= steps_.size()) {
    throw ArgumentError(concat("there is no step ", step, "; the chain has ", steps_.size(),
                               ", which count from 0"));
  }
  if (values.operation() != steps_[step].operation() || values.input() != steps_[step].input()) {
    throw ArgumentError(concat("step ", step, " is ", name_of(steps_[step].operation()),
                               ", and keeps its operation and its kind of input"));
  }
  steps_[step] = step == 0 ? values : after_another_step(values);
}

void Steps::run(const AnyView& input, const AnyView& output, Stream stream, AnyView second) {
  const bool takes_gray = reads_intensity() && steps_.front().input() != Kind::ids;
  if (takes_gray) second = input;
  AnyView arriving = input;
  std::optional<Values> with_step_before;
  for (Link& link : links_) {
    const Values first = std::exchange(with_step_before, {}).value_or(steps_[link.first]);
    const bool is_last = &link == &links_.back();
    if (!is_last && link.first == link.last) {
      // The next link checks the input in its place.
      if (first.operation() == Operation::gray && arriving.channels == Channels::gray) continue;
      const Values& next = steps_[link.last + 1];
      if (const auto absorb = described(next).absorb) with_step_before = absorb(next, first);
      if (with_step_before) continue;
    }
    const AnyView leaving = is_last ? output : room_after(link, input);
    const Values& last = link.first == link.last ? first : steps_[link.last];
    const bool runs_as_first = link.engine.version().operation == first.operation();
    link.engine.run(arriving, leaving, runs_as_first ? first : last, stream,
                    is_last ? second : AnyView{}, runs_as_first ? &last : &first);
    if (takes_gray && first.operation() == Operation::gray) second = leaving;
    arriving = leaving;
  }
}

}  // namespace kernelscope::detail

namespace kernelscope {

FusedChain::FusedChain(std::vector<Values> steps, Size max_size, const Options& options,
                       std::uint32_t capacity)
    : steps_(std::make_unique<detail::Steps>(std::move(steps), max_size, capacity, options)) {}
FusedChain::FusedChain(FusedChain&&) noexcept = default;
FusedChain& FusedChain::operator=(FusedChain&&) noexcept = default;
FusedChain::~FusedChain() = default;

void FusedChain::set(std::size_t step, const Values& values) { steps_->set(step, values); }

void FusedChain::operator()(const AnyView& input, const AnyView& output, Stream stream) {
  steps_->run(input, output, stream);
}

Table FusedChain::table() const { return steps_->last().table(); }
Findings FusedChain::download(Stream stream) const { return steps_->last().download(stream); }

}  // namespace kernelscope
