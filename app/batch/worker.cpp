#include "app/batch/worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/base/failure.hpp"
#include "app/batch/gpu_turn.hpp"
#include "app/chain/intensity.hpp"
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

FrameWorker::FrameWorker(const SharedWork& shared) : shared_(shared), plan_(shared.plan) {
  choose_steps(false);
}

void FrameWorker::choose_steps(bool splits) {
  plan_.settings = splits ? *shared_.plan.for_black_and_white : shared_.plan.settings;
  const Version& cpu = default_version(plan_.settings.last().operation(), Memory::host);
  cpu_settings_ = plan_.gpu != nullptr ? with_version(plan_.settings, cpu) : plan_.settings;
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

FrameWorker::Inputs FrameWorker::inputs_of(FrameResult& /*result*/, const io::Picture& picture) {
  return {picture.view(), picture.stored_view()};
}

FrameWorker::Inputs FrameWorker::inputs_of(FrameResult& result, const io::Mask& mask) {
  result.coding = mask.coding;
  result.variety = mask.facts.variety;
  if (!plan_.merging_option.empty() && mask.facts.variety == io::IdVariety::several) {
    throw Error(fmt::format("{} would merge its ids; add --from threshold to take them all as one",
                            plan_.merging_option));
  }
  const bool is_split = mask.facts.variety == io::IdVariety::black_and_white;
  if (plan_.for_black_and_white && is_split != splits(plan_.settings)) choose_steps(is_split);
  const AnyView ids = mask.view();
  if (plan_.settings.reads_ids()) return {ids};
  const bool can_be_intensity = ids.sample == Sample::u8 || ids.sample == Sample::u16;
  return {foreground_of(mask.view(), foreground_), can_be_intensity ? ids : AnyView()};
}

AnyImage FrameWorker::photos_intensity(FrameResult& result) const {
  const std::string& path = shared_.frames.inputs().at(result.frame.input).photo;
  if (path.empty() || !describe(plan_.settings.last().operation()).has_sums) return AnyImage();
  const io::Picture photo = read_photo(path, result.size, plan_.read, "intensity to measure");
  // Stored values are measured as they are, however they would be shown.
  if (photo.stored.size() == 0) {
    for (const std::string& notice : photo.notices)
      result.notices.push_back("in its photo, " + notice);
  }
  return intensity_of(photo);
}

template <class Image>
void FrameWorker::process(FrameResult& result, const Image& image) {
  const bool on_gpu = takes_gpu(result);
  try {
    const Inputs whole = inputs_of(result, image);
    const AnyImage photo = timed(report_.effort.decode, [&] { return photos_intensity(result); });
    const AnyView input = cropped(whole.image, plan_.crop);
    FramePixels pixels = compute(
        result, {input, cropped(photo.view().empty() ? whole.intensity : photo.view(), plan_.crop)},
        on_gpu);
    pixels.input = input;
    if (splits(plan_.settings)) result.objects.name_regions(pixels.ids, input, plan_.crop);
    if (plan_.wants_ids && pixels.ids.empty()) pixels.ids = input;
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

FramePixels FrameWorker::compute(FrameResult& result, const Inputs& inputs, bool on_gpu) {
  if (on_gpu) {
    FramePixels pixels;
    const auto work = [&](GpuLane& lane) { pixels = compute_on_gpu(lane, result, inputs); };
    if (shared_.lanes.run(inputs.image.size.pixels(), work)) return pixels;
    ++report_.effort.oversized_frames;
    result.notices.emplace_back("it does not fit the GPU's free memory, so `cpu` took it");
  }
  return timed(report_.effort.cpu_kernels, [&] { return compute_on_cpu(result, inputs); });
}

FramePixels FrameWorker::compute_on_cpu(FrameResult& result, const Inputs& inputs) {
  ++report_.effort.cpu_frames;
  cpu_chain_.load(inputs.image, inputs.intensity);
  cpu_chain_.run(cpu_settings_);
  collect(cpu_chain_, result);
  return wanted_of(cpu_chain_, plan_);
}

FramePixels FrameWorker::compute_on_gpu(GpuLane& lane, FrameResult& result, const Inputs& inputs) {
  const bool is_first = report_.effort.gpu_frames == 0;
  KernelLog log;
  const FramePixels pixels = lane.run(inputs.image, inputs.intensity, plan_, downloads_,
                                      report_.effort, is_first ? &log : nullptr);
  timed(report_.effort.download, [&] { collect(lane.chain(), result); });
  ++report_.effort.gpu_frames;
  if (is_first && plan_.reports_launches) describe_launches(lane.chain(), log);
  return pixels;
}

void FrameWorker::collect(Chain& chain, FrameResult& result) const {
  result.figures = chain.figures();
  if (describe(chain.version().operation).output != Kind::table) return;
  result.objects = {chain.findings(), !chain.last_intensity().empty(), plan_.crop};
}

void FrameWorker::describe_launches(Chain& chain, const KernelLog& log) {
  report_.first_size = chain.input().size;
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
