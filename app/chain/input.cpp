#include "app/chain/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gpu/engine/working.hpp"

namespace kernelscope {

AnyView intensity_of(const io::Picture& picture, AnyImage& room) {
  const AnyView values = picture.stored.size() > 0 ? picture.stored_view() : picture.view();
  if (values.channels == Channels::gray) return values;
  const AnyView& gray = room.reshape(AnyView(values.size, values.sample));
  if (depth_of(values.sample) != Depth::any) {
    Gray(values.size, {.version = "cpu"})(values, gray);
    return gray;
  }
  // Gray's usual weights. Such a picture never has a fourth channel.
  const detail::Numbers colors(values);
  const detail::Numbers grays(gray);
  for (int y = 0; y < gray.size.height; ++y) {
    for (int x = 0; x < gray.size.width; ++x) {
      grays.set(0, x, y,
                (9798 * colors(0, 3 * x, y) + 19235 * colors(0, 3 * x + 1, y) +
                 3735 * colors(0, 3 * x + 2, y)) /
                    32768);
    }
  }
  return gray;
}

ChainInput input_of(const io::Picture& picture, AnyImage& room) {
  return {picture.view(),
          {},
          picture.stored.size() > 0 ? intensity_of(picture, room) : AnyView(),
          picture.facts,
          picture.stored_view()};
}

void require_size_of_mask(const io::Picture& photo, const std::string& path, Size mask,
                          std::string_view lost) {
  if (photo.size == mask) return;
  throw FileError(path,
                  fmt::format("the photo is {}x{} and its mask {}x{}, so there is no {}",
                              photo.size.width, photo.size.height, mask.width, mask.height, lost));
}

bool needs_8_bits(const Settings& settings, const SharedKernel& kernel) {
  const detail::chain::Plan plan = plan_of(settings, true);
  return std::ranges::any_of(settings.steps, [&](const Step& step) {
    const Operation operation = step.operation();
    if (!plan.steps[settings.place_of(step.id())].reads_deep) return false;
    if (is_users(operation)) return !takes_depth(*step.user_kernel);
    return step.user_kernel || (kernel && kernel->version.operation == operation) ||
           default_version(operation, Memory::host).depth == Depth::bits8;
  });
}

io::ReadOptions reading_for(io::ReadOptions reading, const Settings& settings,
                            const SharedKernel& kernel) {
  if (reading.to_bytes != io::ToBytes::by_full_range)
    reading.to_bytes =
        needs_8_bits(settings, kernel) ? io::ToBytes::by_percentiles : io::ToBytes::never;
  return reading;
}

bool is_too_shallow(const Version& version, const Settings& settings, StepId step,
                    const AnyView& pixels) {
  return version.depth == Depth::bits8 && pixels.sample == Sample::u16 &&
         plan_of(settings, true).steps[settings.place_of(step)].reads_deep;
}

std::optional<ScaledCut> scaled_cut(const detail::chain::Plan& plan, std::size_t step, bool is_gray,
                                    const io::PictureFacts& facts) {
  Values values = plan.steps[step].launched;
  if (!facts.scale || !plan.steps[step].reads_deep || values.operation() != Operation::threshold)
    return std::nullopt;
  const detail::Scale& scale = *facts.scale;
  if (!values.reads("level"))
    return ScaledCut{values.set("offset", scale.working_offset(values["offset"])), false};
  if (is_word(values["level"])) {
    const double least = values["least_level"];
    return ScaledCut{values.set("least_level", is_word(least) ? least : scale.working_least(least)),
                     false};
  }
  // Only gray comes before it.
  if (step == 1 && is_gray && !scale.is_lossless) return ScaledCut{values, true};
  const double level = std::floor((values["level"] - scale.least) / scale.step);
  // Every pixel is above a level below 0, as none is above the greatest.
  if (level < 0) values.set("invert", 1 - values["invert"]);
  return ScaledCut{
      values.set("level", level < 0 ? scale.most_working : std::min(level, scale.most_working)),
      false};
}

double stored_level(const detail::Scale& scale, double level) {
  // Values are rounded to the nearest working one.
  return scale.stored(scale.is_lossless ? level : level + 0.5);
}

AnyView in_stored_units(const AnyView& output, const Settings& settings, const ChainInput& input,
                        AnyImage& room) {
  if (!input.facts.scale || output.sample != Sample::u16 || runs_users_operation(settings))
    return output;
  if (settings.steps.size() == 1 && input.pixels.channels == Channels::gray) return input.stored;
  const detail::working::Survey survey{0, 0, *input.facts.scale};
  const AnyView& result = room.reshape(input.stored);
  detail::working::to_stored(output, &survey, input.stored, result);
  return result;
}

}  // namespace kernelscope
