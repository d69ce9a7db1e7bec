#include "app/user_kernel/kernel.hpp"

#include <fmt/format.h>

#include "app/user_kernel/core/schedule.hpp"
#include "app/user_kernel/operation.hpp"

namespace kernelscope::user_kernel {
namespace {

BlockRule block_rule(const Plan& plan, int rung) {
  const BlockShape block{plan.rungs[rung].block.width, plan.rungs[rung].block.height};
  const ks::Blocks blocks = plan.rungs[rung].blocks;
  if (blocks == ks::Blocks::only_this) {
    return {block, block.width, block.width, block.threads(), block.threads()};
  }
  return {.preferred = block, .width_step = blocks == ks::Blocks::whole_warps ? 32 : 1};
}

std::string name_of_rung(const File& file, Operation operation, int rung) {
  const std::string_view own = text_of(file.plan, file.plan.rungs[rung].name);
  if (is_users(operation)) return std::string(own);
  if (file.plan.rungs.count == 1) return std::string(file.name());
  return fmt::format("{}:{}", file.name(), own);
}

}  // namespace

std::string usage_text(const Entry& entry) {
  if (entry.registers == 0) return "left to the driver to compile";
  std::string text = fmt::format("{} registers", entry.registers);
  if (entry.shared_bytes > 0)
    text += fmt::format(", {} bytes of shared memory", entry.shared_bytes);
  if (entry.local_bytes > 0) text += fmt::format(", {} bytes of local memory", entry.local_bytes);
  return text;
}

SharedKernel with_rungs(CompiledFile compiled) {
  auto file = std::make_shared<File>(std::move(compiled));
  const Plan& plan = file->plan;
  const Operation operation = operation_of(plan, std::string(file->name()));
  for (int rung = 0; rung < plan.rungs.count; ++rung) {
    const std::string_view summary = text_of(plan, plan.rungs[rung].summary);
    Version version{.operation = operation,
                    .name = file->rung_names.emplace_back(name_of_rung(*file, operation, rung)),
                    .summary = summary.empty() ? "Your own kernel, compiled with NVRTC." : summary,
                    .blocks = block_rule(plan, rung),
                    .synchronises = waits_for_flag(plan, rung)};
    if (takes_depth({file.get()})) version.depth = Depth::any;
    for (const int kernel : kernels_of(plan, rung)) {
      version.stages.emplace_back(file->entries.at(kernel).name);
    }
    file->rungs.push_back({file.get(), rung, std::move(version)});
  }
  const Kernel* last = &file->rungs.back();
  return {std::move(file), last};
}

std::vector<SharedKernel> rungs_of(const SharedKernel& kernel) {
  std::vector<SharedKernel> all;
  if (!kernel) return all;
  for (const Kernel& rung : kernel->file->rungs) all.emplace_back(kernel, &rung);
  return all;
}

SharedKernel find_rung(const SharedKernel& kernel, const Version& version) {
  const SharedKernel named = find_rung(kernel, version.name);
  return named && &named->version == &version ? named : nullptr;
}

SharedKernel find_rung(const SharedKernel& kernel, std::string_view name) {
  for (SharedKernel& rung : rungs_of(kernel)) {
    if (rung->version.name == name) return std::move(rung);
  }
  return nullptr;
}

SharedKernel named_rung(const SharedKernel& kernel, std::string_view name) {
  return rungs_of(kernel).at(kernel->file->place_of_rung(name));
}

AnyView input_shape(const Kernel& kernel, const AnyView& given) {
  AnyView shape(given.size, given.sample);
  shape.channels = given.channels;
  if (kernel.file->format > 1) shape = shape_of(buffer_for(kernel.file->plan, Use::input)->type);
  shape.size = given.size;
  return shape;
}

bool takes_depth(const Kernel& kernel) {
  const Sample sample = input_shape(kernel, {}).sample;
  return sample == Sample::u16 || sample == Sample::f32;
}

RunInputs inputs_for(const Kernel& kernel, const AnyView& given, const Values& values,
                     const FurtherInputs& further) {
  const Plan& plan = kernel.file->plan;
  RunInputs inputs{.rung = kernel.rung,
                   .input = input_shape(kernel, given),
                   .parameters = parameters_of(plan, values)};
  for (const int place : further_inputs(plan)) {
    const auto input = further.find(name_of_buffer(plan, place));
    if (input == further.end()) {
      throw KernelError(fmt::format("{} has no file for its input {}", kernel.file->name(),
                                    name_of_buffer(plan, place)));
    }
    inputs.further.at(place) = input->second->values.view().size;
  }
  return inputs;
}

AnyView output_shape(const Kernel& kernel, const AnyView& given, const Values& values,
                     const FurtherInputs& further) {
  const Plan& plan = kernel.file->plan;
  const auto* output = output_of(plan);
  if (output == nullptr) return {};
  const Schedule schedule(plan, inputs_for(kernel, given, values, further));
  AnyView shape = shape_of(output->type);
  shape.size = schedule.region(*output).size;
  return shape;
}

std::string_view extension_for(const Kernel& kernel) {
  const Plan& plan = kernel.file->plan;
  if (gives_array(plan)) return ".npy";
  const AnyView shape = shape_of(output_of(plan)->type);
  const bool is_deep_gray = shape.sample == Sample::u16 && shape.channels == Channels::gray;
  return shape.sample == Sample::u8 || is_deep_gray ? ".png" : ".tif";
}

bool names_a_file(std::string_view kernel) { return kernel.find_first_of("./") != kernel.npos; }

}  // namespace kernelscope::user_kernel
