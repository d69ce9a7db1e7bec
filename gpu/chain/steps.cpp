#include "gpu/chain/steps.hpp"

#include <utility>

#include "gpu/chain/fusion.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/fused_chain.hpp"

namespace kernelscope::detail {
namespace {

// The widest ids are allowed for until the input is known.
AnyView packed_output(const chain::PlannedStep& step, Size size, int images,
                      Sample ids = Sample::u32) {
  AnyView view = step.values.output_shape(size, step.input == Kind::ids ? ids
                                                : step.reads_deep       ? Sample::u16
                                                                        : Sample::u8);
  view.pitch = aligned_pitch(view.row_bytes());
  view.stride = view.pitch * size.height;
  view.count = images;
  return view;
}

}  // namespace

Steps::Steps(const std::vector<Values>& steps, Size max_size, u32 capacity, const Options& options)
    : is_deep_(options.depth != Depth::bits8) {
  for (const Values& values : steps) steps_.push_back({values});
  plan();
  if (options.block) throw ArgumentError("a fused chain takes no block shape");
  add_links(max_size, capacity, options);
}

void Steps::plan() {
  const Kind input = steps_.empty() ? Kind::picture : steps_.front().values.input();
  plan_ = chain::plan_chain(steps_, input, chain::Fit::by_samples, is_deep_);
}

void Steps::add_links(Size max_size, u32 capacity, const Options& options) {
  for (std::size_t first = 0; first < steps_.size(); first = links_.back().last + 1) {
    const chain::Fusion* fusion =
        options.version == "tuned" ? fusion_at(plan_, first, max_size, options.batch) : nullptr;
    Link& link = links_.emplace_back(
        fusion != nullptr ? fusion->rung
                          : find_rung(steps_[first].values.operation(), options.version),
        first, fusion != nullptr ? first + 1 : first, max_size, capacity, options);
    if (link.last + 1 == steps_.size()) return;
    Arena counting(nullptr, max_size, options.batch, 0);
    const chain::PlannedStep& last = plan_.steps[link.last];
    counting.take<std::byte>(packed_output(last, max_size, 1).stride * options.batch);
    link.output = link.engine.setup().allocate(counting, options);
  }
}

AnyView Steps::room_after(const Link& link, const AnyView& input) const {
  AnyView view = packed_output(plan_.steps[link.last], input.size, input.count, input.sample);
  view.data = link.output.data();
  view.memory = link.engine.version().memory;
  return view;
}

void Steps::set(std::size_t step, const Values& values) {
  if (step >= steps_.size()) {
    throw ArgumentError(concat("there is no step ", step, "; the chain has ", steps_.size(),
                               ", which count from 0"));
  }
  Values& own = steps_[step].values;
  if (values.operation() != own.operation() || values.input() != own.input()) {
    throw ArgumentError(concat("step ", step, " is ", name_of(own.operation()),
                               ", and keeps its operation and its kind of input"));
  }
  own = values;
  plan();
}

void Steps::run(const AnyView& input, const AnyView& output, Stream stream, AnyView second) {
  if (const bool is_deep = input.sample != Sample::u8; std::exchange(is_deep_, is_deep) != is_deep)
    plan();
  if (plan_.measures_picture) second = input;
  AnyView arriving = input;
  for (Link& link : links_) {
    const chain::PlannedStep& step = plan_.steps[link.first];
    // The next link checks the input in its place.
    if (link.first == link.last && (step.is_absorbed || plan_.passes_through(link.first, input)))
      continue;
    const bool is_last = &link == &links_.back();
    const AnyView leaving = is_last ? output : room_after(link, arriving);
    const Values& first = step.launched;
    const Values& last = plan_.steps[link.last].launched;
    const bool runs_as_first = link.engine.version().operation == first.operation();
    link.engine.run(arriving, leaving, runs_as_first ? first : last, stream,
                    is_last ? second : AnyView{}, runs_as_first ? &last : &first);
    if (plan_.measures_picture && step.input == Kind::picture) second = leaving;
    arriving = leaving;
  }
}

}  // namespace kernelscope::detail

namespace kernelscope {

FusedChain::FusedChain(const std::vector<Values>& steps, Size max_size, const Options& options,
                       std::uint32_t capacity)
    : steps_(std::make_unique<detail::Steps>(steps, max_size, capacity, options)) {}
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
