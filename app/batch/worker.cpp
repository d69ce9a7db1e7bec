#include "app/batch/worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/base/failure.hpp"
#include "app/batch/gpu_turn.hpp"
#include "app/chain/input.hpp"
#include "app/chain/level_advice.hpp"
#include "app/io/id_types.hpp"

namespace kernelscope {
namespace {

// Pinning memory costs as much as several copies, so it waits until the batch proves long.
constexpr std::size_t frames_before_pinning = 2;

template <class Work>
auto timed(Seconds& total, Work work) {
  struct Timer {
    Seconds& total;
    Clock::time_point start;
    ~Timer() { total += Clock::now() - start; }
  } const timer{total, Clock::now()};
  return work();
}

// 255 where an id is above 0.
AnyView foreground_of(HostIdView ids, AnyImage& room) {
  const AnyView& foreground = room.reshape(AnyView(ids.size()));
  io::visit_ids(ids, [&](auto typed) {
    for (int y = 0; y < typed.height; ++y) {
      std::transform(typed.row(y), typed.row(y) + typed.width, foreground.row(y),
                     [](auto id) { return id > 0 ? 255 : 0; });
    }
  });
  return foreground;
}

}  // namespace

FrameWorker::FrameWorker(const SharedWork& shared)
    : shared_(shared), plan_(shared.plan), cpu_chain_(nullptr, plan_.runner) {
  choose_steps(shared.plan.settings);
}

void FrameWorker::choose_steps(const Settings& settings) {
  cpu_settings_ = plan_.settings = settings;
  if (plan_.gpu != nullptr && plan_.runner == nullptr)
    cpu_settings_ =
        with_version(settings, default_version(settings.last().operation(), Memory::host));
}

BatchReport FrameWorker::run(InOrder& in_order) {
  if (plan_.reads_masks()) {
    run_on<io::Mask>(in_order);
  } else {
    run_on<io::Picture>(in_order);
  }
  return report_;
}

template <class Image>
void FrameWorker::run_on(InOrder& in_order) {
  Image image;
  bool is_pinned = false;
  while (const auto frame =
             timed(report_.effort.decode, [&] { return shared_.frames.next(image); })) {
    FrameResult result{.frame = *frame};
    if (frame->error.empty() && !frame->is_skipped) {
      result.size = image.size;
      result.notices = image.notices;
      process(result, image);
    }
    if (!in_order.put(std::move(result))) return;
    if (!is_pinned && report_.effort.gpu_frames >= frames_before_pinning) {
      image.pixels = io::Buffer(allocator_of(Allocation::pinned));
      downloads_ = {AnyImage(Allocation::pinned), AnyImage(Allocation::pinned)};
      is_pinned = true;
    }
  }
}

bool FrameWorker::takes_gpu(const FrameResult& result) {
  if (has_gpu_ || plan_.gpu == nullptr) return has_gpu_;
  const bool is_worth_waiting =
      shared_.frame_count == 1U &&
      (plan_.reports_launches || result.size.pixels() > most_pixels_of_a_small_frame);
  if (plan_.stand_in == CpuStandIn::until_gpu_is_ready && !is_worth_waiting &&
      !plan_.gpu->finished()) {
    if (will_outlast_gpu_startup(Clock::now() - shared_.start, result.frame.order + 1,
                                 shared_.frame_count))
      plan_.gpu->start();
    return false;
  }
  has_gpu_ = plan_.gpu->use(plan_.stand_in == CpuStandIn::never);
  return has_gpu_;
}

ChainInput FrameWorker::inputs_of(FrameResult& /*result*/, const io::Picture& picture) {
  // Only measure reads the stored values behind 8 bits.
  return picture.facts.scale || measures() ? input_of(picture, converted_)
                                           : ChainInput{picture.view()};
}

ChainInput FrameWorker::inputs_of(FrameResult& result, const io::Mask& mask) {
  result.coding = mask.coding;
  result.variety = mask.facts.variety;
  if (!plan_.merging_option.empty() && !plan_.for_ids &&
      mask.facts.variety == io::IdVariety::several) {
    throw Error(fmt::format("{} would merge its ids; add --from threshold to take them all as one",
                            plan_.merging_option));
  }
  const BatchPlan& plan = shared_.plan;
  const auto& own = mask.facts.variety == io::IdVariety::black_and_white ? plan.for_black_and_white
                                                                         : plan.for_ids;
  if (const Settings& wanted = own ? *own : plan.settings; wanted != plan_.settings)
    choose_steps(wanted);
  result.has_own_ids = plan_.settings.reads_ids();
  const AnyView ids = mask.view();
  if (plan_.settings.reads_ids()) return {ids};
  const bool can_be_intensity = ids.sample == Sample::u8 || ids.sample == Sample::u16;
  return {foreground_of(mask.view(), converted_), can_be_intensity ? ids : AnyView()};
}

FrameWorker::Photos FrameWorker::read_photos(FrameResult& result, const io::ChannelFacts& choice) {
  const io::Input& input = shared_.frames.inputs().at(result.frame.input);
  const int frame = result.frame.index;
  if (!measures()) return {};
  if (!input.measured_photo) {
    if (plan_.settings.reads_ids()) return {};
    return {{}, io::read_channels(input, frame, plan_.read)};
  }
  io::Picture photo =
      photo_reader_.read(input, frame, io::photo_options(plan_.read, choice.is_taken));
  require_size_of_mask(photo, input.photo, result.size, "intensity to measure");
  for (const std::string& notice : photo.notices)
    result.notices.push_back("in its photo, " + notice);
  return {std::move(photo),
          io::read_channels(*input.measured_photo, io::photo_frame_of(input, frame), plan_.read)};
}

void FrameWorker::measure_channels(FrameResult& result, const AnyView& ids,
                                   const Photos& photos) const {
  const bool reads_mask = keeps_masks_ids(plan_.settings);
  for (const io::Picture& channel : photos.channels) {
    if (channel.size != result.size) throw Error("its channels differ in size");
    AnyImage gray;
    result.objects.measure_channel(ids, reads_mask ? background_of(plan_.settings) : 0,
                                   cropped(intensity_of(channel, gray), plan_.crop));
  }
}

template <class Image>
void FrameWorker::process(FrameResult& result, const Image& image) {
  const bool on_gpu = takes_gpu(result);
  try {
    ChainInput whole = inputs_of(result, image);
    const Photos photos =
        timed(report_.effort.decode, [&] { return read_photos(result, image.choice); });
    AnyImage photos_gray;
    if (photos.photo) whole.intensity = intensity_of(*photos.photo, photos_gray);
    plan_.wants_ids = shared_.plan.wants_ids || !photos.channels.empty();
    const ChainInput input = whole.within(plan_.crop);
    FramePixels pixels = compute(result, input, on_gpu);
    pixels.input = input.pixels;
    result.level = level_of(plan_.settings, result.figures);
    if (const auto advice = advise_on_level(plan_.settings, result.figures, input);
        advice && advice->splits_noise)
      result.notices.push_back(
          fmt::format("the level {:.6g} seems to split the noise of an empty field; --least-level "
                      "keeps such a field empty",
                      advice->level));
    AnyImage stored_output;
    pixels.output = in_stored_units(pixels.output, plan_.settings, input, stored_output);
    if (photos.photo) pixels.photo = cropped(photos.photo->view(), plan_.crop);
    if (plan_.wants_ids && pixels.ids.empty()) pixels.ids = input.pixels;
    measure_channels(result, pixels.ids, photos);
    if (splits(plan_.settings)) result.objects.name_regions(pixels.ids, input.pixels, plan_.crop);
    timed(report_.effort.encode, [&] { shared_.sink.encode(result, pixels); });
  } catch (const FileError& error) {
    result.frame.error = error.what();
  } catch (const GpuError&) {
    throw;  // no later frame could succeed
  } catch (const std::exception& error) {
    result.frame.error =
        fmt::format("{}: {}", shared_.frames.inputs().at(result.frame.input).path, cause_of(error));
  }
}

FramePixels FrameWorker::compute(FrameResult& result, const ChainInput& inputs, bool on_gpu) {
  if (on_gpu) {
    FramePixels pixels;
    const auto work = [&](GpuLane& lane) { pixels = compute_on_gpu(lane, result, inputs); };
    if (shared_.lanes.run(inputs.pixels.size.pixels(), work)) return pixels;
    if (plan_.runner != nullptr) throw Error("it does not fit the GPU's free memory");
    ++report_.effort.oversized_frames;
    result.notices.emplace_back("it does not fit the GPU's free memory, so `cpu` took it");
  }
  return timed(report_.effort.cpu_kernels, [&] { return compute_on_cpu(result, inputs); });
}

FramePixels FrameWorker::compute_on_cpu(FrameResult& result, const ChainInput& inputs) {
  ++report_.effort.cpu_frames;
  cpu_chain_.load(inputs);
  cpu_chain_.run(cpu_settings_);
  collect(cpu_chain_, result);
  return wanted_of(cpu_chain_, plan_);
}

FramePixels FrameWorker::compute_on_gpu(GpuLane& lane, FrameResult& result,
                                        const ChainInput& inputs) {
  const bool is_first = report_.effort.gpu_frames == 0;
  KernelLog log;
  const FramePixels pixels =
      lane.run(inputs, plan_, downloads_, report_.effort, is_first ? &log : nullptr);
  timed(report_.effort.download, [&] { collect(lane.chain(), result); });
  ++report_.effort.gpu_frames;
  if (is_first && plan_.reports_launches) describe_launches(lane.chain(), log);
  return pixels;
}

void FrameWorker::collect(Chain& chain, FrameResult& result) const {
  result.figures = chain.figures();
  if (describe(chain.version().operation).output != Kind::table) return;
  result.objects = {chain.findings(), !chain.last_intensity().empty(), plan_.crop};
  const io::Input& input = shared_.frames.inputs().at(result.frame.input);
  result.objects.position = io::position_of(input, result.frame.index);
  result.objects.pixel_size = input.stack.pixel_size;
}

void FrameWorker::describe_launches(Chain& chain, const KernelLog& log) {
  report_.first_size = chain.input().size;
  if (plan_.runner != nullptr) return;  // the log lacks the kernels that ran in another process
  report_.first_launches = log.kernels();
  // A first launch also loads its code, which takes far longer than a quick kernel runs.
  constexpr Seconds quick{0.05};
  if (shared_.frame_count != 1U || report_.effort.gpu_kernels > quick) return;
  Trial trial{plan_.settings};
  Meter(chain).time(
      {&trial, 1},
      {.method = {.repeats = 5, .budget = quick / 10, .cold_cache = false, .with_kernels = true},
       .workload = whole_chain});
  if (!trial.measured) return;
  report_.first_launches = trial.measured->kernels;
  report_.launches_are_warm = true;
}

}  // namespace kernelscope
