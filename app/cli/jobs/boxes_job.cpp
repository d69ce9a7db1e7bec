#include "app/cli/jobs/boxes_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "app/base/text.hpp"
#include "app/chain/input.hpp"
#include "app/cli/console.hpp"
#include "app/io/datasets/measured_photos.hpp"
#include "app/io/datasets/run_lengths.hpp"
#include "app/io/frames/frame_decoder.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::cli {
namespace {

using io::BoxFormat;

BoxFormat format_of(const BoxesOptions& options) {
  if (options.segmentation != Segmentation::none && options.format != BoxFormat::coco) {
    throw ArgumentError(
        "--segmentation is part of COCO; add --format coco, or for YOLO's polygons give --format "
        "yolo-seg alone");
  }
  if (options.format) return *options.format;
  const std::string extension = lower_case(extension_of(options.output));
  if (extension == ".csv") return BoxFormat::csv;
  if (extension == ".json") return BoxFormat::json;
  if (extension.empty() || extension == ".txt") return BoxFormat::table;
  throw ArgumentError(
      fmt::format("{}: {}", options.output,
                  io::is_image_output(options.output)
                      ? "boxes are text; --overlay draws them on an image"
                      : "the extension names no format; use .csv or .json, or add --format"));
}

std::vector<OutputPlace> places_of(const BoxesOptions& options) {
  std::vector<OutputPlace> places = {{options.output},
                                     {options.summary.empty() ? options.output : options.summary}};
  if (!options.overlay.empty())
    places.push_back({options.overlay, image_extension(options.overlay, "", ".png")});
  return places;
}

bool means_nothing(const std::string& class_name) {
  constexpr auto words = std::to_array<std::string_view>(
      {"back", "bg", "bkg", "void", "unlabeled", "unlabelled", "none", "null", "unknown", "ignore",
       "ignored", "other", "others", "empty", "nodata", "clutter"});
  std::string name = lower_case(class_name);
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return name.find("background") != std::string::npos || std::ranges::count(words, name) > 0;
}

std::uint32_t count_regions(const AnyView& mask, const Settings& settings) {
  Label label(mask.size, {.version = "cpu"});
  AnyImage labels;
  label.from_ids(
      mask.ids<Memory::host>(),
      labels.reshape(AnyView(mask.size, Sample::u32)).view<std::uint32_t, Memory::host>(),
      {background_of(settings)});
  return label.download().count;
}

}  // namespace

BoxesJob::BoxesJob(const BoxesOptions& options)
    : FileJob(options.job, places_of(options)),
      options_(options),
      table_(options.job.chain.table()),
      measures_(describe(options.job.operation).has_sums),
      format_(format_of(options)),
      dataset_(options, format_, plan.settings, inputs, sources) {
  if (is_for_training(format_) && dataset_.classes().goes_by_color() &&
      plan.read.ids == io::IdColors::automatic) {
    plan.read.ids = io::IdColors::rgb;
  }
  if (!plan.merging_option.empty() && !options.ignored.empty()) {
    throw ArgumentError(fmt::format("{} works on all that is above 0, so it takes no --ignore{}",
                                    plan.merging_option, plan.for_ids ? "; add --from ids" : ""));
  }
  open_outputs(settle_columns());
  open_summary();
  check_names();
  check_background_class();
  if (overlays_) plan.wanted_pixels = edges_step(plan.settings);
  plan.wants_ids =
      options.segmentation != Segmentation::none || options.is_yolo_seg || (overlays_ && measures_);
}

void BoxesJob::check_names() {
  if (format_ != BoxFormat::coco && format_ != BoxFormat::json) return;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (is_utf8(format_ == BoxFormat::coco ? dataset_.images()[i].relative : inputs[i].path))
      continue;
    file_notices.add(inputs[i].path,
                     "JSON cannot hold a name that is not UTF-8, so such bytes are written as "
                     "U+FFFD and two hex digits; rename the file");
  }
}

// YOLO's lists begin with an object's name, where a mask's ids begin with the background.
void BoxesJob::check_background_class() {
  const io::ClassMap& classes = dataset_.classes();
  const bool by_color = classes.goes_by_color();
  const std::optional<std::uint32_t> first =
      classes.class_of(0, by_color ? io::IdCoding::Kind::color : io::IdCoding::Kind::number);
  const bool gets_no_box = is_for_training(format_) && plan.settings.reads_ids() &&
                           !options_.classes_from_folders && background_of(plan.settings) == 0U;
  if (!gets_no_box || !first || classes.names().size() < 2 ||
      (!by_color && classes.class_of(1) == first))
    return;
  const std::string name = classes.name_of(*first);
  if (name == std::to_string(*first) || means_nothing(name)) return;
  notify(
      fmt::format("{}: '{}' is id 0, the background, which gets no box; add --background none, or "
                  "list the background first",
                  options_.classes, name));
}

io::WriteOptions BoxesJob::writing_with_ignored() const {
  io::WriteOptions writing = frame_writing();
  writing.recipe += fmt::format("{}{}", options_.ignored, options_.is_yolo_seg ? " polygons" : "");
  return writing;
}

io::MeasureColumns BoxesJob::settle_columns() {
  if (!measures_) return {};
  for (io::Input& input : inputs) io::attach_photo(input, plan.read);
  is_one_image = is_one_image && inputs.front().kind == io::InputKind::image;
  const auto say = [&](const io::Input& input, const std::string& notice) {
    file_notices.add(input.path, notice);
  };
  return io::measure_columns(
      io::settle_table(inputs, !plan.settings.reads_ids(), table_.pixel_size, say));
}

void BoxesJob::open_outputs(const io::MeasureColumns& columns) {
  const std::string& output = options_.output;
  if (!options_.overlay.empty()) {
    io::WriteOptions writing = writing_with_ignored();
    writing.recipe += options_.photos;
    overlays_.emplace(image_files(options_.overlay, ""), writing, inputs);
  }
  const bool is_yolo_folder =
      format_ == BoxFormat::yolo && output != "-" &&
      (!is_one_file(output) || (extension_of(output).empty() && !output.starts_with("/dev/")));
  if (is_yolo_folder) {
    yolo_files_.emplace(FrameFiles(output, ".txt", dataset_.images(), sources), dataset_,
                        writing_with_ignored());
    return;
  }
  if (options_.job.skip_existing) {
    notify("--skip-existing skips no frame here, as the boxes of all of them go in one document");
  }
  if (format_ == BoxFormat::yolo && !is_one_image) {
    throw ArgumentError("YOLO has a file for each image; add -o FOLDER");
  }
  if (output != "-") {
    if (overlays_ && is_same_path(output, options_.overlay)) {
      throw ArgumentError(fmt::format("{}: -o and --overlay need a name each", output));
    }
    check_table_path(output);
  }
  document_.emplace(output);
  if (may_prove_ambiguous()) document_->hold_back();
  writer_ = io::make_box_writer(format_, *document_, dataset_.classes(), columns);
}

void BoxesJob::check_table_path(const std::string& path) const {
  if (path.ends_with('/') || is_folder(path))
    throw ArgumentError(fmt::format("{}: this is a folder, and these boxes go in one file", path));
  sources.check(path);
  if (io::holds_picture(path))
    throw ArgumentError(
        fmt::format("{}: this table would replace a picture; write somewhere else", path));
}

void BoxesJob::open_summary() {
  const std::string& path = options_.summary;
  if (path.empty()) return;
  for (const std::string& other : {options_.output, options_.overlay}) {
    if (path == other || (!other.empty() && is_same_path(path, other)))
      throw ArgumentError(fmt::format("{}: --summary needs a file of its own", path));
  }
  if (path != "-") check_table_path(path);
  summary_writer_ = io::make_box_writer(BoxFormat::summary, summary_.emplace(path));
}

void BoxesJob::draw_overlay(const FrameResult& result, const FramePixels& pixels) const {
  if (!overlays_ || overlays_->is_done(result.frame)) return;
  const std::string& path = dataset_.photo_path(result.frame.input);
  if (!plan.reads_masks() || path.empty()) return overlays_->draw(plan, result, pixels, {});
  if (measures_) return overlays_->draw(plan, result, pixels, pixels.photo);
  const io::Picture photo = io::read_picture(path, io::photo_options(plan.read));
  require_size_of_mask(photo, path, result.size, "overlay");
  overlays_->draw(plan, result, pixels, cropped(photo.view(), plan.crop));
}

void BoxesJob::choose_boxes(FrameResult& result, const AnyView& ids) const {
  Objects& objects = result.objects;
  objects.keep_if([&](const Box& box) {
    return std::ranges::none_of(options_.ignored, [&](const auto& range) {
      return box.id >= range.first && box.id <= range.second;
    });
  });
  // A lone region keeps its id, as it may be the only object of a mask of ids.
  result.has_numbered_regions = goes_by_variety() && objects.boxes.size() > 1 &&
                                result.variety == io::IdVariety::black_and_white;
  if (result.has_numbered_regions) objects.number_regions();
  objects.keep_if([&](const Box& box) { return table_.keeps(box); });
  const auto [left, top, size] = plan.crop.value_or(Area{});
  const io::Whole whole{result.size, left, top};
  if (options_.segmentation == Segmentation::run_lengths)
    result.run_lengths = io::run_lengths(ids.ids<Memory::host>(), objects.pixel_ids, whole);
  if (options_.wants_polygons())
    result.outlines = io::outlines(ids.ids<Memory::host>(), objects.pixel_ids, whole);
}

// A black and white mask has one id, which is neither an object nor a class.
void BoxesJob::advise_on_white(FrameResult& result, const AnyView& mask) const {
  const std::vector<Box>& boxes = result.objects.boxes;
  const auto is_white = [](const Box& box) { return box.id == 0xFF || box.id == 0xFFFF; };
  const bool is_black_and_white = result.variety == io::IdVariety::black_and_white;
  const bool has_only_white =
      result.coding.kind == io::IdCoding::Kind::number && std::ranges::all_of(boxes, is_white);
  if (!plan.settings.reads_ids() || boxes.empty() || !(is_black_and_white || has_only_white))
    return;
  const bool was_split = splits(plan.settings) || (plan.for_black_and_white && is_black_and_white);
  if (!was_split && count_regions(mask, plan.settings) > 1) {
    result.notices.emplace_back(
        "it is black and white, so all its objects share one box; --split gives each its own");
  }
  if (has_only_white && is_for_training(format_) && dataset_.classes().names().empty()) {
    result.notices.push_back(
        fmt::format("it is black and white, so its class is {}; --class NAME "
                    "makes that the first, and --classes-from-folders takes its folder's",
                    boxes.front().id));
  }
}

bool BoxesJob::is_done(const io::Frame& frame) const {
  // A summary is always made whole.
  if (!yolo_files_ || summary_ || !yolo_files_->is_done(frame)) return false;
  // The masks of one image are skipped together, or the rest would wait for those that were.
  return !overlays_ || (yolo_files_->has_one_mask(frame) && overlays_->is_done(frame));
}

void BoxesJob::encode(FrameResult& result, const FramePixels& pixels) {
  if (plan.for_ids && result.has_own_ids && is_for_training(format_) && !options_.names_classes())
    throw Error(
        "its ids could be classes or instances; add --from ids for a class each, or --class NAME");
  choose_boxes(result, pixels.ids);
  advise_on_white(result, pixels.input);
  // An overlay or an intensity of the wrong size is an error of its own.
  if (const auto notice = overlays_ || measures_
                              ? std::nullopt
                              : dataset_.check_photo(result.frame.input, result.size)) {
    result.notices.push_back(*notice);
  }
  try {
    if (yolo_files_) yolo_files_->encode(result);
    draw_overlay(result, pixels);
  } catch (const ArgumentError& error) {
    result.frame.error = error.what();  // it names the file already
  }
}

bool BoxesJob::goes_by_variety() const {
  return plan.for_black_and_white || (measures_ && plan.for_ids);
}

bool BoxesJob::may_prove_ambiguous() const { return goes_by_variety() && !is_one_image; }

// Beside masks of several ids, a mask of 0 and 1 may be one object in several pieces.
void BoxesJob::require_one_kind_of_mask(const FrameResult& result) {
  const std::string name = io::frame_name(inputs.at(result.frame.input), result.frame.index);
  if (result.has_numbered_regions && mask_of_regions_.empty()) mask_of_regions_ = name;
  if (result.variety == io::IdVariety::several && mask_of_ids_.empty()) mask_of_ids_ = name;
  if (mask_of_regions_.empty() || mask_of_ids_.empty()) return;
  progress->clear();
  throw Error(printable(fmt::format(
      "{} is black and white, with several regions, but {} has several ids; add --from ids for a "
      "row for each id, or --split for a row for each region",
      mask_of_regions_, mask_of_ids_)));
}

void BoxesJob::record(const FrameResult& result) {
  if (may_prove_ambiguous()) require_one_kind_of_mask(result);
  if (result.has_own_ids && !result.has_numbered_regions) {
    const std::string& path = inputs.at(result.frame.input).path;
    if (const auto notice = agreement_.check(path, result.coding, result.objects.boxes))
      notify(*notice);
  }
  if (summary_writer_) {
    io::FrameBoxes rows = result.objects.rows(result.size);
    rows.file = inputs.at(result.frame.input).path;
    rows.frame = result.frame.index;
    if (!plan.reads_masks()) rows.level = result.level;
    summary_writer_->add(rows);
  }
  if (yolo_files_) return yolo_files_->record(result);
  const bool is_printed = options_.output == "-" && !may_prove_ambiguous();
  if (is_printed) progress->make_way_for_results();
  writer_->add(dataset_.boxes_of(result));
  objects_ += result.objects.boxes.size();
  if (is_printed && document_) document_->flush();
}

void BoxesJob::note_failure(const io::Frame& frame) {
  if (yolo_files_) yolo_files_->note_failure(frame);
  if (format_ != BoxFormat::yolo || !document_ || options_.output == "-") return;
  if (const std::string previous = io::set_aside(options_.output); !previous.empty())
    notify(fmt::format("{} is now {}, as its mask failed", options_.output, previous));
}

void BoxesJob::clear_up() {
  if (!yolo_files_) return;
  for (const std::string& notice : yolo_files_->set_aside_stale_files()) notify(notice);
}

void BoxesJob::finish(bool had_failures) {
  if (yolo_files_) {
    if (const auto notice = yolo_files_->write_description(options_.output, options_.photos))
      notify(*notice);
  }
  const auto commit = [&](io::OutputFile& file, const std::string& path) {
    const std::string previous = had_failures ? file.keep_previous() : "";
    file.commit();
    if (!previous.empty())
      notify(
          fmt::format("{} lacks what failed; the file that it replaced is now {}", path, previous));
  };
  if (summary_) commit(*summary_, options_.summary);
  if (!document_) return;
  writer_->finish();
  commit(*document_, options_.output);
  if (measures_ && !options_.job.quiet) print_detail(counted(objects_, "object") + '\n');
}

}  // namespace kernelscope::cli
