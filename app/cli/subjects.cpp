#include "app/cli/subjects.hpp"

#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/cli/values.hpp"
#include "app/pipeline/intensity.hpp"
#include "app/pipeline/reshape.hpp"

namespace kernelscope::cli {

using pipeline::Settings;

namespace {

// The default of 0 would make all of a photograph one component.
constexpr int middle_gray = 127;

void print_notices(const std::string& path, const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) print_notice(fmt::format("{}: {}", path, notice));
}

}  // namespace

std::string Subject::describe() const {
  return fmt::format(
      "{}{} on {}, {}{}", name, pipeline::as_options(settings), source, to_text(input.size),
      settings.reads_ids() ? fmt::format(", {}-bit ids", 8 * input.pixel_bytes()) : "");
}

void SubjectOptions::add_arguments(Command& command) {
  command.required_argument("OP", "An operation, all, or chain for gray, blur and canny together",
                            target_);
  command.optional_argument("INPUT", "An image [a generated pattern]", input_);
}

void SubjectOptions::add_options(Command& command) {
  command.section("INPUT");
  command.option("--size", "WxH",
                 fmt::format("Tile or cut the input to this size [its own; {} for a pattern]",
                             to_text(generated_size_)),
                 [this](const auto& text) { size_ = parse_size(text); });
  command.option("--pattern", "NAME", "What to generate without INPUT; see generate [shapes]",
                 [this](const auto& text) { pattern_ = io::find_pattern(text).name; });
  command.option("--seed", "N", "The pattern's seed [0]",
                 [this](const auto& text) { seed_ = parse_seed(text); });
  command.option("--mask", "FILE", "What boxes and measure read, in place of INPUT", mask_);
  command.option("--photo", "FILE", "The intensity that measure takes with a mask", photo_);
  command.option("--id-bits", "8,16,32", "Run on ids of each of these widths",
                 [this](const auto& text) {
                   for (const std::string& bits : split_list(text)) {
                     id_bytes_.push_back(parse_choice<int>(bits, {{"8", 1}, {"16", 2}, {"32", 4}}));
                   }
                 });
  chain_.add_to(command, kernelscope::operations());
  add_read_options(command, read_, true);
}

std::vector<Operation> SubjectOptions::operations() const {
  if (!pattern_.empty() && !input_.empty()) {
    throw ArgumentError("--pattern stands in for INPUT; give only one of the two");
  }
  if (size_) check_pixel_limit(*size_, read_.max_pixels);
  if (is_all()) {
    static_cast<void>(chain_.steps());
    return {pipeline::chain_order().begin(), pipeline::chain_order().end()};
  }
  Operation operation = Operation::canny;
  try {
    if (!is_chain()) operation = find_operation(target_);
  } catch (const ArgumentError& error) {
    throw ArgumentError(fmt::format("{}, or all, or chain", error.what()));
  }
  chain_.tell_of_unused(pipeline::command_settings(operation, chain_.steps()));
  return {operation};
}

bool SubjectOptions::input_is_picture() const {
  return !input_.empty() && io::guess_content(input_, read_) == io::Content::picture;
}

Settings SubjectOptions::settings_for(Operation operation) const {
  pipeline::StepOptions given = chain_.steps();
  // One INPUT has to serve every operation, whatever it holds.
  const bool on_photo = is_all() && input_is_picture();
  if (on_photo && mask_.empty() && !given.source &&
      describe(operation).inputs.front() == Kind::ids) {
    given.source = describe(Operation::threshold).source;
  }
  Settings base;
  if (on_photo || input_.empty()) base[Operation::threshold].values.set("level", middle_gray);
  Settings settings = pipeline::command_settings(operation, given, base);
  give_work(settings[operation]);
  return settings;
}

const io::PatternInfo& SubjectOptions::pattern() const {
  return io::find_pattern(pattern_.empty() ? "shapes" : pattern_);
}

AnyImage SubjectOptions::fitted(const AnyView& image) const {
  const AnyView part = pipeline::cropped(image, chain_.crop());
  return pipeline::tiled(part, size_.value_or(part.size));
}

AnyImage SubjectOptions::load_picture() const {
  const io::Picture picture =
      input_.empty()
          ? io::generate_picture(pattern().pattern, size_.value_or(generated_size_), seed_)
          : io::read_picture(input_, chain_.reading(read_));
  print_notices(input_, picture.notices);
  return fitted(picture.view());
}

AnyImage SubjectOptions::load_intensity(Size size) const {
  if (photo_.empty()) return AnyImage();
  const io::Picture photo =
      io::read_picture(photo_, {.max_pixels = read_.max_pixels, .keeps_depth = true});
  AnyImage intensity = fitted(pipeline::intensity_of(photo).view());
  if (intensity.view().size == size) return intensity;
  throw io::FileError(photo_, fmt::format("the photo is {} and the mask {}",
                                          to_text(intensity.view().size), to_text(size)));
}

AnyImage SubjectOptions::load_mask() const {
  const io::Mask mask =
      mask_path().empty()
          ? io::generate_mask(pattern().pattern, size_.value_or(generated_size_), seed_)
          : io::read_mask(mask_path(), read_);
  print_notices(mask_path(), mask.notices);
  return fitted(mask.view());
}

std::vector<int> SubjectOptions::id_widths(int own) const {
  if (!id_bytes_.empty()) return id_bytes_;
  std::vector<int> widths{own};
  while (every_id_width_ && widths.back() < 4) widths.push_back(2 * widths.back());
  return widths;
}

void SubjectOptions::for_each(Operation operation,
                              const std::function<void(const Subject&)>& visit) {
  Subject subject{.name = is_chain() ? "chain" : name_of(operation),
                  .whole_chain = is_chain(),
                  .settings = settings_for(operation)};
  const bool reads_ids = subject.settings.reads_ids();
  subject.source = reads_ids ? mask_path() : input_;
  if (subject.source.empty()) subject.source = pattern().name;

  if (!reads_ids) {
    if (picture_.view().empty()) picture_ = load_picture();
    subject.input = picture_.view();
    visit(subject);
    return;
  }
  const AnyImage mask = load_mask();
  const AnyImage intensity = load_intensity(mask.view().size);
  subject.intensity = intensity.view();
  const int own = mask.view().pixel_bytes();
  for (const int bytes : id_widths(own)) {
    const AnyImage converted =
        bytes == own ? AnyImage() : pipeline::with_id_width(mask.view(), bytes);
    subject.input = bytes == own ? mask.view() : converted.view();
    visit(subject);
  }
}

}  // namespace kernelscope::cli
