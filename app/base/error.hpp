// What goes wrong with a file.
#pragma once

#include <string>
#include <string_view>

#include "kernelscope/error.hpp"

namespace kernelscope {

// One line: "NAME: cause; cure".
class FileError : public Error {
 public:
  FileError(const std::string& name, const std::string& cause);
  explicit FileError(const std::string& line) : Error(line) {}
};

// The text with `?` for each control character, so that it cannot break a line or a terminal.
std::string printable(std::string_view text);

}  // namespace kernelscope
