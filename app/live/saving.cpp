#include "app/live/saving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/base/text.hpp"
#include "app/chain/reshape.hpp"
#include "app/io/datasets/yolo_description.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::live {
namespace {

std::string name_for(const Snapshot& snapshot, std::string_view ending) {
  const Image& image = *snapshot.request.image;
  std::string stem = image.name.substr(0, image.name.rfind('.'));
  if (image.frames > 1) stem += fmt::format("-{}", image.wanted.frame);
  return fmt::format("{}-{}{}", stem, without_extension(name_of(snapshot.request.operation())),
                     ending);
}

// That of the video or the folder.
std::string stem_of_all(const Image& image) {
  const std::vector<std::string>& paths = image.wanted.origin.paths;
  if (paths.size() != 1) return paths.empty() ? image.name : "frames";
  const std::filesystem::path whole =
      (std::filesystem::absolute(paths.front()) / "").lexically_normal();
  return whole.parent_path().stem();
}

std::string_view ending_of(io::BoxFormat format) {
  constexpr std::array endings{".txt", ".csv", ".json", "-coco.json", "-yolo.txt", "-summary.csv"};
  return endings.at(static_cast<std::size_t>(format));
}

bool holds_ids(const Snapshot& snapshot) {
  return snapshot.kind() == Kind::ids || snapshot.kind() == Kind::table;
}

bool has_no_overlay(const Snapshot& snapshot) {
  return snapshot.kind() == Kind::gray || snapshot.kind() == Kind::magnitude ||
         snapshot.kind() == Kind::distance || snapshot.kind() == Kind::other;
}

bool is_no_picture(const Snapshot& snapshot) {
  const StepResult& result = snapshot.result();
  return result.is_array() || result.depiction.levels;
}

bool is_rescaled(const Snapshot& snapshot) {
  return snapshot.request.image->picture.scale && snapshot.output()->sample == Sample::u16 &&
         snapshot.kind() != Kind::other;
}

AnyView stored_output(const Snapshot& snapshot, AnyImage& download, AnyImage& room) {
  const Image& image = *snapshot.request.image;
  return in_stored_units(on_host(*snapshot.output(), download, nullptr), snapshot.request.settings,
                         image.input_with(*image.pixels), room);
}

}  // namespace

std::string plain_name(const Snapshot& snapshot) {
  if (is_no_picture(snapshot)) return name_for(snapshot, ".npy");
  const Sample sample = snapshot.output()->sample;
  bool fits_png = sample == Sample::u8 || (sample == Sample::u16 && !is_rescaled(snapshot));
  for (const StepId id : step_ids(snapshot.request.settings)) {
    if (describe(id.operation).output == Kind::ids)
      fits_png = snapshot.figures.at(id).at("count") <= 65535;
  }
  return name_for(snapshot, fits_png ? ".png" : ".tif");
}

std::string overlay_name(const Snapshot& snapshot) {
  if (is_rescaled(snapshot)) return plain_name(snapshot);
  return name_for(snapshot, has_no_overlay(snapshot) ? ".png" : "-overlay.png");
}

std::string table_name(const Snapshot& snapshot, const Export& wanted) {
  const bool is_yolo_seg = wanted.format == io::BoxFormat::yolo && wanted.has_polygons;
  return name_for(snapshot, is_yolo_seg ? "-yolo-seg.txt" : ending_of(wanted.format));
}

std::string frames_table_name(const Snapshot& snapshot, io::BoxFormat format) {
  return fmt::format("{}-{}{}", stem_of_all(*snapshot.request.image),
                     name_of(snapshot.request.operation()), ending_of(format));
}

std::string chain_name(const Image& image) { return stem_of_all(image) + "-chain.json"; }

std::string save_plain(const Snapshot& snapshot, const Destination& to) {
  AnyImage download;
  AnyImage room;
  const AnyView output = stored_output(snapshot, download, room);
  io::WriteOptions writing = to.writing;
  writing.is_array = snapshot.result().is_array();
  return holds_ids(snapshot) ? io::write_ids(to.path, output.ids<Memory::host>(), writing)
                             : io::write_picture(to.path, output, writing);
}

std::string save_with_overlays(const Snapshot& snapshot, const Overlays& overlays,
                               const Destination& to) {
  Layer shown = snapshot.result().painted();
  if (snapshot.kind() == Kind::distance) {
    const auto download = std::make_shared<AnyImage>();
    shown = depict(make_layer(on_host(*shown, *download, nullptr), download), false).picture;
  }
  if (!shown) throw Error("an array is no picture; save the plain result, or a screenshot");
  const Size own = shown->size;
  const Size size = size_at_width(own, std::max(overlays.width, own.width));
  AnyImage room;
  AnyImage larger;
  const auto at_size = [&](const AnyView& pixels) {
    if (size != own) larger = enlarged(pixels, size);
    return size == own ? pixels : larger.view();
  };
  const auto fetch = [&](const Layer& layer) { return at_size(on_host(*layer, room, nullptr)); };
  if (AnyImage stored; has_no_overlay(snapshot)) {
    return io::write_picture(
        to.path,
        is_rescaled(snapshot) ? at_size(stored_output(snapshot, room, stored)) : fetch(shown),
        to.writing);
  }
  const Kind kind = snapshot.kind();
  io::Picture canvas =
      overlays.picture
          ? io::make_canvas(
                io::mapped(fetch(overlays.picture), io::mapping_of(overlays.contrast)).view())
          : io::make_canvas(size);
  const auto edges = kind == Kind::table ? edges_step(snapshot.request.settings) : std::nullopt;
  const AnyView top = fetch(edges ? snapshot.steps.at(*edges).output : snapshot.output());
  if (edges || kind == Kind::mask) {
    io::draw_edges(canvas, top.view<std::uint8_t, Memory::host>(), overlays.mark_opacity);
  } else {
    io::draw_mask(canvas, top.ids<Memory::host>(), overlays.mask);
  }
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < snapshot.table.boxes.size(); ++i) {
    const Box& box = snapshot.table.boxes[i];
    if (box.id != overlays.mask.only.value_or(box.id)) continue;
    boxes.push_back(enlarged(box, own, size));
    boxes.back().id = snapshot.table.names[i];
  }
  if (overlays.draws_boxes) io::draw_boxes(canvas, boxes);
  return io::write_picture(to.path, canvas.view(), to.writing);
}

io::MeasureColumns columns_of(const Snapshot& snapshot) {
  if (!describe(snapshot.request.operation()).has_sums) return {};
  return io::measure_columns(io::shape_of(snapshot.table.objects.rows({})));
}

std::string save_table(const Snapshot& snapshot, const Export& wanted, const Destination& to) {
  const Image& image = *snapshot.request.image;
  io::FrameBoxes rows = snapshot.table.objects.rows(image.whole_size);
  rows.file = image.path.empty() ? image.name : image.path;
  rows.frame = image.index_in_file;
  rows.level = level_of(snapshot.request.settings, snapshot.figures);
  std::vector<io::Outline> outlines;
  if (AnyImage room; wanted.has_polygons) {
    const auto [left, top, size] = image.wanted.crop.value_or(Area{});
    rows.outlines = outlines =
        io::outlines(on_host(*snapshot.output(), room, nullptr).ids<Memory::host>(),
                     snapshot.table.objects.pixel_ids, {image.whole_size, left, top});
  }
  const bool has_classes = image.is_mask() && wanted.ids_are_classes;
  const io::ClassMap classes = has_classes ? io::ClassMap{} : io::ClassMap::single();
  const bool is_yolo = wanted.format == io::BoxFormat::yolo;
  const std::uint32_t last_class = has_classes && !rows.boxes.empty() ? rows.boxes.back().id : 0;
  if (is_yolo && last_class >= io::most_yolo_classes) {
    throw Error(fmt::format("YOLO would need {} classes; export the ids as instances of one class",
                            last_class + std::uint64_t{1}));
  }
  std::string saved = io::write_boxes(to.path, wanted.format, rows, classes, to.writing.existing,
                                      columns_of(snapshot));
  if (is_yolo) {
    // It takes the labels' name, as a data.yaml in this folder may describe other classes.
    const auto description = std::filesystem::path(saved).replace_extension(".yaml");
    io::write_file(description,
                   io::yolo_description(description.parent_path(), "", classes, last_class + 1),
                   io::WriteOptions(io::Existing::keep));
  }
  return saved;
}

ScriptInput script_input(const Image& image, const std::string& file, const std::string& made_by) {
  const io::StackShape& stack = image.stack;
  // The pages of such a file are not simply its frames.
  const bool goes_by_page =
      stack.has_chosen_channel || (stack.lengths && stack.pages_per_frame == 1);
  return {.path = file,
          .kind = stack.is_repeated ? io::InputKind::image : image.kind,
          .frame = goes_by_page        ? static_cast<int>(image.page.place)
                   : stack.is_repeated ? 0
                                       : image.index_in_file,
          .picture = image.picture,
          .is_gray = image.pixels->channels == Channels::gray,
          .is_offset = image.page.is_offset,
          .sample = image.pixels->sample,
          .made_by = made_by,
          .size = image.whole_size,
          .stack = stack,
          .channel = image.choice.is_taken && !stack.has_chosen_channel
                         ? image.wanted.origin.reading.channel
                         : io::Channel::all,
          .ids_are_colors = image.coding == io::IdCoding::Kind::color,
          .ignores_display = image.ignores_display,
          .is_turned = image.mask.is_turned};
}

}  // namespace kernelscope::live
