// Reading a kernel's text as editors really save it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kernelscope::user_kernel {

// The file's bytes. Throws a KernelError that gives the cause, without the path.
std::string read_source(const std::string& path);

// With no byte order mark, UTF-16 turned into UTF-8, and every line ended by \n.
std::string normalise_source(std::string_view bytes);

// Ends in a slash.
std::string folder_of(const std::string& path);

// The files that a source names in `#include "..."`, and those that they name, normalised and by
// name. Any that cannot be read are left for the compiler to report.
using Includes = std::map<std::string, std::string>;
Includes read_includes(std::string_view source, const std::string& folder);

}  // namespace kernelscope::user_kernel
