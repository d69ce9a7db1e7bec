#include "app/viewer/state/old_preferences.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string>

namespace kernelscope::viewer {
namespace {

using nlohmann::json;

constexpr std::array old_operations{"boxes", "label", "canny", "sobel", "blur", "gray"};

// One operation's entry, with format 1's defaults.
struct OldEntry {
  OldEntry(const json& old, const std::string& operation)
      : operation(operation),
        fields(old.value(operation, json::object())),
        finds_objects(operation == "label" || operation == "boxes"),
        from(finds_objects ? fields.value("from", operation == "boxes" ? "ids" : "threshold") : ""),
        finds_edges(operation == "canny" || from == "edges"),
        blur(operation == "gray"
                 ? 0
                 : fields.value("blur", operation == "blur" || finds_edges ? 5 : 0)) {}

  [[nodiscard]] json chain() const {
    json steps{"gray"};
    if (blur != 0 || operation == "blur") steps.push_back("blur");
    if (finds_objects) steps.push_back(finds_edges ? "canny" : "threshold");
    if (operation == "boxes") steps.push_back("label");
    if (steps.back() != operation) steps.push_back(operation);
    return steps;
  }

  void add_changed_values(json& steps) const {
    const auto add = [&](const char* step, const char* name, const json& value, const json& usual) {
      if (value != usual) steps[step]["values"][name] = value;
    };
    const auto keep = [&](const char* step, const char* name, const json& usual) {
      add(step, name, fields.value(name, usual), usual);
    };
    keep("gray", "weights", "opencv");
    if (blur != 0) add("blur", "size", blur, 5);
    keep("blur", "sigma", 0);
    keep("canny", "low", 50);
    keep("canny", "high", 150);
    keep("canny", "l2", false);
    if (!fields.value("otsu", true))
      add("threshold", "level", fields.value("threshold", 0), "otsu");
    keep(finds_edges ? "label" : "threshold", "invert", false);
    add("label", "connectivity", std::to_string(fields.value("connectivity", 8)), "8");
    const json background = fields.value("background", json(0));
    add("boxes", "background", background.is_null() ? json("none") : background, 0);
    for (const char* name : {"version", "block"}) {
      if (fields.contains(name)) steps[operation][name] = fields[name];
    }
  }

  std::string operation;
  json fields;
  bool finds_objects;
  std::string from;
  bool finds_edges;
  int blur;
};

}  // namespace

json migrate_from_format_1(const json& old) {
  json root = old;
  root.erase("operation");
  json steps = json::object();
  for (const char* operation : old_operations) {
    OldEntry(old, operation).add_changed_values(steps);
    if (old.contains(operation)) root["format_1"][operation] = old[operation];
    root.erase(operation);
  }
  const OldEntry open(old, old.value("operation", "canny"));
  open.add_changed_values(steps);
  root["steps"] = steps;
  root["mask"] = open.from == "ids";
  if (open.from != "ids") {
    root["chain"] = open.chain();
    root["chosen"] = open.operation;
  }
  return root;
}

json migrate_from_format_2(json root) {
  const auto place_of = [](const std::string& step, const std::string& name) {
    return json::json_pointer("/steps/" + step + "/values/" + name);
  };
  const auto share = [&](const char* name, std::initializer_list<const char*> steps) {
    json value;
    for (const char* step : steps) value = root.value(place_of(step, name), value);
    for (const char* step : steps) {
      if (!value.is_null()) root[place_of(step, name)] = value;
    }
  };
  share("connectivity", {"clean", "label"});
  share("background", {"label", "boxes", "measure"});
  // After a threshold, which has its own, label's was not read.
  const json chain = root.value("chain", json::array());
  if (std::find(chain.begin(), chain.end(), "threshold") != chain.end() &&
      root.contains(place_of("label", "invert")))
    root[place_of("label", "invert")] = false;
  // One choice served Label, Boxes and Measure.
  if (root.contains("outline")) root["measured_outline"] = root["outline"];
  return root;
}

}  // namespace kernelscope::viewer
