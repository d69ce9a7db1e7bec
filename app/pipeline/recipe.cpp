#include "app/pipeline/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace kernelscope::pipeline {
namespace {

template <class Value>
std::string changed(std::string_view option, const Value& value, const Value& usual) {
  return value == usual ? "" : fmt::format(" {} {}", option, value);
}

std::string label_options(const LabelParams& label) {
  std::string text = label.otsu ? " --threshold otsu" : changed("--threshold", label.threshold, 0);
  if (label.invert) text += " --invert";
  return text + changed("--connectivity", label.connectivity, LabelParams{}.connectivity);
}

std::string stage_options(const Settings& settings) {
  if (reads_ids(settings)) {
    const auto background = settings.boxes.background;
    return background ? changed("--background", *background, 0U) : " --background none";
  }
  const Settings usual = default_settings(settings.operation, settings.source);
  std::string text;
  if (settings.gray.weights == GrayWeights::fast) text += " --weights fast";
  if (settings.operation != Operation::gray) {
    text += changed("--blur", settings.blur.size, usual.blur.size);
    if (settings.blur.size != 0) text += changed("--sigma", settings.blur.sigma, 0.0);
  }
  if (has_stage(settings, Operation::canny)) {
    text += changed("--low", settings.canny.low, usual.canny.low);
    text += changed("--high", settings.canny.high, usual.canny.high);
    if (settings.canny.l2) text += " --l2";
  }
  if (has_stage(settings, Operation::label)) text += label_options(label_params(settings));
  return text;
}

std::string gray_in_python(const Settings& settings, bool input_is_gray) {
  if (input_is_gray) return "gray = image\n";
  if (settings.gray.weights == GrayWeights::fast) {
    return "gray = ((image[..., :3] @ np.array([29, 150, 77])) >> 8).astype(np.uint8)\n";
  }
  return "gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)\n";
}

std::string label_in_python(const Settings& settings) {
  const LabelParams label = label_params(settings);
  return fmt::format(
      "_, mask = cv2.threshold({}, {}, 255, cv2.THRESH_BINARY{}{})\n"
      "count, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(\n"
      "    mask, {}, cv2.CV_32S, cv2.CCL_WU)\n",
      settings.source == Source::edges ? "edges" : "gray", label.threshold,
      label.invert ? "_INV" : "", label.otsu ? " | cv2.THRESH_OTSU" : "", label.connectivity);
}

std::string boxes_in_python(const Settings& settings) {
  if (!reads_ids(settings)) return "boxes = stats[1:]  # x, y, width, height, area\n";
  const auto background = settings.boxes.background;
  return fmt::format(
      "boxes = {{i: cv2.boundingRect((ids == i).astype(np.uint8))\n"
      "         for i in np.unique(ids) if i >= 0{}}}\n",
      background ? fmt::format(" and i != {}", *background) : "");
}

std::string stage_in_python(const Settings& settings, Operation stage, bool input_is_gray) {
  switch (stage) {
    case Operation::gray:
      return gray_in_python(settings, input_is_gray);
    case Operation::blur:
      return fmt::format("gray = cv2.GaussianBlur(gray, ({0}, {0}), {1})\n",
                         blur_params(settings).size, settings.blur.sigma);
    case Operation::sobel:
      return "magnitude = cv2.convertScaleAbs(cv2.magnitude(\n"
             "    cv2.Sobel(gray, cv2.CV_32F, 1, 0), cv2.Sobel(gray, cv2.CV_32F, 0, 1)))\n";
    case Operation::canny:
      return fmt::format("edges = cv2.Canny(gray, {}, {}{})\n", settings.canny.low,
                         settings.canny.high, settings.canny.l2 ? ", L2gradient=True" : "");
    case Operation::label:
      return label_in_python(settings);
    default:
      return boxes_in_python(settings);
  }
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == '/';
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string as_options(const Settings& settings) {
  if (!has_stage(settings, Operation::label)) return stage_options(settings);
  return changed("--from", name_of(settings.source),
                 name_of(default_settings(settings.operation).source)) +
         stage_options(settings);
}

std::string as_command_line(const Settings& settings, std::string_view input,
                            std::string_view reading_options) {
  const std::string_view name = name_of(settings.operation);
  std::string line = fmt::format("kernelscope {} {}{}", name, input.starts_with('-') ? "./" : "",
                                 shell_word(input));
  if (settings.operation != Operation::boxes) {
    // A PNG holds at most 65,535 labels.
    line += fmt::format(" -o {}.{}", name, settings.operation == Operation::label ? "tif" : "png");
  }
  line += as_options(settings);
  // These commands run only the built-in versions, all of which give a right kernel's pixels.
  const bool built_in = !settings.user_kernel;
  if (built_in && settings.version != "tuned") line += " --kernel " + shell_word(settings.version);
  if (built_in && settings.block) {
    line += fmt::format(" --block {}x{}", settings.block->width, settings.block->height);
  }
  if (!reading_options.empty()) line += fmt::format(" {}", reading_options);
  return line;
}

std::string as_opencv_call(const Settings& settings, bool input_is_gray) {
  std::string code;
  for (const Operation stage : stages_of(settings)) {
    code += stage_in_python(settings, stage, input_is_gray);
  }
  return code;
}

}  // namespace kernelscope::pipeline
