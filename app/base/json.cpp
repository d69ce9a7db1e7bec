// Reads JSON that may come from anywhere.
#include "app/base/json.hpp"

#include <set>
#include <string>
#include <vector>

#include "app/base/fail.hpp"
#include "app/base/text.hpp"

namespace kernelscope {

// With a callback, the parser searches an array each time that an object in it ends. So the pass
// that checks keeps no value, and a second one builds them.
nlohmann::json parse_json(std::string_view text, RepeatedMembers repeated) {
  using Event = nlohmann::json::parse_event_t;
  constexpr int deepest = 200;
  std::vector<std::set<std::string>> names_by_depth(deepest + 2);
  const auto check = [&](int depth, Event event, const nlohmann::json& value) {
    if (depth > deepest) fail("the JSON is nested too deeply");
    if (event == Event::object_start) names_by_depth[depth + 1].clear();
    if (event == Event::key && repeated == RepeatedMembers::refuse &&
        !names_by_depth[depth].insert(value).second) {
      fail("'{}' is given twice", value.get<std::string>());
    }
    return event == Event::object_start || event == Event::array_start;
  };
  [[maybe_unused]] const auto nothing = nlohmann::json::parse(text, check);
  return nlohmann::json::parse(text);
}

std::string json_string(std::string_view text) {
  return nlohmann::json(as_utf8(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace kernelscope
