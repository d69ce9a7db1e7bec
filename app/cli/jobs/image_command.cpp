// The command of each operation whose result is an image.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/jobs/file_job.hpp"
#include "app/cli/jobs/output_options.hpp"
#include "app/io/datasets/photos.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::cli {
namespace {

class ImageJob : public FileJob {
 public:
  explicit ImageJob(const ImageOptions& options)
      : FileJob(options.job, {{options.output, image_extension(options.output, options.format,
                                                               options.job.usual_extension())}}),
        files_(image_files(options.output, options.format)),
        writing_(frame_writing()) {
    const SharedKernel& rung = plan.settings.last().user_kernel;
    writing_.is_array = rung && user_kernel::gives_array(rung->file->plan);
    plan.wanted_pixels = plan.settings.last().id();
    if (!is_one_file(options.output)) writing_.wide_advice = "add --format tif or --format npy";
  }

 private:
  [[nodiscard]] bool makes_labels() const {
    return describe(plan.settings.last().operation()).output == Kind::ids;
  }

  [[nodiscard]] bool is_done(const io::Frame& frame) const override {
    return is_done_already(files_.name_of(frame), writing_);
  }

  void encode(FrameResult& result, const FramePixels& pixels) override {
    const std::string path = files_.path_of(result.frame);
    const std::string& input = inputs.at(result.frame.input).path;
    if ((!is_one_image || io::share_a_name(path, input)) && io::may_be_photo(path, pixels.output)) {
      throw FileError(path,
                      "this picture is no earlier result, and may be a photo; write somewhere "
                      "else, or delete it");
    }
    tell_if_redone(path, writing_, result.notices);
    if (makes_labels() || (result.has_own_ids && !is_users(plan.settings.last().operation()))) {
      io::write_ids(path, pixels.output.ids<Memory::host>(), writing_);
    } else {
      io::write_picture(path, pixels.output, writing_);
    }
  }

  void record(const FrameResult& result) override {
    std::vector<std::string> facts;
    if (makes_labels())
      facts.push_back(counted(
          std::llround(result.figures.at(plan.settings.last().id()).at("count")), "component"));
    std::vector<double> levels;
    for (const StepId id : step_ids(plan.settings)) {
      if (id.operation == Operation::threshold && is_word(values_read(plan.settings, id)["level"]))
        levels.push_back(result.figures.at(id).at("threshold"));
    }
    if (!levels.empty())
      facts.push_back(fmt::format("threshold {:.10g}", fmt::join(levels, " and then ")));
    if (facts.empty()) return;
    progress->make_way_for_results();
    print_result(fmt::format("{}: {}\n", files_.path_of(result.frame), fmt::join(facts, " at ")));
  }

  FrameFiles files_;
  io::WriteOptions writing_;
};

// A choice that switches its step on has no default worth running unasked. A step that only its
// options enable runs without one, and changes nothing.
void require_choice(const JobOptions& job) {
  if (job.users_step) return;
  if (const auto preset = job.chain.base().preset; preset && runs(*preset, job.operation)) return;
  const StepOptions steps = job.chain.flags();
  std::vector<std::string_view> enabling;
  bool is_enabled = false;
  for (const Control& control : controls_of(job.operation)) {
    const bool is_given = steps.value_of(control).has_value();
    if (control.role == Control::Role::switches && control.type == Parameter::Type::choice &&
        !is_given) {
      throw ArgumentError(
          fmt::format("{} is missing; it must be {}", control.option, control.allowed()));
    }
    if (control.role != Control::Role::enables) continue;
    enabling.push_back(control.option);
    is_enabled |= is_given;
  }
  if (enabling.empty() || is_enabled) return;
  print_notice(fmt::format("{} changes nothing without one of {}", name_of(job.operation),
                           fmt::join(enabling, ", ")));
}

}  // namespace

std::string parse_image_format(const std::string& text) {
  if (!io::is_image_output("a." + text)) refuse_value(text, "one of png, pgm, ppm, tif, npy");
  return text;
}

int write_images(const ImageOptions& options) {
  if (options.output.empty()) throw ArgumentError("there is nowhere to write; add -o OUT");
  require_choice(options.job);
  return ImageJob(options).run();
}

void add_image_command(Program& program, Operation operation) {
  const auto options = std::make_shared<ImageOptions>(ImageOptions{{.operation = operation}});
  Command command = program.add(usage_of(operation), [options] { return write_images(*options); });
  const bool is_real = describe(operation).output == Kind::distance;
  command.option("-o,--output", "OUT",
                 fmt::format("A {}.tif or .npy file; for several frames, a folder",
                             is_real ? "" : ".png, .pgm, .ppm, "),
                 options->output);
  command.option(
      "--format", is_real ? "tif|npy" : "png|pgm|ppm|tif|npy",
      fmt::format("The format of the files in a folder [{}]",
                  options->job.usual_extension().substr(1)),
      [&format = options->format](const auto& text) { format = parse_image_format(text); });
  options->job.add_to(command);
}

}  // namespace kernelscope::cli
