// The working, commented files that users start from.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "kernelscope/versions.hpp"

namespace kernelscope::user_kernel {

// Every built-in operation has one, unless its table has sums.
bool has_starter(Operation operation);

// Throws an ArgumentError if there is none.
std::string_view starter_source(Operation operation);

struct Example {
  std::string_view name;
  std::string_view lesson;
};

inline constexpr std::array examples{Example{"transpose", "coalescing, then bank conflicts"},
                                     Example{"histogram", "atomics, then private copies"},
                                     Example{"median", "reusing what was read"},
                                     Example{"bilateral", "following each verdict"}};

// That example, or with no name the plain start of an operation. Throws an ArgumentError that
// lists the names.
std::string_view operation_source(std::string_view example = {});

// Writes NAME.cu, or else NAME_2.cu and so on, and returns its absolute path. Never overwrites a
// file.
std::string write_source(std::string_view source, std::string_view name, const std::string& folder);

// As my_sobel.cu.
std::string write_starter(Operation operation, const std::string& folder);

}  // namespace kernelscope::user_kernel
