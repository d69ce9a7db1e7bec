#include "app/cli/trials/subjects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/chain/input.hpp"
#include "app/chain/reshape.hpp"
#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"
#include "app/io/datasets/measured_photos.hpp"
#include "app/io/pipe.hpp"
#include "app/io/spread.hpp"

namespace kernelscope::cli {

namespace {

// The default of 0 would make all of a photograph one component.
constexpr int middle_gray = 127;

// What a segmenter gives.
constexpr Size batch_image_size{256, 256};

void print_notices(const std::string& path, const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) print_notice(fmt::format("{}: {}", path, notice));
}

}  // namespace

std::string Subject::describe() const {
  const AnyView& pixels = input.pixels;
  std::string depth;
  if (!is_sam && settings.reads_ids()) {
    depth = fmt::format(", {}-bit ids", 8 * pixels.pixel_bytes());
  } else if (!is_sam && bits() > 8) {
    depth = fmt::format(", {} bits", bits());
  }
  return fmt::format("{}{} on {}, {}{}{}", name,
                     is_sam ? "" : as_options(settings).value_or(" after the preset's steps"),
                     source, pixels.count > 1 ? fmt::format("{} of ", pixels.count) : "",
                     to_text(pixels.size), depth);
}

void SubjectOptions::add_arguments(Command& command) {
  command.required_argument(
      "OP",
      fmt::format(
          "An operation, a .cu file of your own, all, {}or chain for gray, blur and canny together",
          manner_.takes_sam ? "sam for a segmenter's three calls, " : ""),
      target_);
  command.optional_argument("INPUT", "An image [a generated pattern]", input_);
}

void SubjectOptions::add_options(Command& command) {
  command.section("INPUT");
  command.option("--size", "WxH",
                 fmt::format("Tile or cut the input to this size [its own; {} for a pattern]",
                             to_text(manner_.generated_size)),
                 [this](const auto& text) { size_ = parse_size(text); });
  if (manner_.takes_batches) {
    command.option("--batch", "N",
                   fmt::format("Take this many images in each call: copies of INPUT, or patterns "
                               "of {} with a seed each",
                               to_text(batch_image_size)),
                   [this](const auto& text) { batch_ = parse_int(text, 1); });
  }
  command.option("--pattern", "NAME", "What to generate without INPUT; see generate [shapes]",
                 [this](const auto& text) { pattern_ = scenes::find_pattern(text).name; });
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
  command.option("--bits", "16", "Widen an 8-bit picture, with noise in the low bits",
                 [this](const auto& text) { deepens_ = parse_choice<bool>(text, {{"16", true}}); });
  add_users_options(command, choices_);
  chain_.add_to(command, kernelscope::operations());
  add_read_options(command, read_, true);
}

std::vector<Operation> SubjectOptions::operations() const {
  if (!pattern_.empty() && !input_.empty()) {
    throw ArgumentError("--pattern stands in for INPUT; give only one of the two");
  }
  if (size_) check_pixel_limit(*size_, read_.max_pixels);
  if (choices_.any() && users_step_.empty()) {
    throw ArgumentError(
        fmt::format("{} is for an operation of your own; a built-in one has its options",
                    choices_.inputs.empty() ? "--set" : "--with"));
  }
  if (is_sam()) {
    std::vector<Operation> all;
    for (const SamCall& call : sam_calls()) all.push_back(call.operation);
    return all;
  }
  if (is_all()) {
    static_cast<void>(chain_.flags());
    return {chain_order().begin(), chain_order().end()};
  }
  Operation operation = file_ ? file_->version.operation : Operation::canny;
  try {
    if (!is_chain() && !file_) operation = find_operation(target_);
  } catch (const ArgumentError& error) {
    throw ArgumentError(
        fmt::format("{}, or all, or chain{}", error.what(), manner_.takes_sam ? ", or sam" : ""));
  }
  chain_.tell_of_unused(chain_.steps_for(operation, users_step_).chain);
  return {operation};
}

void SubjectOptions::take_file(SharedKernel kernel) {
  file_ = std::move(kernel);
  const Operation operation = file_->version.operation;
  if (!is_users(operation)) return;
  Settings* const preset = chain_.preset_chain();
  Step fresh = users_step(file_);
  Step& step = preset != nullptr && runs(*preset, operation) ? (*preset)[operation] : fresh;
  choices_.apply_to(step);
  users_step_ = {step};
}

bool SubjectOptions::input_is_picture() const {
  return !input_.empty() &&
         io::guess_content(input_, chain_.reading(read_)) == io::Content::picture;
}

// Where the operation's own command would ask for one.
bool SubjectOptions::needs_level() const try {
  if (input_.empty() || io::is_pipe(input_)) return true;
  if (is_all()) return input_is_picture();
  io::ReadOptions reading = chain_.reading(read_);
  reading.mask_use = io::MaskUse::foreground;
  static_cast<void>(io::read_mask(input_, reading));
  return false;
} catch (const FileError&) {
  return true;
}

Settings SubjectOptions::settings_for(Operation operation, double level) const {
  StepOptions given = is_all() ? chain_.flags() : chain_.steps_for(operation, users_step_).options;
  // One INPUT has to serve every operation, whatever it holds.
  if (is_all() && mask_.empty() && !given.source && chain_.preset_path().empty() &&
      describe(operation).inputs.front() == Kind::ids && input_is_picture()) {
    given.source = presentation_of(Operation::threshold).source;
  }
  ChainBase base = chain_.base(users_step_);
  if (runs(command_settings(operation, given, base), Operation::threshold) && needs_level())
    base.known.push_back({Values(Operation::threshold).set("level", level)});
  Settings settings = command_settings(operation, given, base);
  give_work(settings.last());
  require_inputs(settings);
  return settings;
}

const scenes::PatternInfo& SubjectOptions::pattern(Operation operation) const {
  if (!pattern_.empty()) return scenes::find_pattern(pattern_);
  const Kind input = describe(operation).inputs.front();
  const bool reads_masks = input == Kind::mask || input == Kind::ids;
  return scenes::find_pattern((batch_ || is_sam()) && reads_masks ? "segments" : "shapes");
}

Size SubjectOptions::generated_size() const {
  return size_.value_or(batch_ || is_sam() ? batch_image_size : manner_.generated_size);
}

AnyImage SubjectOptions::fitted(const AnyView& image) const {
  const AnyView part = cropped(image, chain_.crop());
  const Size size = size_.value_or(part.size);
  if (size.pixels() > read_.max_pixels / batch_.value_or(1) && batch_) {
    throw ArgumentError(fmt::format("{} images of {} have more than {} pixels; raise --max-pixels",
                                    *batch_, to_text(size), read_.max_pixels));
  }
  return tiled(part, size);
}

AnyImage SubjectOptions::copies_of(const AnyView& image) const {
  return stacked(batch_.value_or(1), [&](int /*index*/) { return fitted(image); });
}

SubjectOptions::LoadedPicture SubjectOptions::load_picture(scenes::Pattern pattern,
                                                           const io::ReadOptions& reading) const {
  LoadedPicture loaded{.pattern = pattern, .reading = reading, .middle = middle_gray};
  if (input_.empty()) {
    loaded.whole = generated_size();
    loaded.pixels = stacked(batch_.value_or(1), [&](int index) {
      return fitted(scenes::generate_picture(pattern, generated_size(), seed_ + index).view());
    });
  } else {
    const io::Picture picture = io::read_picture(input_, reading);
    print_notices(input_, picture.notices);
    AnyImage gray;
    const ChainInput input = input_of(picture, gray);
    loaded.pixels = copies_of(input.pixels);
    if (!input.stored.empty()) loaded.stored = copies_of(input.stored);
    if (input.facts.scale && !batch_) loaded.stored_colors = copies_of(input.stored_colors);
    loaded.facts = input.facts;
    loaded.whole = input.whole;
    if (input.pixels.sample == Sample::u16) {
      const auto [low, high] = io::spread_of(input.pixels).shown();
      loaded.middle =
          input.facts.scale.value_or(detail::Scale{}).stored(std::floor((low + high) / 2));
    }
  }
  if (deepens_ && loaded.pixels.view().sample == Sample::u8 &&
      reading.to_bytes == io::ToBytes::never && !reading.range) {
    loaded.pixels = deepened(loaded.pixels.view());
    loaded.middle = 256 * middle_gray + 255;
  }
  return loaded;
}

AnyImage SubjectOptions::load_intensity(Size size) const {
  if (photo_.empty()) return AnyImage();
  io::ReadOptions reading = chain_.reading(read_);
  reading.shares_channel = true;
  const io::Picture photo =
      io::read_picture(photo_, io::photo_options(reading, !io::has_several_channels(photo_)));
  AnyImage gray;
  AnyImage intensity = copies_of(intensity_of(photo, gray));
  if (intensity.view().size == size) return intensity;
  throw FileError(photo_, fmt::format("the photo is {} and the mask {}",
                                      to_text(intensity.view().size), to_text(size)));
}

AnyImage SubjectOptions::load_mask(scenes::Pattern pattern, Size& whole) const {
  whole = generated_size();
  if (mask_path().empty()) {
    return stacked(batch_.value_or(1), [&](int index) {
      return fitted(scenes::generate_mask(pattern, generated_size(), seed_ + index).view());
    });
  }
  io::ReadOptions reading = chain_.reading(read_);
  if (mask_.empty() && !is_all() && !chain_.flags().source && chain_.preset_path().empty())
    reading.mask_use = io::MaskUse::ids_unless_picture;
  reading.shares_channel = true;
  const io::Mask mask = io::read_mask(mask_path(), reading, photo_);
  print_notices(mask_path(), mask.notices);
  whole = mask.size;
  return copies_of(mask.view());
}

std::vector<int> SubjectOptions::id_widths(int own) const {
  if (!id_bytes_.empty()) return id_bytes_;
  std::vector<int> widths{own};
  while (manner_.every_id_width && widths.back() < 4) widths.push_back(2 * widths.back());
  return widths;
}

void SubjectOptions::for_each(Operation operation,
                              const std::function<void(const Subject&)>& visit) {
  Subject subject{.name = is_chain() ? "chain" : name_of(operation),
                  .workload = is_chain() ? whole_chain : last_step,
                  .settings = settings_for(operation, middle_gray)};
  if (is_sam()) {
    const SamCall& call = *std::ranges::find(sam_calls(), operation, &SamCall::operation);
    subject.name = call.name;
    subject.workload = call.workload;
    subject.is_sam = true;
  }
  const bool reads_ids = subject.settings.reads_ids() || is_sam();
  const scenes::PatternInfo& generated = pattern(operation);
  subject.source = reads_ids ? mask_path() : input_;
  if (subject.source.empty()) subject.source = generated.name;

  if (!reads_ids) {
    const io::ReadOptions reading =
        reading_for(chain_.reading(read_), subject.settings, users_rungs_);
    if (!picture_ || picture_->reading != reading ||
        (picture_->pattern != generated.pattern && input_.empty()))
      picture_ = load_picture(generated.pattern, reading);
    subject.settings = settings_for(operation, picture_->middle);
    subject.input = {picture_->pixels.view(),
                     {},
                     picture_->stored.view(),
                     picture_->facts,
                     picture_->stored_colors.view(),
                     picture_->whole,
                     chain_.crop()};
    visit(subject);
    return;
  }
  const AnyImage mask = load_mask(generated.pattern, subject.input.whole);
  subject.input.crop = chain_.crop();
  const AnyImage intensity = load_intensity(mask.view().size);
  subject.input.intensity = intensity.view();
  const int own = mask.view().pixel_bytes();
  for (const int bytes : id_widths(own)) {
    const AnyImage converted = bytes == own ? AnyImage() : with_id_width(mask.view(), bytes);
    subject.input.pixels = bytes == own ? mask.view() : converted.view();
    visit(subject);
  }
}

}  // namespace kernelscope::cli
