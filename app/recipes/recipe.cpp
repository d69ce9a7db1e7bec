#include "app/recipes/recipe.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

#include "app/base/text.hpp"
#include "app/chain/input.hpp"
#include "app/recipes/package_calls.hpp"
#include "app/recipes/step_options.hpp"
#include "app/recipes/users_choices.hpp"

namespace kernelscope {
namespace {

// Python reads JSON's strings alike. It spells a name's byte that is not UTF-8 as a lone surrogate.
std::string python_string(std::string_view text) {
  if (is_utf8(text)) return json_string(text);
  std::string literal = "\"";
  for (const unsigned char c : text) literal += fmt::format("\\u{:04x}", c < 0x80 ? c : 0xdc00 + c);
  return literal + '"';
}

bool is_array(const ScriptInput& input) { return lower_case(extension_of(input.path)) == ".npy"; }

bool is_deep(const ScriptInput& input) { return input.picture.stored_sample != Sample::u8; }

// Whether the chain works on other values than the stored ones.
bool keeps_stored(const io::PictureFacts& picture) {
  return picture.mapping || picture.scale || picture.is_inverted || picture.white != 255;
}

// As OpenCV has it, blue first, at the file's own depth.
std::string read_with_opencv(const ScriptInput& input) {
  constexpr std::string_view flags = "cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH";
  const std::string extension = lower_case(extension_of(input.path));
  if (input.kind == io::InputKind::video || extension == ".gif" || extension == ".tga") {
    return fmt::format(
        "video = cv2.VideoCapture(path)\nfor _ in range({}):\n    _, picture = video.read()\n",
        input.frame + 1);
  }
  if (input.kind == io::InputKind::pages) {
    return fmt::format("picture = cv2.imreadmulti(path, flags={})[1][{}]\n", "cv2.IMREAD_UNCHANGED",
                       input.frame);
  }
  return fmt::format(
      "picture = cv2.imdecode(np.fromfile(path, np.uint8), {})\n",
      is_deep(input) && extension.starts_with(".tif") ? "cv2.IMREAD_UNCHANGED" : flags);
}

bool needs_planes(const ScriptInput& input) {
  const bool is_tiff = lower_case(extension_of(input.path)).starts_with(".tif");
  return input.stack.pages_are_parts || input.stack.has_chosen_channel ||
         (is_tiff && is_deep(input) && input.channel != io::Channel::all) ||
         input.stack.pages_per_frame > 1 || (input.ignores_display && is_tiff);
}

// One frame of an array, or of a TIFF that OpenCV and Pillow would divide in another way. Red
// first.
std::string read_array(const ScriptInput& input, std::string_view variable) {
  std::string code = fmt::format("{} = {}(path).squeeze()\n", variable,
                                 is_array(input) ? "np.load" : "tifffile.imread");
  if (!needs_planes(input)) return code;
  if (input.stack.frames_lie_last)
    code += fmt::format("{0} = np.moveaxis({0}, -1, -3)\n", variable);
  if (input.stack.pages_per_frame > 1)
    code += fmt::format("{0} = np.moveaxis({0}, -3, -1)\n", variable);
  const auto [width, height] = input.size;
  return code + fmt::format(
                    "channels = {0}.shape[-1:] if {0}.shape[-2:] != ({1}, {2}) else ()\n"
                    "{0} = {0}.reshape(-1, {1}, {2}, *channels)[{3}]\n",
                    variable, height, width, input.frame);
}

// Pillow, unlike OpenCV, gives a palette's indices. `mode` is one to convert to, or empty.
std::string read_with_pillow(const ScriptInput& input, std::string_view variable,
                             std::string_view mode) {
  return fmt::format("file = PIL.Image.open(path)\nfile.seek({})\n{}{} = np.array(file{})\n",
                     input.frame,
                     input.is_turned ? "file = PIL.ImageOps.exif_transpose(file)\n" : "", variable,
                     mode.empty() ? "" : fmt::format(".convert(\"{}\")", mode));
}

// The stored numbers, red first, and of them the chosen channel.
std::string read_stored(const ScriptInput& input, std::string_view variable) {
  const bool has_channel = input.channel != io::Channel::all;
  std::string code;
  if (is_array(input) || needs_planes(input)) {
    code = read_array(input, variable);
  } else if (input.kind == io::InputKind::video || is_deep(input)) {
    code = read_with_opencv(input) + fmt::format("{} = picture[..., ::-1]\n", variable);
  } else {
    const io::PictureFacts& facts = input.picture;
    const bool has_shades = facts.is_shown_as_other_bytes();
    const bool is_narrow = facts.white <= 255;
    const bool wants_colors = has_channel || input.ids_are_colors || (has_shades && is_narrow);
    code = read_with_pillow(input, variable, wants_colors ? "RGBA" : "");
    if (has_shades) {
      code += fmt::format("{0} = np.uint{1}(np.rint({2}{0} * ({3} / {4})))  # as they are stored\n",
                          variable, is_narrow ? 8 : 16, facts.is_inverted ? "~" : "", facts.white,
                          is_narrow ? 255 : 65535);
    }
  }
  if (!has_channel) return code;
  return code + fmt::format("if {0}.ndim == 3:\n    {0} = {0}[..., {1}]\n", variable,
                            input.channel == io::Channel::alpha ? 3 : number_of(input.channel) - 1);
}

// The picture's own values, in gray.
std::string keep_stored(const ScriptInput& input) {
  if (input.is_gray) return "stored = np.atleast_3d(picture)[..., 0]\n";
  const Sample sample = input.picture.stored_sample;
  return fmt::format(
      "stored = picture[..., :3].astype(float) @ [3735, 19235, 9798] / 32768\n"
      "stored = {}.astype(picture.dtype)\n",
      is_real(sample)                  ? "stored"
      : depth_of(sample) == Depth::any ? "np.rint(stored)"
                                       : "np.floor(stored + 0.5)");
}

std::string read_picture(const ScriptInput& input) {
  const io::PictureFacts& facts = input.picture;
  const bool is_stored = is_array(input) || needs_planes(input) ||
                         input.channel != io::Channel::all || facts.is_shown_as_other_bytes();
  std::string code =
      is_stored ? read_stored(input, "picture") + "picture = np.atleast_3d(picture)[..., 2::-1]\n"
                : read_with_opencv(input);
  if (input.is_offset) code += "picture = (picture.astype(np.int32) - 32768).astype(np.int16)\n";
  if (is_array(input) && facts.white == 1) code += "picture = picture.astype(np.uint8)\n";
  if (keeps_stored(facts)) code += keep_stored(input);
  if (facts.mapping || facts.white != 255) {
    const io::LevelMapping mapping = facts.byte_mapping();
    code += fmt::format(
        "picture = np.nan_to_num((picture.astype(float) - {}) * 255 / {} + {})\n"
        "picture = picture.clip(0, 255).astype(np.uint8)\n",
        mapping.low, mapping.span, mapping.bias);
  } else if (facts.scale) {
    code += fmt::format(
        "least, step = {}, {}  # what the 16 bits that the steps work on stand for\n"
        "picture = np.nan_to_num(np.rint((picture.astype(float) - least) / step))\n"
        "picture = picture.clip(0, 65535).astype(np.uint16)\n",
        facts.scale->least, facts.scale->step);
  }
  if (facts.is_inverted) code += "picture = ~picture  # white is zero\n";
  if (is_stored || is_deep(input) || input.kind == io::InputKind::pages) {
    code += "picture = np.atleast_3d(picture)[..., :3] * np.ones(3, np.uint8)  # three channels\n";
  }
  return code;
}

std::string read_mask(const ScriptInput& input) {
  const bool is_wide = bytes_of(input.sample) == 4;
  return read_stored(input, "ids") +
         fmt::format(
             "ids = np.atleast_2d(ids).astype(np.int64){}\nif ids.ndim == 3:\n    ids = {}\n",
             input.sample == Sample::u32 ? " & 0xFFFFFFFF" : "",
             is_wide ? "ids[..., :3] @ [1, 256, 65536]" : "ids[..., 0]");
}

std::string read_input(const ScriptInput& input, bool is_mask) {
  return fmt::format("path = {}\n{}", python_string(input.path),
                     is_mask ? read_mask(input) : read_picture(input));
}

std::string crop_variable(std::string_view variable, const std::optional<Area>& crop) {
  if (!crop) return "";
  return fmt::format("{0} = {0}[{1}:{2}, {3}:{4}].copy()\n", variable, crop->y,
                     crop->y + crop->size.height, crop->x, crop->x + crop->size.width);
}

std::string statements(const Values& values, std::string_view input, ScriptLibrary library) {
  return library == ScriptLibrary::opencv
             ? presentation_of(values.operation()).python(values, input)
             : package_call(values, input);
}

// Its input is in `variable`. A threshold on a deep picture may need more than its own statements.
std::string step_statements(const detail::chain::Plan& plan, std::size_t place,
                            std::string_view variable, const ScriptInput& input,
                            ScriptLibrary library) {
  const Values& values = plan.steps[place].values;
  if (values.operation() != Operation::threshold || !plan.steps[place].reads_deep)
    return statements(values, variable, library);
  const auto cut = scaled_cut(plan, place, input.is_gray, input.picture);
  const bool is_own = library == ScriptLibrary::kernelscope;
  if (cut && cut->reads_stored) {
    return is_own ? package_call(values, "stored")
                  : fmt::format("mask = (stored.astype(float) {} {}).astype(np.uint8) * 255\n",
                                values["invert"] != 0 ? "<=" : ">", values["level"]);
  }
  return statements(cut ? cut->values : values, variable, library) +
         (is_own ? "" : "mask = mask.astype(np.uint8)\n") +
         (input.picture.has_nan ? "mask[np.isnan(stored)] = 0\n" : "");
}

// After the picture has been read, and before it is cropped.
std::string take_intensity(const ScriptInput& picture, const Values& gray,
                           const std::optional<Area>& crop, ScriptLibrary library) {
  return (keeps_stored(picture.picture)
              ? "intensity = stored\n"
              : statements(gray, "picture", library) + "intensity = gray\n") +
         crop_variable("intensity", crop);
}

// Its columns begin with id, x0, y0, x1, y1 and area, and those of measures go on with the
// centroid.
std::string finish_table(const Preset& preset, const Description& last) {
  std::string code = fmt::format("table = {}\n", presentation_of(last.operation).result);
  if (splits(preset.chain)) {
    code +=
        "ids_of_labels = np.zeros(labels.max() + 1, np.int64)\n"
        "ids_of_labels[labels] = ids\n"
        "table[:, 0] = ids_of_labels[found]\n"
        "table = table[np.argsort(table[:, 0], kind=\"stable\")]\n";
  }
  if (const auto& crop = preset.crop) {
    code += fmt::format("table[:, [1, 3{}]] += {}\ntable[:, [2, 4{}]] += {}\n",
                        last.has_sums ? ", 6" : "", crop->x, last.has_sums ? ", 7" : "", crop->y);
  }
  const TableOptions& table = preset.table;
  if (table.min_area != TableOptions{}.min_area)
    code += fmt::format("table = table[table[:, 5] >= {}]\n", table.min_area);
  if (table.max_area != TableOptions{}.max_area)
    code += fmt::format("table = table[table[:, 5] <= {}]\n", table.max_area);
  if (last.has_sums && table.pixel_size && table.pixel_size->is_square()) {
    code += fmt::format(
        "side = {}  # {}: the area and the six lengths again, scaled\n"
        "table = np.c_[table, table[:, 5] * side**2, table[:, 6:12] * side]\n",
        table.pixel_size->width, table.pixel_size->unit);
  }
  return code + fmt::format("np.savetxt(\"{}.csv\", table, fmt=\"{}\", delimiter=\",\")\n",
                            name_of(last.operation), last.has_sums ? "%.12g" : "%d");
}

std::string table_options(const TableOptions& table, const Description& last) {
  std::string text;
  if (last.output != Kind::table) return text;
  if (table.min_area != TableOptions{}.min_area)
    text += fmt::format(" --min-area {}", table.min_area);
  if (table.max_area != TableOptions{}.max_area)
    text += fmt::format(" --max-area {}", table.max_area);
  if (last.has_sums && table.pixel_size)
    text += " --pixel-size " + shell_word(to_text(*table.pixel_size));
  return text;
}

// All of a preset but its steps.
std::string other_options(const Preset& preset) {
  std::string text = table_options(preset.table, describe(preset.chain.last().operation()));
  if (preset.crop) text += " --crop " + crop_text(*preset.crop);
  if (const auto& range = preset.reading.range; range && !preset.chain.reads_ids())
    text += fmt::format(" --range {},{}", range->low, range->high);
  for (const auto& [name, word] : reading_choices(preset))
    text += fmt::format(" --{} {}", name, word);
  return text;
}

std::string path_word(std::string_view path) {
  return (path.starts_with('-') ? "./" : "") + shell_word(path);
}

// A PNG holds at most 65,535 labels, and no fractions.
bool is_wider_than_png(Kind output) { return output == Kind::ids || output == Kind::distance; }

std::string write_result(const Preset& preset, const ScriptInput& input, bool is_deep_gray) {
  const Description& last = describe(preset.chain.last().operation());
  const std::string_view name = name_of(last.operation);
  const Kind output = kind_after(preset.chain, preset.chain.last().id());
  if (output == Kind::table) return finish_table(preset, last);
  if (is_deep_gray && input.picture.scale) {
    const bool is_unchanged = input.is_gray && preset.chain.steps.size() == 1;
    const std::string values =
        fmt::format("least + step * {}.astype(float)", presentation_of(last.operation).result);
    return fmt::format("np.save(\"{}.npy\", {}.astype(stored.dtype))\n", name,
                       is_unchanged ? "stored"
                       : is_real(input.picture.stored_sample)
                           ? fmt::format("np.where(np.isnan(stored), np.nan, {})", values)
                           : fmt::format("np.rint({})", values));
  }
  return fmt::format(is_wider_than_png(output) ? fmt::runtime("np.save(\"{}.npy\", {})\n")
                                               : fmt::runtime("cv2.imwrite(\"{}.png\", {})\n"),
                     name, presentation_of(last.operation).result);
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

std::string as_command_line(const Preset& preset, std::string_view input, InputNeeds needs) {
  const Step& last = preset.chain.last();
  const bool is_own = is_users(last.operation());
  const std::string_view name = name_of(last.operation());
  const Kind output = kind_after(preset.chain, last.id());
  std::string files = path_word(input);
  if (output != Kind::table) {
    const std::string_view extension = is_own ? extension_for(*last.user_kernel)
                                       : is_wider_than_png(output) || needs.writes_tiff ? ".tif"
                                                                                        : ".png";
    files += " -o " + path_word(fmt::format("{}{}", without_extension(name), extension));
  }
  const std::optional<std::string> options = as_options(preset.chain);
  std::string line;
  if (is_own && options && !preset.crop &&
      step_ids(preset.chain) ==
          step_ids(command_settings(last.operation(), {}, {.known = {last}})) &&
      preset.chain.steps.front().values ==
          (preset.chain.steps.size() > 1 ? Values(Operation::gray) : last.values)) {
    line = fmt::format("kernelscope run {} {}{}{} --kernel {}",
                       path_word(last.user_kernel->file->path), files, *options,
                       other_options(preset), last.user_kernel->version.name);
    for (const std::string& input_name : further_input_names(last)) {
      if (last.with.contains(input_name))
        line +=
            fmt::format(" --with {}={}", input_name, shell_word(last.with.at(input_name)->path));
    }
  } else if (options && !is_own) {
    line = fmt::format("kernelscope {} {}{}{}", name, files, *options, other_options(preset));
    if (needs.says_ids) line += " --from ids";
  } else {
    line = fmt::format("printf %s {} | kernelscope run /dev/stdin {}",
                       shell_word(stored_preset(preset).dump()), files);
  }
  // A built-in version gives the pixels of a right rung that redoes it.
  if (last.user_kernel && !is_own) return line;
  if (!is_own && !last.version.empty()) line += " --kernel " + shell_word(last.version);
  if (last.block) line += fmt::format(" --block {}x{}", last.block->width, last.block->height);
  return line;
}

std::string as_script(const Preset& preset, const ScriptInput& input,
                      const std::optional<ScriptInput>& photo, ScriptLibrary library) {
  const Settings& settings = preset.chain;
  const bool measures = describe(settings.last().operation()).inputs.back() == Kind::intensity;
  std::string body;
  if (!input.made_by.empty()) {
    body =
        fmt::format("subprocess.run({}, shell=True, check=True)\n", python_string(input.made_by));
  }
  if (measures && settings.reads_ids()) {
    body += photo ? read_input(*photo, false) +
                        take_intensity(*photo, Values(Operation::gray), preset.crop, library)
                  : "intensity = None\n";
  }
  body += read_input(input, settings.reads_ids());
  if (const Step& first = settings.steps.front(); measures && !settings.reads_ids()) {
    body += take_intensity(
        input, first.operation() == Operation::gray ? first.values : Values(Operation::gray),
        preset.crop, library);
  }
  std::string_view variable = settings.reads_ids() ? "ids" : "picture";
  body += crop_variable(variable, preset.crop) +
          (input.picture.scale ? crop_variable("stored", preset.crop) : "") + '\n';
  const detail::chain::Plan plan = plan_of(settings, is_deep(input) && !input.picture.mapping);
  for (std::size_t place = 0; place < plan.steps.size(); ++place) {
    body += step_statements(plan, place, variable, input, library);
    variable = presentation_of(plan.steps[place].values.operation()).result;
  }
  const bool is_deep_gray = plan.steps.back().reads_deep && plan.steps.back().output == Kind::gray;

  std::string imports = input.made_by.empty() ? "" : "import subprocess\n\n";
  imports += fmt::format("import cv2\n{}import numpy as np\n",
                         library == ScriptLibrary::kernelscope ? "import kernelscope as ks\n" : "");
  for (const std::string_view module : {"PIL.Image", "PIL.ImageOps", "scipy.ndimage",
                                        "skimage.filters", "skimage.measure", "tifffile"}) {
    if (body.find(fmt::format(" = {}.", module)) != std::string::npos)
      imports += fmt::format("import {}\n", module);
  }
  return fmt::format("{}\n{}\n{}", imports, body, write_result(preset, input, is_deep_gray));
}

}  // namespace kernelscope
