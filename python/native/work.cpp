#include "python/native/work.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/chain/steps.hpp"
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"
#include "kernelscope/sam.hpp"
#include "python/native/working_picture.hpp"

namespace kernelscope::python {
namespace {

using detail::concat;
using detail::Steps;

// Each keyword goes to the first step that has it. The last one refuses those that are left.
std::vector<Values> steps_from(const std::vector<Operation>& chain, Keywords keywords) {
  std::vector<Values> steps;
  for (const Operation operation : std::span(chain).first(chain.size() - 1)) {
    Keywords own;
    for (const Parameter& each : describe(operation).parameters) {
      own.insert(keywords.extract(std::string(each.name)));
    }
    steps.push_back(values_from(operation, own));
  }
  steps.push_back(values_from(chain.back(), keywords));
  return steps;
}

// The others take a wide type as a mask.
bool reads_values(Operation operation) {
  return operation == Operation::gray || operation == Operation::color ||
         operation == Operation::blur || operation == Operation::threshold;
}

// Label cuts only bytes itself, at a whole level or at Otsu's. Anything else gets a threshold
// before it.
void place_cut(std::vector<Operation>& chain, Keywords& keywords, Sample input) {
  const auto level = keywords.find("threshold");
  if (level == keywords.end() || level->second == Keywords::mapped_type(0.0)) return;
  if (input == Sample::u8 && level->second != Keywords::mapped_type(std::string("li"))) {
    if (double* number = std::get_if<double>(&level->second)) *number = std::floor(*number);
    return;
  }
  keywords["level"] = level->second;
  keywords.erase(level);
  chain.insert(chain.begin(), Operation::threshold);
}

std::string version_for(Operation operation, const std::string& wanted, bool on_gpu) {
  if (wanted.empty()) return on_gpu ? "tuned" : "cpu";
  if (find_version(operation, wanted).on_gpu() == on_gpu) return wanted;
  std::string names;
  for (const Version* version : versions(operation)) {
    if (version->on_gpu() == on_gpu) detail::append_name(names, version->name);
  }
  throw ArgumentError(concat("the array is on the ", on_gpu ? "GPU" : "host", ", where '", wanted,
                             "' does not run; the versions there are ", names));
}

}  // namespace

// The first input as the first step reads it, with the values that go with that.
class Work::Input {
 public:
  Input(const Work& work, const Tensor& tensor, const Place& place)
      : steps(work.steps_), place_(place) {
    const Values& values = steps.front();
    if (tensor.images == 0) {
      staged_.view.count = 0;
    } else if (values.input() == Kind::ids && tensor.sample == Sample::u64) {
      read_wide(tensor);
    } else if (values.input() == Kind::ids) {
      staged_ = read_ids(tensor, place);
    } else if (reads_values(values.operation())) {
      staged_ = read_values(tensor, place);
    } else {
      // Only these two read a mask's values.
      const Operation operation = values.operation();
      staged_ = read_mask(tensor,
                          operation == Operation::morph ||
                              (operation == Operation::label && values["threshold"] != 0),
                          place);
    }
    if (work.blue_first_)
      staged_.view.channels = tensor.channels == 3 ? Channels::bgr : Channels::bgra;
  }

  [[nodiscard]] const AnyView& view() const { return staged_.view; }
  [[nodiscard]] Depth depth() const {
    if (steps.front().input() != Kind::ids) return depth_of(view().sample);
    return steps.front().operation() == Operation::clean ? Depth::any : Depth::bits8;
  }

  // A graph cannot wait to raise an error, so there this gives the flag instead. Null if all is
  // well.
  [[nodiscard]] const std::uint32_t* check_ids() const {
    const auto* flag = too_wide_.as<std::uint32_t>();
    if (flag == nullptr || place_.is_capturing()) return flag;
    if (place_.wait_for(flag) == 0) return nullptr;
    throw ArgumentError(
        concat("an id does not fit 32 bits; they must be from ", INT32_MIN, " to ", largest_));
  }

  std::vector<Values> steps;

 private:
  void read_wide(const Tensor& tensor) {
    Values& values = steps.front();
    std::optional<std::uint32_t> background;
    if (values["background"] >= 0) background = static_cast<std::uint32_t>(values["background"]);
    too_wide_ = place_.allocate(sizeof(std::uint32_t));
    place_.clear(too_wide_.data(), too_wide_.size());
    staged_ = read_wide_ids(tensor, background, too_wide_.as<std::uint32_t>(), place_);
    if (!background) values.set("background", largest_--);
  }

  const Place& place_;
  Staged staged_;
  Buffer too_wide_;
  std::uint32_t largest_ = UINT32_MAX;
};

Work::Work(const std::string& name, Keywords keywords, const std::string& version, bool on_gpu,
           std::vector<Tensor> tensors, std::optional<std::uint32_t> capacity)
    : tensors_(std::move(tensors)), capacity_(capacity) {
  std::vector<Operation> chain;
  if (name == "get_connected_components") {
    sam_ = Sam::components;
    chain = {Operation::label};
  } else if (name == "fill_holes_in_mask_scores") {
    sam_ = Sam::fill_holes;
    chain = {Operation::clean};
  } else if (name == "masks_to_boxes") {
    sam_ = Sam::masks_to_boxes;
    chain = {Operation::boxes};
  } else if (name == "edges") {
    chain = {Operation::gray, Operation::blur, Operation::canny};
  } else if (name == "component_boxes") {
    chain = {Operation::label, Operation::boxes};
  } else {
    chain = {find_operation(name)};
  }
  if (const auto order = keywords.extract("order")) {
    blue_first_ = std::get<std::string>(order.mapped()) == "bgr";
  }
  place_cut(chain, keywords, tensors_.front().sample);
  steps_ = steps_from(chain, std::move(keywords));
  for (const Operation operation : chain) version_ = version_for(operation, version, on_gpu);
}

void Work::run(const Arguments& call) const {
  std::vector<Tensor> tensors = tensors_;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    tensors[i].data = call.addresses[i];
  }
  const detail::OnDevice on_device(call.place.device);
  const bool has_table = sam_ == Sam::none && last_step().output == Kind::table;
  if (has_table) return run_table(tensors, call);
  if (tensors[0].images == 0) return;
  sam_ == Sam::none ? run_image(tensors, call) : run_sam(tensors, call);
}

void Work::run_image(std::span<const Tensor> tensors, const Arguments& call) const {
  const Place& place = call.place;
  const int images = tensors[0].images;
  Input input(*this, tensors[0], place);
  const bool is_narrowed = tensors[1].sample == Sample::u64;
  const Staged output = is_narrowed ? packed_like(tensors[1], Sample::u32, place)
                                    : room_for(tensors[1], tensors[0], place);
  std::optional<WorkingPicture> working;
  if (Values& step = input.steps.front(); WorkingPicture::is_needed(step, input.view().sample))
    step = working.emplace(tensors[0], tensors[1], step, place).working_step();
  Steps steps(input.steps, tensors[0].size, 0, place.options(version_, images, input.depth()));
  auto* const figures =
      call.addresses.size() > 2 ? reinterpret_cast<std::uint32_t*>(call.addresses[2]) : nullptr;
  if (figures != nullptr) steps.last().set_figures(figures);
  // Before anything is written, so that an error leaves `out` as it was.
  const std::uint32_t* spoiled = input.check_ids();
  const auto run = [&] {
    if (working) return working->run(steps, input.view(), output.view);
    steps.run(input.view(), output.view, place.stream);
  };
  run();
  if (call.timed != nullptr) time(run, input.view(), call);
  if (is_narrowed) return write_back_wide(input.view(), output, tensors[0], tensors[1], place);
  write_back(output, tensors[1], place);
  if (spoiled != nullptr && figures != nullptr) {
    spoil_counts(figures, last_step().figures.size(), images, spoiled, place);
  }
}

void Work::run_table(std::span<const Tensor> tensors, const Arguments& call) const {
  constexpr std::int64_t most_rows = 1 << 30;
  const Place& place = call.place;
  if (!capacity_ && place.is_capturing()) {
    throw ArgumentError("a table waits for its length, which a CUDA graph cannot; give a capacity");
  }
  const Tensor& ids = tensors[0];
  const Input input(*this, ids, place);
  const Staged intensity =
      tensors.size() > 1 && ids.images > 0 ? read_values(tensors[1], place) : Staged{};
  const std::uint32_t* spoiled = input.check_ids();

  const Depth depth = std::max(input.depth(), depth_of(intensity.view.sample));
  const auto room_for_rows = [&](std::int64_t rows) {
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(std::min(rows, input.view().pixels()), 1, most_rows));
  };
  std::uint32_t capacity = capacity_.value_or(
      room_for_rows(std::max<std::int64_t>({1024, 16LL * ids.images, 2LL * rows_before_})));
  for (const std::size_t used = place.loan.used();; place.loan.rewind(used)) {
    Steps steps(input.steps, ids.size, capacity,
                place.options(version_, std::max(ids.images, 1), depth));
    const auto run = [&] { steps.run(input.view(), {}, place.stream, intensity.view); };
    run();
    const std::uint32_t length = capacity_ ? capacity : place.wait_for(steps.last().rows().count);
    if (length > capacity) {
      if (capacity == most_rows)
        throw ArgumentError("there are too many objects for one table; divide the batch");
      capacity = room_for_rows(8LL * length);
      continue;
    }
    rows_before_ = length;
    if (call.timed != nullptr) time(run, input.view(), call);
    const auto [whole, real, count] = call.make_columns(length);
    return write_columns(steps.last().rows(), steps.last().intensities(), spoiled,
                         {reinterpret_cast<std::int64_t*>(whole), reinterpret_cast<double*>(real),
                          reinterpret_cast<std::int64_t*>(count),
                          column_counts(last_step().has_sums, tensors.size() > 1), length},
                         place);
  }
}

void Work::run_sam(std::span<const Tensor> tensors, const Arguments& call) const {
  const Place& place = call.place;
  const Tensor& masks = tensors[0];
  const Options options = place.options(version_, masks.images);
  const Staged input =
      sam_ == Sam::fill_holes ? read_pixels(masks, place) : read_mask(masks, false, place);
  if (sam_ == Sam::masks_to_boxes) {
    return sam::MasksToBoxes(masks.size, options)(
        input.view, reinterpret_cast<float*>(call.addresses[1]), place.stream);
  }
  const Staged output = room_for(tensors[1], masks, place);
  if (sam_ == Sam::fill_holes) {
    sam::FillHoles(masks.size, options)(input.view, output.view,
                                        static_cast<std::uint32_t>(steps_.front()["specks"]),
                                        place.stream);
  } else {
    sam::Components(masks.size, options)(input.view, output.view,
                                         *tensors[2].as_view(place.memory()), place.stream);
  }
  write_back(output, tensors[1], place);
}

void Work::time(const std::function<void()>& run, const AnyView& input,
                const Arguments& call) const {
  const Place& place = call.place;
  Stopwatch stopwatch(place.stream);
  const Method method{.synchronises = find_version(last_step().operation, version_).synchronises};
  call.timed->timing =
      stopwatch.measure(place.memory(), [&](LaunchObserver*) { run(); }, method).timing;
  if (!place.on_gpu()) return;
  // The operation may read a narrower copy of the first, as of a mask or of 64-bit ids.
  std::size_t bytes = input.pixels() * input.pixel_bytes();
  for (const Tensor& tensor : std::span(tensors_).subspan(1)) {
    bytes += tensor.size.pixels() * tensor.images * bytes_of(tensor.sample);
  }
  call.timed->floor = stopwatch.measure_floor(bytes);
}

}  // namespace kernelscope::python
