// kernelscope boxes and measure: a row for each id of a mask, or for each component of a picture.
#include "app/base/text.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/jobs/boxes_job.hpp"

namespace kernelscope::cli {
namespace {

using io::BoxFormat;

// Negative ids never get a box, so naming them does no harm.
std::pair<std::int64_t, std::int64_t> parse_id_range(std::string_view text) {
  const std::size_t dash = text.find('-', 1);
  const std::int64_t first = parse_integer(trim(text.substr(0, dash)), INT32_MIN, UINT32_MAX);
  if (dash == std::string_view::npos) return {first, first};
  return {first, parse_integer(trim(text.substr(dash + 1)), first, UINT32_MAX)};
}

void add_output_options(Command& command, BoxesOptions& options, bool for_training) {
  command.option(
      "-o,--output", "OUT",
      for_training ? "A file, or for yolo a folder [standard output]" : "A file [standard output]",
      options.output);
  command.option("--format", for_training ? "table|csv|json|coco|yolo|yolo-seg" : "table|csv|json",
                 "[by OUT's extension, or table]", [&options, for_training](const auto& text) {
                   take_table_format(options, text, for_training);
                 });
  command.option("--overlay", "FILE",
                 for_training ? "Draw the boxes too; for several frames, a folder"
                              : "Draw the outlines too; for several frames, a folder",
                 options.overlay);
}

}  // namespace

void take_table_format(BoxesOptions& options, const std::string& text, bool for_training) {
  using enum BoxFormat;
  options.format = for_training ? parse_choice<BoxFormat>(text, {{"table", table},
                                                                 {"csv", csv},
                                                                 {"json", json},
                                                                 {"coco", coco},
                                                                 {"yolo", yolo},
                                                                 {"yolo-seg", yolo}})
                                : parse_choice<BoxFormat>(
                                      text, {{"table", table}, {"csv", csv}, {"json", json}});
  options.is_yolo_seg = text == "yolo-seg";
}

void add_dataset_options(Command& command, BoxesOptions& options, bool for_training) {
  command.section("DATASETS");
  command.option("--ignore", "ID,...", "Ids that get no row, such as 255 or 0-999",
                 [&options](const auto& text) {
                   for (const std::string& part : split_list(text))
                     options.ignored.push_back(parse_id_range(part));
                 });
  command.option("--summary", "FILE",
                 "Also write a CSV with the count, area and level of each frame", options.summary);
  if (!for_training) {
    return command.option("--photos", "FOLDER",
                          "Each mask's photo, for its intensities; for one mask, also a file",
                          options.photos);
  }
  command.option("--class", "NAME", "For coco and yolo: the one class of every object",
                 [&options](const auto& text) {
                   if (trim(text).empty() || !is_utf8(text)) refuse_value(text, "a name, in UTF-8");
                   options.only_class = text;
                 });
  command.option("--classes", "FILE",
                 "For coco and yolo: names, IDS,CLASS,NAME, a table, YAML or a labelmap",
                 options.classes);
  command.flag("--classes-from-folders", "Each mask's class is the name of its folder",
               options.classes_from_folders);
  command.option("--segmentation", "rle|polygon",
                 "For coco: each object's pixels as run lengths, or its outline",
                 [&options](const auto& text) {
                   options.segmentation = parse_choice<Segmentation>(
                       text,
                       {{"rle", Segmentation::run_lengths}, {"polygon", Segmentation::polygons}});
                 });
  command.option("--photos", "FOLDER",
                 "Each mask's photo, which coco and yolo name and overlays show", options.photos);
  command.option("--photo-ext", "EXT", "Without --photos: the extension in coco's file_name",
                 [&options](const auto& text) {
                   options.photo_extension = text.starts_with('.') ? text : "." + text;
                 });
}

int write_table(const BoxesOptions& options) {
  if (!options.photos.empty() && !options.photo_extension.empty())
    throw ArgumentError("--photos finds each photo's extension; leave out --photo-ext");
  if (options.only_class && (!options.classes.empty() || options.classes_from_folders))
    throw ArgumentError(
        "--class gives every object one class; leave out the other --classes option");
  return BoxesJob(options).run();
}

void add_table_command(Program& program, Operation operation) {
  const auto options = std::make_shared<BoxesOptions>();
  options->job.operation = operation;
  const bool for_training = !describe(operation).has_sums;
  Command command = program.add(usage_of(operation), [options] { return write_table(*options); });
  add_output_options(command, *options, for_training);
  options->job.add_to(command);
  add_dataset_options(command, *options, for_training);
}

}  // namespace kernelscope::cli
