#include "app/pipeline/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelscope::pipeline {

std::string_view name_of(Source source) {
  if (source == Source::ids) return "ids";
  return source == Source::threshold ? "threshold" : "edges";
}

Settings default_settings(Operation operation, std::optional<Source> source) {
  Settings settings{
      .operation = operation,
      .source = source.value_or(operation == Operation::boxes ? Source::ids : Source::threshold)};
  if (operation != Operation::blur && !has_stage(settings, Operation::canny)) {
    settings.blur.size = 0;
  }
  return settings;
}

const Version& default_version(Operation operation, Memory memory) {
  const auto ladder = versions(operation);
  const auto top = std::find_if(ladder.rbegin(), ladder.rend(),
                                [&](const Version* version) { return version->memory == memory; });
  if (top == ladder.rend()) throw Error(fmt::format("{} has no GPU version", name_of(operation)));
  return **top;
}

const Version& version_of(const Settings& settings) {
  if (!settings.user_kernel) return find_version(settings.operation, settings.version);
  const Version& version = settings.user_kernel->version;
  if (version.operation != settings.operation) {
    throw ArgumentError(fmt::format("{} is a kernel for {}, not for {}", settings.user_kernel->path,
                                    name_of(version.operation), name_of(settings.operation)));
  }
  return version;
}

void validate(const Settings& settings) {
  if (settings.operation == Operation::label && settings.source == Source::ids) {
    throw ArgumentError("label reads a picture, not ids; use --from threshold or --from edges");
  }
  kernelscope::validate(blur_params(settings));
  kernelscope::validate(settings.canny);
  kernelscope::validate(settings.label);
  const Version& version = version_of(settings);
  if (settings.block) validate(version, *settings.block);
}

void validate(const Version& version, BlockShape block) {
  if (version.blocks.accepts(block)) return;
  throw ArgumentError(fmt::format("{} {}: the block shape {}x{} is not accepted; it takes {}",
                                  name_of(version.operation), version.name, block.width,
                                  block.height, version.blocks.describe()));
}

bool reads_ids(const Settings& settings) {
  return settings.operation == Operation::boxes && settings.source == Source::ids;
}

bool has_stage(const Settings& settings, Operation stage) {
  if (stage == settings.operation) return true;
  if (reads_ids(settings)) return false;
  const bool finds_objects =
      settings.operation == Operation::label || settings.operation == Operation::boxes;
  switch (stage) {
    case Operation::gray:
      return true;
    case Operation::blur:
      return settings.operation != Operation::gray && settings.blur.size != 0;
    case Operation::canny:
      return finds_objects && settings.source == Source::edges;
    case Operation::label:
      return finds_objects;
    default:
      return false;
  }
}

std::vector<Operation> stages_of(const Settings& settings) {
  std::vector<Operation> stages;
  for (const Operation stage : operations()) {
    if (has_stage(settings, stage)) stages.push_back(stage);
  }
  return stages;
}

BlurParams blur_params(const Settings& settings) {
  return {.size = settings.blur.size == 0 ? 1 : settings.blur.size, .sigma = settings.blur.sigma};
}

LabelParams label_params(const Settings& settings) {
  if (settings.source != Source::edges) return settings.label;
  return {.invert = settings.label.invert, .connectivity = settings.label.connectivity};
}

BoxesParams boxes_params(const Settings& settings) {
  return reads_ids(settings) ? settings.boxes : BoxesParams{};
}

}  // namespace kernelscope::pipeline
