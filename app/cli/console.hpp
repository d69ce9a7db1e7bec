// Results go to standard output, and everything else to standard error.
#pragma once

#include <string>
#include <string_view>

#include "kernelscope/versions.hpp"

namespace kernelscope::cli {

// Throws a FileError if the write fails.
void print_result(std::string_view text);

// One line that begins with the program's name.
void print_notice(std::string_view message);

// As it is, to standard error.
void print_detail(std::string_view text);

// "640x480"
std::string to_text(Size size);
std::string to_text(BlockShape block);

// Three digits in the unit that suits: "7.81 us", "412 ms".
std::string duration_text(double microseconds);

// "1 frame", "2 frames"
std::string counted(std::size_t count, std::string_view noun);

}  // namespace kernelscope::cli
