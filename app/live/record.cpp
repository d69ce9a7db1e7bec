#include "app/live/record.hpp"

#include "app/base/embedded.hpp"
#include "app/base/json.hpp"

namespace kernelscope::live {
namespace {

std::vector<RecordedLadder> read_record() {
  std::vector<RecordedLadder> ladders;
  for (const nlohmann::json& each : parse_json(embedded_file("app/live/record.json"))) {
    RecordedLadder ladder{
        each.at("gpu"),      each.at("op"),     {each.at("width"), each.at("height")},
        each.at("checksum"), each.at("values"), each.at("floor_us")};
    for (const auto& [name, row] : each.at("rungs").items()) {
      RecordedRung& rung = ladder.rungs[name];
      rung.timing = {row.at("median_us"), row.at("spread_us"), row.at("samples")};
      for (const nlohmann::json& kernel : row.at("kernels"))
        rung.kernels.push_back({kernel.at("stage"), kernel.at("time_us"), kernel.at("verdict")});
    }
    ladders.push_back(std::move(ladder));
  }
  return ladders;
}

}  // namespace

std::span<const RecordedLadder> recorded_ladders() {
  static const std::vector<RecordedLadder> ladders = read_record();
  return ladders;
}

}  // namespace kernelscope::live
