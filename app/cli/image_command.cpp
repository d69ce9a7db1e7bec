#include "app/cli/image_command.hpp"

#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "app/cli/job.hpp"
#include "app/cli/values.hpp"
#include "app/io/write.hpp"

namespace kernelscope::cli {
namespace {

struct ImageOptions {
  JobOptions job;
  std::string output = {};
  std::string format = {};
};

class ImageJob : public Job {
 public:
  explicit ImageJob(const ImageOptions& options)
      : Job(options.job, false), files_(image_files(options.output, options.format)) {
    plan.wanted_pixels = plan.settings.operation;
  }

 private:
  [[nodiscard]] bool makes_labels() const { return plan.settings.operation == Operation::label; }

  void encode(pipeline::FrameResult& result, const pipeline::Raster& /*input*/,
              const pipeline::Raster& output) override {
    const std::string path = files_.path_of(result.frame);
    if (makes_labels()) {
      io::write_ids(path, output.ids<Memory::host>());
    } else {
      io::write_picture(path, output.picture<Memory::host>());
    }
  }

  void record(const pipeline::FrameResult& result) override {
    if (!makes_labels()) return;
    progress->make_way_for_results();
    const bool chose_threshold = pipeline::label_params(plan.settings).otsu;
    print_result(fmt::format(
        "{}: {}{}\n", files_.path_of(result.frame), counted(result.labels.count, "component"),
        chose_threshold ? fmt::format(" at threshold {}", result.labels.threshold) : ""));
  }

  FrameFiles files_;
};

}  // namespace

void add_image_command(Program& program, Operation operation, const Description& description) {
  const auto options = std::make_shared<ImageOptions>(ImageOptions{{.operation = operation}});
  Command command = program.add(description, [options] {
    if (options->output.empty()) throw ArgumentError("there is nowhere to write; add -o OUT");
    return ImageJob(*options).run();
  });
  command.option("-o,--output", "OUT",
                 "A .png, .pgm, .ppm, .tif or .npy file; for several frames, a folder",
                 options->output);
  command.option("--format", "png|pgm|ppm|tif|npy", "The format of the files in a folder [png]",
                 [&format = options->format](const auto& text) {
                   if (!io::is_image_output("a." + text)) {
                     refuse_value(text, "one of png, pgm, ppm, tif, npy");
                   }
                   format = text;
                 });
  options->job.add_to(command);
}

}  // namespace kernelscope::cli
