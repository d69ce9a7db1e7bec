#include "app/serve/messages.hpp"

#include <fmt/core.h>

#include "app/base/json.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::serve {
namespace {

using Json = nlohmann::json;

template <class Number>
Number number_in(const Json& value, double least, double most) {
  const auto number = value.get<double>();
  if (number < least || number > most)
    throw Error(fmt::format("{} is not from {} to {}", number, least, most));
  return static_cast<Number>(number);
}

// A drag goes on outside the page.
float position_in(const Json& value) { return number_in<float>(value, -65536, 65536); }
float notches_in(const Json& value) { return number_in<float>(value, -1000, 1000); }
int side_in(const Json& value) { return number_in<int>(value, 1, longest_page_side); }

Message message_in(const Json& parts) {
  const auto name = parts.at(0).get<std::string>();
  if (name == "pointer") return Pointer{position_in(parts.at(1)), position_in(parts.at(2))};
  if (name == "button") return Button{number_in<int>(parts.at(1), 0, 2), parts.at(2).get<bool>()};
  if (name == "wheel") return Wheel{notches_in(parts.at(1)), notches_in(parts.at(2))};
  if (name == "key") return Key{parts.at(1).get<std::string>(), parts.at(2).get<bool>()};
  if (name == "text") return Text{parts.at(1).get<std::string>()};
  if (name == "resize") {
    return Resize{{side_in(parts.at(1)), side_in(parts.at(2))},
                  number_in<float>(parts.at(3), 0.25, 8)};
  }
  if (name == "leave") return Leave{};
  if (name == "release") return Release{};
  if (name == "drawn") return Drawn{};
  if (name != "open") throw Error("it has an unknown name");
  Open open;
  for (std::size_t place = 1; place < parts.size(); ++place)
    open.uploads.push_back(number_in<std::size_t>(parts[place], 0, 1e9));
  return open;
}

}  // namespace

Message parse_message(std::string_view text) try {
  if (text.size() > longest_message)
    throw Error(fmt::format("it has more than {} bytes", longest_message));
  return message_in(parse_json(text));
} catch (const std::exception& error) {
  throw Error(fmt::format("the page sent a bad message: {}", error.what()));
}

}  // namespace kernelscope::serve
