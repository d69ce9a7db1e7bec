#include "app/viewer/state/saves.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/base/text.hpp"
#include "app/batch/names.hpp"
#include "app/chain/reshape.hpp"
#include "app/io/datasets/photos.hpp"
#include "app/io/output/write.hpp"
#include "app/viewer/state/on_show.hpp"

namespace kernelscope::viewer {
namespace {

constexpr std::string_view saved_here = "the window";

live::Overlays overlays_of(const State& state, const live::Snapshot& snapshot, int width) {
  const Marks& marks = state.display.marks_of(snapshot.request.operation());
  return {.picture = state.display.over_picture ? picture_of(snapshot) : nullptr,
          .contrast = snapshot.request.image->backdrop().contrast(state.contrast.range),
          .mark_opacity = mark_opacity(state, snapshot),
          .mask = {.opacity = opacity_of(state, snapshot, !draws_outlines(state, snapshot)),
                   .outline = draws_outlines(state, snapshot),
                   .background = snapshot.background_after(snapshot.request.chosen()),
                   .only = state.selection.isolated},
          .draws_boxes = marks.boxes,
          .width = width};
}

std::optional<io::BoxFormat> table_format_of(const std::string& path) {
  const std::string extension = lower_case(extension_of(path));
  if (extension == ".csv") return io::BoxFormat::csv;
  return extension == ".json" ? std::optional(io::BoxFormat::json) : std::nullopt;
}

// It has the image's size or its name, and the window did not save it.
bool may_be_photo_of(const live::Image& image, const std::string& path) {
  if (!io::holds_picture(path) || io::is_overlay(path)) return false;
  if (const auto stamp = io::read_intact_stamp(path);
      stamp && stamp->recipe == io::hash_of_recipe(saved_here))
    return false;
  try {
    return io::share_a_name(path, image.name) ||
           io::read_picture_header(path).size == image.whole_size;
  } catch (const FileError&) {
    return true;  // a video, or a format that cannot be read
  }
}

Save saving(const State& state, const SharedSnapshot& snapshot, const SaveAs& wanted,
            const live::Export& format, io::Existing existing) {
  live::Destination to{wanted.path, existing};
  if (wanted.what == Saved::overlay || wanted.what == Saved::plain) to.writing.recipe = saved_here;
  to.writing.is_overlay = wanted.what == Saved::overlay;
  switch (wanted.what) {
    case Saved::overlay:
      return [=, overlays = overlays_of(state, *snapshot, wanted.width)] {
        return live::save_with_overlays(*snapshot, overlays, to);
      };
    case Saved::plain:
      return [=] { return live::save_plain(*snapshot, to); };
    case Saved::table:
      return [=] { return live::save_table(*snapshot, format, to); };
    case Saved::chain:
      break;
  }
  return [=, preset = preset_of(state)] { return write_preset(to.path, preset, existing); };
}

}  // namespace

std::string suggested_path(const State& state, const live::Snapshot& snapshot, Saved what) {
  const std::array names{
      overlay_name(snapshot), plain_name(snapshot),
      table_name(snapshot, {state.last_export.format == io::BoxFormat::json ? io::BoxFormat::json
                                                                            : io::BoxFormat::csv}),
      chain_name(*snapshot.request.image)};
  return state.save_folder + '/' + names.at(static_cast<std::size_t>(what));
}

Save quick_save(const State& state, const SharedSnapshot& snapshot, Saved what) {
  const std::string path = what == Saved::table
                               ? state.save_folder + '/' + table_name(*snapshot, state.last_export)
                               : suggested_path(state, *snapshot, what);
  return saving(state, snapshot, {what, path}, state.last_export, io::Existing::keep);
}

Save save_as(const State& state, const SharedSnapshot& snapshot) {
  return saving(state, snapshot, state.save_as,
                {table_format_of(state.save_as.path).value_or(io::BoxFormat::csv)},
                io::Existing::replace);
}

std::string save_as_problem(const State& state, const SaveAs& wanted,
                            const live::Snapshot& snapshot) {
  const live::Image& image = *snapshot.request.image;
  const auto is_wanted = [&](const io::Input& input) {
    return is_same_path(input.path, wanted.path);
  };
  const auto is_its_photo = [&](const io::Input& input) {
    return !input.photo.empty() && is_same_path(input.photo, wanted.path);
  };
  if (is_folder(wanted.path)) return "That is a folder. Add a file's name.";
  if (image.sequence && std::ranges::any_of(image.sequence->inputs(), is_wanted)) {
    return "That file is open as the input. Choose another name.";
  }
  if (is_its_photo({.photo = state.wanted.origin.photo}) ||
      (image.sequence && std::ranges::any_of(image.sequence->inputs(), is_its_photo)))
    return "That file is open as the photo. Choose another name.";
  if (wanted.what == Saved::chain || wanted.what == Saved::table) {
    if (io::holds_picture(wanted.path)) return "That file is a picture. Choose another name.";
  } else if ((state.opened_as_mask || image.is_mask()) && may_be_photo_of(image, wanted.path)) {
    return "That file may be this mask's photo. Choose another name.";
  }
  if (wanted.what == Saved::chain) {
    if (runs_users_operation(snapshot.request.chain))
      return "A saved chain has only built-in steps.";
    return table_format_of(wanted.path) == io::BoxFormat::json ? ""
                                                               : "A chain's name ends in .json.";
  }
  if (wanted.what == Saved::table) {
    if (snapshot.kind() != Kind::table)
      return "There is no table. Show a Boxes or a Measure step first.";
    if (image.is_tiled()) return "Untile the image first.";
    return table_format_of(wanted.path) ? "" : "A table's name ends in .csv or .json.";
  }
  if (!io::is_image_output(wanted.path))
    return "An image's name ends in .png, .tif, .ppm, .pgm or .npy.";
  if (wanted.what == Saved::plain) return "";
  if (wanted.width < image.size().width)
    return fmt::format("The width must be {} or more.", image.size().width);
  const std::int64_t most = std::max(image.size().pixels(), io::default_max_pixels / 4);
  return size_at_width(image.size(), wanted.width).pixels() > most ? "That is too large an image."
                                                                   : "";
}

io::BoxFormat frames_format(const State& state) {
  const io::BoxFormat last = state.last_export.format;
  return last == io::BoxFormat::json || last == io::BoxFormat::summary ? last : io::BoxFormat::csv;
}

}  // namespace kernelscope::viewer
