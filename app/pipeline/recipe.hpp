// Settings as text that gives the same pixels elsewhere.
#pragma once

#include <string>
#include <string_view>

#include "app/pipeline/settings.hpp"

namespace kernelscope::pipeline {

// The stages' options that differ from the command's defaults, each after a space.
std::string as_options(const Settings& settings);

// A line for a POSIX shell, with only the options that differ from the command's defaults.
// `reading_options`, such as "--ids rgb", is appended as it is.
std::string as_command_line(const Settings& settings, std::string_view input,
                            std::string_view reading_options = {});

// Python that starts from `image`, in OpenCV's BGR order unless it is gray, or from `ids`.
std::string as_opencv_call(const Settings& settings, bool input_is_gray = false);

// The text as one word of a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace kernelscope::pipeline
