// All the choices that decide a result, as a file that the window saves and --preset reads.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "app/io/image.hpp"
#include "app/pipeline/objects.hpp"
#include "app/pipeline/settings.hpp"

namespace kernelscope::pipeline {

struct Preset {
  Settings chain = {};  // its versions and block shapes change no result, and are not stored
  std::optional<Area> crop = {};
  std::optional<io::Range> range = {};
  TableOptions table = {};

  friend bool operator==(const Preset&, const Preset&) = default;
};

// Only the steps that run, and the values that they read.
nlohmann::ordered_json stored_preset(const Preset& preset);

// Throws an Error that names whatever it does not know or allow.
Preset preset_from(const nlohmann::json& stored);

// These throw a FileError.
Preset read_preset(const std::string& path);
std::string write_preset(const std::string& path, const Preset& preset, io::Existing existing);

// Takes the preset's steps and their values, and keeps the rest, versions included.
void adopt(Settings& settings, const Settings& preset);

// A value as the settings and the presets store it. Reading throws for one that is not allowed.
nlohmann::json stored_value(const Parameter& parameter, double value);
void read_value(const nlohmann::json& stored, Settings& settings, Operation operation,
                const Parameter& parameter);

}  // namespace kernelscope::pipeline
