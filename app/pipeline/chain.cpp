#include "app/pipeline/chain.hpp"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

#include "gpu/runtime/check.hpp"

namespace kernelscope::pipeline {
namespace {

// Names a stage in Nsight's timeline, and for `ncu --nvtx-include`.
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

template <class Pixel, Memory memory>
View<Pixel, memory> writable(const RasterStore& store) {
  const Raster& raster = store.raster();
  return {reinterpret_cast<Pixel*>(store.row(0)), raster.size.width, raster.size.height,
          raster.pitch};
}

template <class Op>
Op& prepared(std::optional<Op>& slot) {
  if (!slot) throw Error("a stage ran before it was prepared");
  return *slot;
}

template <class Op>
const Op& prepared(const std::optional<Op>& slot) {
  if (!slot) throw Error("a stage was asked for results before it ran");
  return *slot;
}

}  // namespace

template <class Self, class Visitor>
decltype(auto) Chain::visit(Self& self, Operation stage, Visitor&& visitor) {
  auto& [gray, blur, sobel, canny, label, boxes] = self.operators_;
  switch (stage) {
    case Operation::gray:
      return visitor(gray);
    case Operation::blur:
      return visitor(blur);
    case Operation::sobel:
      return visitor(sobel);
    case Operation::canny:
      return visitor(canny);
    case Operation::label:
      return visitor(label);
    default:
      return visitor(boxes);
  }
}

void Chain::load(const Raster& input) {
  input_ = input;
  uploaded_ = false;
  chain_input_ = {};
  outputs_ = {};
  stages_.clear();
}

void Chain::run(const Settings& settings, detail::LaunchObserver* observer) {
  prepare(settings, observer);
  run_operation(observer);
}

void Chain::configure(const Settings& settings) {
  validate(settings);
  settings_ = settings;
  stages_ = stages_of(settings_);
  memory_ = version_of(settings_).memory;
  outputs_ = {};
  place_input();
  if (const Size room = room_for(input_.size, room_); room != room_) {
    operators_ = {};
    room_ = room;
  }
  for (const Operation stage : stages_) prepare_stage(stage);
}

void Chain::prepare(const Settings& settings, detail::LaunchObserver* observer) {
  configure(settings);
  for (const Operation stage : stages_) {
    if (stage != settings_.operation) run_stage(stage, observer);
  }
}

void Chain::place_input() {
  if (input_.empty()) throw ArgumentError("there is no image to run on");
  if (reads_ids(settings_) && input_.channels != Channels::gray) {
    throw ArgumentError("the input is a colour picture, not ids; use --from threshold or edges");
  }
  if (!reads_ids(settings_) && input_.sample_bytes != 1) {
    throw ArgumentError("the input is a mask of ids, which only boxes reads");
  }
  if (input_.memory == memory_) {
    chain_input_ = input_;
    return;
  }
  if (memory_ == Memory::host) throw ArgumentError("a CPU version needs its input on the host");
  if (!uploaded_) {
    const ProfilerRange range("upload");
    upload_.copy_from(input_, stream_);
    uploaded_ = true;
  }
  chain_input_ = upload_.raster();
}

bool Chain::passes_through(Operation stage) const {
  return stage == Operation::gray && stage != settings_.operation &&
         input_.channels == Channels::gray;
}

bool Chain::is_users(Operation stage) const {
  return stage == settings_.operation && settings_.user_kernel;
}

Raster Chain::input_of(Operation stage) const {
  const auto position = std::ranges::find(stages_, stage);
  return position == stages_.begin() ? chain_input_ : output(*std::prev(position));
}

RasterStore& Chain::store_of(Operation stage) {
  if (memory_ == Memory::host) return host_stores_.at(index_of(stage));
  while (device_stores_.size() < stage_count) {
    device_stores_.emplace_back(detail::Allocation::device);
  }
  return device_stores_.at(index_of(stage));
}

void Chain::prepare_stage(Operation stage) {
  Raster& output = outputs_.at(index_of(stage));
  if (stage == Operation::boxes || passes_through(stage)) {
    output = input_of(stage);
  } else {
    Raster shape;
    shape.size = input_.size;
    shape.sample_bytes = stage == Operation::label ? 4 : 1;
    output = store_of(stage).reshape(shape);
  }
  if (!passes_through(stage) && !is_users(stage)) prepare_operator(stage);
}

void Chain::prepare_operator(Operation stage) {
  const bool is_last = stage == settings_.operation;
  const Version& version = is_last ? version_of(settings_) : default_version(stage, memory_);
  visit(*this, stage, [&]<class Op>(std::optional<Op>& slot) {
    if (!slot || &slot->version() != &version) {
      const Options options{.version = std::string(version.name)};
      if constexpr (std::is_same_v<Op, Boxes>) {
        slot.emplace(room_, box_capacity_, options);
      } else {
        slot.emplace(room_, options);
      }
    }
    if (!version.on_gpu()) return;
    slot->set_block(is_last && settings_.block ? *settings_.block : version.blocks.preferred);
  });
}

void Chain::run_operation(detail::LaunchObserver* observer) {
  run_stage(settings_.operation, observer);
}

void Chain::run_stages(detail::LaunchObserver* observer) {
  for (const Operation stage : stages_) run_stage(stage, observer);
}

void Chain::run_stage(Operation stage, detail::LaunchObserver* observer) {
  if (passes_through(stage)) return;
  if (is_users(stage)) {
    run_user_kernel();
    return;
  }
  const ProfilerRange range(name_of(stage));
  visit(*this, stage, [&](auto& slot) { detail::observe(prepared(slot), observer); });
  try {
    if (memory_ == Memory::device) {
      call<Memory::device>(stage, stream_);
    } else {
      call<Memory::host>(stage);
    }
  } catch (...) {
    // A version that was stopped midway may have left its workspace unfit for the next call.
    visit(*this, stage, [](auto& slot) { slot.reset(); });
    throw;
  }
}

template <Memory memory, class... OptionalStream>
void Chain::call(Operation stage, OptionalStream... stream) {
  auto& [gray, blur, sobel, canny, label, boxes] = operators_;
  const Raster input = input_of(stage);
  const auto from = input.view<std::uint8_t, memory>();
  const auto to = writable<std::uint8_t, memory>(store_of(stage));
  switch (stage) {
    case Operation::gray:
      return prepared(gray)(input.picture<memory>(), to, settings_.gray, stream...);
    case Operation::blur:
      return prepared(blur)(from, to, blur_params(settings_), stream...);
    case Operation::sobel:
      return prepared(sobel)(from, to, stream...);
    case Operation::canny:
      return prepared(canny)(from, to, settings_.canny, stream...);
    case Operation::label:
      return prepared(label)(from, writable<std::uint32_t, memory>(store_of(stage)),
                             label_params(settings_), stream...);
    case Operation::boxes:
      return prepared(boxes)(input.ids<memory>(), boxes_params(settings_), stream...);
  }
}

const user_kernel::Outcome& Chain::run_user_kernel(std::optional<detail::MeasureOptions> measure) {
  if (runner_ == nullptr || !settings_.user_kernel) throw Error("there is no user's kernel to run");
  const Raster input = operation_input();
  const user_kernel::Call call{.gray = settings_.gray,
                               .blur = blur_params(settings_),
                               .canny = settings_.canny,
                               .boxes = boxes_params(settings_),
                               .block = settings_.block,
                               .measure = measure};
  user_outcome_ = runner_->run(*settings_.user_kernel,
                               settings_.operation == Operation::gray
                                   ? user_kernel::Input(input.picture<Memory::device>())
                                   : user_kernel::Input(input.ids<Memory::device>()),
                               call, stream_);
  if (settings_.operation != Operation::boxes) {
    store_of(settings_.operation).copy_from(user_outcome_.pixels, stream_);
    wait();  // the runner's next call reuses those pixels
  }
  return user_outcome_;
}

void Chain::poison_output() {
  if (settings_.operation == Operation::boxes) return;
  constexpr int poison = 0xa5;
  const RasterStore& store = store_of(settings_.operation);
  const std::size_t bytes = store.raster().pitch * store.raster().size.height;
  if (memory_ == Memory::host) {
    std::memset(store.row(0), poison, bytes);
  } else {
    detail::check(cudaMemsetAsync(store.row(0), poison, bytes, stream_), "filling the output");
  }
}

void Chain::wait() const {
  if (memory_ == Memory::device) detail::synchronise(stream_);
}

LabelSummary Chain::label_summary() const {
  return prepared(std::get<std::optional<Label>>(operators_)).download(stream_);
}

std::vector<Box> Chain::boxes() {
  if (is_users(Operation::boxes)) return user_outcome_.boxes;
  auto& slot = std::get<std::optional<Boxes>>(operators_);
  for (;;) {
    try {
      return prepared(slot).download(stream_);
    } catch (const CapacityError& overflow) {
      // Label knows the count. Otherwise the overflow gives only a lower bound.
      const std::int64_t needed = reads_ids(settings_) ? overflow.needed() : label_summary().count;
      const std::int64_t grown = std::int64_t{box_capacity_} * (reads_ids(settings_) ? 8 : 2);
      box_capacity_ = static_cast<std::uint32_t>(
          std::max(needed, std::min({grown, input_.size.pixels(), std::int64_t{1} << 30})));
    }
    slot.reset();
    prepare_operator(Operation::boxes);
    run_stage(Operation::boxes, nullptr);
  }
}

BlockShape Chain::block() const { return settings_.block.value_or(version().blocks.preferred); }

std::size_t Chain::workspace_bytes() const {
  if (settings_.user_kernel) return 0;
  return visit(*this, settings_.operation,
               [](const auto& slot) { return prepared(slot).workspace_bytes(); });
}

}  // namespace kernelscope::pipeline
