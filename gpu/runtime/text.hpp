// Building error messages.
#pragma once

#include <sstream>
#include <string>

#include "kernelscope/versions.hpp"

namespace kernelscope {

inline std::ostream& operator<<(std::ostream& out, Size size) {
  return out << size.width << 'x' << size.height;
}

inline std::ostream& operator<<(std::ostream& out, BlockShape block) {
  return out << block.width << 'x' << block.height;
}

namespace detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

}  // namespace detail
}  // namespace kernelscope
