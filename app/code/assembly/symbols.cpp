#include "app/code/assembly/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <vector>

#include "app/base/text.hpp"

namespace kernelscope::assembly {
namespace {

std::string demangled(std::string_view symbol) {
  std::string name(symbol);
  // A plain name such as "f" would be read as a type.
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

bool is_in_symbol(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

}  // namespace

std::string short_name(std::string_view symbol) {
  const std::string whole = demangled(symbol);
  std::string name;
  std::vector<std::size_t> starts{0};  // of the name being read, within each open bracket
  std::size_t outer_bracket = 0;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const char letter = whole[i];
    if (letter == ':' || (letter == ' ' && starts.size() == 1)) {
      name.resize(starts.back());
      continue;
    }
    if (letter == '>' && name.ends_with(' ')) name.pop_back();
    name += letter;
    if (letter == ' ') starts.back() = name.size();
    if (letter == '(' && starts.size() == 1) outer_bracket = name.size() - 1;
    if (letter == '(' || letter == '<') starts.push_back(name.size());
    if ((letter == ')' || letter == '>') && starts.size() > 1) starts.pop_back();
    if (letter == ')' && starts.size() == 1) name.resize(outer_bracket);
  }
  return name;
}

std::string readable(std::string_view instruction) {
  std::string text;
  for (std::string_view rest = trim(instruction); !rest.empty();) {
    const auto length = std::ranges::find_if_not(rest, is_in_symbol) - rest.begin();
    const std::string_view token = rest.substr(0, std::max<std::size_t>(length, 1));
    rest.remove_prefix(token.size());
    if (trim(token).empty()) {
      if (!text.ends_with(' ')) text += ' ';
    } else if (const std::size_t parameter = token.rfind("_param_"); parameter != token.npos) {
      text += token.substr(parameter + 1);
    } else {
      text += token.starts_with("_Z") ? short_name(token) : token;
    }
  }
  return text;
}

}  // namespace kernelscope::assembly
