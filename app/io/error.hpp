// What goes wrong with a file.
#pragma once

#include <string>

#include "kernelscope/error.hpp"

namespace kernelscope::io {

// One line: "NAME: cause; cure".
class FileError : public Error {
 public:
  FileError(const std::string& name, const std::string& cause) : Error(name + ": " + cause) {}
};

}  // namespace kernelscope::io
