// All the choices that decide a result, as a file that the window saves and commands read.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "app/chain/objects.hpp"
#include "app/chain/settings.hpp"
#include "app/io/read.hpp"

namespace kernelscope {

struct Preset {
  // Its versions and block shapes change no result, and are not stored. The rung of a user's
  // operation may, within its tolerance, and is.
  Settings chain = {};
  std::optional<Area> crop = {};
  io::ReadOptions reading = {};  // only what stored_part() keeps
  TableOptions table = {};

  friend bool operator==(const Preset&, const Preset&) = default;
};

// The choices about reading that a preset holds: the range, the channel, the planes and the ids.
// `over` keeps those that it has made itself, and all its other members.
io::ReadOptions stored_part(const io::ReadOptions& reading, io::ReadOptions over = {});

// Whether a number of the chain's is in a picture's values or its gradients', and so meant another
// thing while every deep picture was mapped to 8 bits.
bool has_levels(const Settings& chain);

// Those that have a word and are not the default, as the name and the word: "channel", "blue".
std::vector<std::pair<std::string_view, std::string>> reading_choices(const Preset& preset);

// In format 2, with only the values that the steps read. A user's files are named from the folder,
// or without one in full.
nlohmann::ordered_json stored_preset(const Preset& preset, const std::string& folder = "");

// Where a preset's own files are found, and the GPU that they are compiled for.
struct PresetPlace {
  std::string folder;
  int device = 0;
};

// Throws an Error that names whatever it does not know or allow. A user's step needs a place.
Preset preset_from(const nlohmann::json& stored, const std::optional<PresetPlace>& place = {});

// These throw a FileError.
Preset read_preset(const std::string& path, int device = 0);
std::string write_preset(const std::string& path, const Preset& preset, io::Existing existing);

// A value as the settings and the presets store it. Reading throws for one that is not allowed.
nlohmann::json stored_value(const Parameter& parameter, double value);
double read_value(const nlohmann::json& stored, Operation operation, const Parameter& parameter);

}  // namespace kernelscope
