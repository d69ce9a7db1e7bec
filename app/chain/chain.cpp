#include "app/chain/chain.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "gpu/engine/working.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope {
namespace {

// Names a step in Nsight's timeline, and for `ncu --nvtx-include`.
class ProfilerRange {
 public:
  explicit ProfilerRange(std::string_view name) { nvtxRangePushA(std::string(name).c_str()); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { nvtxRangePop(); }
};

// Growing to hold both lets a batch of landscapes and portraits settle on one allocation.
Size room_for(Size image, Size room) {
  constexpr std::int64_t small_pixels = 4'000'000;
  const Size both{std::max(image.width, room.width), std::max(image.height, room.height)};
  const std::int64_t waste_allowed = both == room ? 8 : 2;
  return both.pixels() <= std::max(small_pixels, waste_allowed * image.pixels()) ? both : image;
}

}  // namespace

std::uint32_t capacity_for(std::int64_t rows) {
  return std::bit_ceil(static_cast<std::uint32_t>(std::clamp<std::int64_t>(rows, 1024, 1 << 30)));
}

void Chain::load(const ChainInput& input) {
  if (input.pixels.size != input_.pixels.size || input.pixels.sample != input_.pixels.sample) {
    for (auto& [id, link] : links_) link.warm = false;
  }
  input_ = input;
  input_copied_ = false;
  active_.clear();
}

void Chain::check_input(const Settings& settings) const {
  if (input_.pixels.empty()) throw ArgumentError("there is no image to run on");
  if (settings.reads_ids() && input_.pixels.channels != Channels::gray) {
    throw ArgumentError("the input is a colour picture, not ids; use --from threshold or edges");
  }
  if (!settings.reads_ids() && depth_of(input_.pixels.sample) == Depth::any) {
    throw ArgumentError("the input is a mask of ids, which only label, boxes and measure read");
  }
  for (const Step& step : settings.steps) {
    const Version& version = version_of(step, settings.memory);
    if (!is_too_shallow(version, settings, step.id(), input_.pixels)) continue;
    throw ArgumentError(
        fmt::format("{} {} takes only 8 bits, and this picture is deeper; choose another version, "
                    "or map the picture with --range",
                    name_of(version.operation), version.name));
  }
}

void Chain::release() {
  active_.clear();
  links_.clear();
  input_room_ = {};
  input_copied_ = false;
  max_size_ = {};
}

void Chain::configure(const Settings& settings) {
  active_.clear();
  // Each edit of a user's description is another operation.
  std::erase_if(links_, [&](const auto& link) {
    return is_users(link.first.operation) && !runs(settings, link.first);
  });
  validate(settings);
  check_input(settings);
  if (const Size room = room_for(input_.pixels.size, max_size_);
      room != max_size_ || input_.pixels.count != batch_) {
    for (auto& [id, link] : links_) link.made.reset();
    max_size_ = room;
    batch_ = input_.pixels.count;
  }
  AnyView arriving = input_.pixels;
  const detail::chain::Plan plan = plan_of(settings, input_.pixels.sample != Sample::u8);
  const bool adds_gray = needs_gray_beside(settings);
  if (adds_gray) add_gray(settings.memory);
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (plan.steps[i].is_absorbed) continue;
    Link& link = links_[settings.steps[i].id()];
    link.step = settings.steps[i];
    link.step.values = plan.steps[i].launched;
    link.version = &version_of(link.step, settings.memory);
    link.absorbed.reset();
    if (i > 0 && plan.steps[i - 1].is_absorbed) link.absorbed = settings.steps[i - 1].id();
    link.passes_through = plan.passes_through(i, input_.pixels);
    const auto cut = scaled_cut(plan, i, input_.pixels.channels == Channels::gray, input_.facts);
    link.is_scaled_cut = cut.has_value();
    link.users_values = values_for_users_step(plan, i, input_);
    if (cut) link.least_level = std::exchange(link.step.values, cut->values)["least_level"];
    connect(link, cut && cut->reads_stored ? input_.stored : arriving);
    connect_intensity(link, (plan.measures_picture || adds_gray) && !active_.empty(),
                      cut && !cut->reads_stored && input_.facts.has_nan);
    if (!link.passes_through && !link.step.user_kernel) make_operator(link);
    active_.push_back(&link);
    arriving = link.output;
  }
}

// A chain that starts with color has no gray of its own for measure to read.
void Chain::add_gray(Memory memory) {
  Link& link = links_[Operation::gray];
  link.step = {Values(Operation::gray)};
  link.version = &default_version(Operation::gray, memory);
  link.passes_through = input_.pixels.channels == Channels::gray;
  connect(link, input_.pixels);
  if (!link.passes_through) make_operator(link);
  active_.push_back(&link);
}

void Chain::connect(Link& link, const AnyView& arriving) {
  link.arriving = link.input = link.output = arriving;
  if (link.passes_through) return;
  const Memory memory = link.version->memory;
  if (arriving.memory != memory) {
    Room& room = arriving.data == input_.pixels.data ? input_room_ : link.input_room;
    link.output = link.input = room.in(memory).reshape(arriving);
  }
  if (describe(link.step.operation()).output != Kind::table) {
    AnyView shape = output_shape(link.step, arriving);
    shape.count = input_.pixels.count;
    link.output = link.output_room.in(memory).reshape(shape);
  }
}

void Chain::connect_intensity(Link& link, bool measures_picture, bool clears_nan) {
  AnyView arriving = input_.intensity;
  if (arriving.empty() && measures_picture)
    arriving = input_.stored.empty() ? active_.front()->output : input_.stored;
  if (describe(link.step.operation()).inputs.back() != Kind::intensity) arriving = {};
  if (clears_nan) arriving = input_.stored;
  link.arriving_intensity = link.intensity = arriving;
  const Memory memory = link.version->memory;
  if (arriving.empty() || arriving.memory == memory) return;
  // A gray input may have been copied there for an earlier step.
  link.intensity = (arriving.data == input_.pixels.data ? input_room_ : link.intensity_room)
                       .in(memory)
                       .reshape(arriving);
}

void Chain::make_operator(Link& link) {
  const Version& version = *link.version;
  const bool reads_ids = link.step.values.input() == Kind::ids;
  const Depth depth = reads_ids && version.operation == Operation::clean
                          ? Depth::any
                          : depth_of((reads_ids ? link.intensity : link.input).sample);
  if (!link.made || &link.made->version() != &version || depth > link.depth) {
    link.depth = depth;
    link.capacity = capacity_for(link.capacity);
    link.made.emplace(
        version.operation, max_size_,
        Options{.version = std::string(version.name), .batch = batch_, .depth = depth},
        link.capacity);
    link.warm = false;
  }
  if (version.on_gpu()) link.made->set_block(link.step.block.value_or(version.blocks.preferred));
}

void Chain::fetch_input(const Link& link) {
  const auto fetch = [&](const AnyView& from, const AnyView& to) {
    if (to.data == from.data) return;
    if (from.data == input_.pixels.data && std::exchange(input_copied_, true)) return;
    const ProfilerRange range(to.memory == Memory::device ? "upload" : "download");
    copy_pixels(from, to, stream_);
    synchronise(stream_);
  };
  fetch(link.arriving, link.input);
  fetch(link.arriving_intensity, link.intensity);
}

void Chain::prepare(const Settings& settings,
                    const std::function<LaunchObserver*(const Version&)>& observer) {
  configure(settings);
  for (Link* link : active_) {
    fetch_input(*link);
    if (link != &last()) run_link(*link, observer ? observer(*link->version) : nullptr);
  }
}

void Chain::run(const Settings& settings) {
  prepare(settings);
  run_last();
}

void Chain::run_last(LaunchObserver* observer) { run_link(last(), observer); }

void Chain::run_all(LaunchObserver* observer) {
  for (Link* link : active_) {
    fetch_input(*link);
    run_link(*link, observer);
  }
}

void Chain::run_link(Link& link, LaunchObserver* observer) {
  if (link.passes_through) return;
  if (link.step.user_kernel) {
    run_user_kernel(link, std::nullopt);
    return;
  }
  if (!link.made) throw Error("a step ran before it was prepared");
  const ProfilerRange range(name_of(link.step.operation()));
  link.made->observe(observer);
  try {
    const bool clears_nan = link.is_scaled_cut && !link.intensity.empty();
    (*link.made)(link.input, clears_nan ? AnyView() : link.intensity, link.output, link.step.values,
                 stream_);
    if (clears_nan) detail::working::clear_where_nan(link.intensity, link.output, stream_);
  } catch (...) {
    // A version that was stopped midway may have left its workspace unfit for the next call.
    link.made.reset();
    throw;
  }
  link.warm = true;
}

Measurement Chain::run_user_kernel(const std::optional<Method>& method) {
  return run_user_kernel(last(), method).measured;
}

user_kernel::Outcome Chain::trace_user_kernel(const user_kernel::Tracing& tracing) {
  return run_user_kernel(last(), std::nullopt, &tracing);
}

std::vector<trace::Surface> Chain::surfaces() const {
  std::vector<trace::Surface> all{{trace::Role::input, last().input}};
  if (last().output.data != last().input.data) all.push_back({trace::Role::output, last().output});
  if (!last().intensity.empty()) all.push_back({trace::Role::scratch, last().intensity});
  if (!last().made) return all;
  for (const AnyView& scratch : last().made->scratch_images(input_.pixels.size))
    all.push_back({trace::Role::scratch, scratch});
  return all;
}

user_kernel::Outcome Chain::run_user_kernel(Link& link, const std::optional<Method>& method,
                                            const user_kernel::Tracing* tracing) {
  if (runner_ == nullptr || !link.step.user_kernel) throw Error("there is no user's kernel to run");
  AnyImage room;
  const bool gives_table = describe(link.step.operation()).output == Kind::table;
  user_kernel::Outcome outcome = runner_->run(
      *link.step.user_kernel, users_input(link.users_values, link.input, input_, room, stream_),
      {link.step.values, link.step.block, method, fitted_inputs(link.step, input_),
       gives_table ? AnyView() : link.output},
      stream_, tracing);
  link.users_findings = std::move(outcome.findings);
  return outcome;
}

void Chain::poison_output() {
  if (describe(version().operation).output == Kind::table) return;
  constexpr int poison = 0xa5;
  const AnyView& pixels = last().output;
  const std::size_t bytes = pixels.stride * pixels.count;
  if (pixels.memory == Memory::host) {
    std::memset(pixels.data, poison, bytes);
  } else {
    check_cuda(cudaMemsetAsync(pixels.data, poison, bytes, stream_), "filling the output");
  }
}

void Chain::wait() const {
  if (std::ranges::any_of(active_, [](const Link* link) { return link->version->on_gpu(); })) {
    synchronise(stream_);
  }
}

Findings Chain::findings() {
  if (last().step.user_kernel) return last().users_findings;
  try {
    return last().made->download(stream_);
  } catch (const CapacityError&) {
    grow_table();
    return last().made->download(stream_);
  }
}

Figures Chain::figures() const {
  Figures all;
  for (const Link* link : active_) {
    const auto& names = describe(link->step.operation()).figures;
    if (names.empty()) continue;
    const std::vector<std::uint32_t> values = link->step.user_kernel
                                                  ? link->users_findings.figures
                                                  : link->made->download(stream_).figures;
    auto& own = all[link->step.id()];
    for (std::size_t i = 0; i < names.size(); ++i) own.emplace(names[i], values.at(i));
    if (link->is_scaled_cut && input_.facts.scale) {
      // A level that was raised may lie above all the picture's values.
      const bool is_raised = own["threshold"] == link->step.values["least_level"];
      const double level = stored_level(*input_.facts.scale, own["threshold"]);
      own["threshold"] = is_raised && own["threshold"] > 0 ? link->least_level : level;
    }
    if (link->absorbed) all[*link->absorbed] = own;
  }
  return all;
}

// Returns the rows of a run that fitted.
std::uint32_t Chain::grow_table() {
  for (;;) {
    std::uint32_t rows = 0;
    AnyView count = HostView<const std::uint32_t>{last().made->table().count, 1, 1, sizeof rows};
    count.memory = version().memory;
    copy_pixels(count, HostView<std::uint32_t>{&rows, 1, 1, sizeof rows}, stream_);
    wait();
    if (rows <= last().capacity) return rows;
    if (last().capacity == capacity_for(INT64_MAX))
      throw Error("there are too many ids for a table");
    // An overflow gives only a lower bound. An earlier step may know the count, but a user's rung
    // can report any number.
    const bool has_count = active_.size() > 1 && batch_ == 1;
    const std::int64_t told =
        has_count ? std::llround(figures()[active_.end()[-2]->step.id()]["count"]) : 0;
    const std::int64_t guess = told >= rows ? told : 8 * std::int64_t{last().capacity};
    run_with_capacity(
        capacity_for(std::max<std::int64_t>(rows, std::min(guess, input_.pixels.pixels()))));
  }
}

void Chain::run_with_capacity(std::uint32_t capacity) {
  last().capacity = capacity;
  last().made.reset();
  make_operator(last());
  run_last();
}

bool Chain::fit_table() {
  if (describe(version().operation).output != Kind::table || last().step.user_kernel) return true;
  const std::uint32_t before = last().capacity;
  const std::uint32_t fitting = capacity_for(grow_table());
  if (last().capacity != fitting) run_with_capacity(fitting);
  return before == fitting;
}

AnyView Chain::output(StepId id) const {
  for (const Link* link : active_) {
    if (link->step.id() == id) return link->output;
  }
  return {};
}

std::size_t Chain::workspace_bytes() const {
  return last().made && !last().step.user_kernel ? last().made->workspace_bytes() : 0;
}

}  // namespace kernelscope
