// The source line that a trace's figures count for.
#pragma once

#include <string>
#include <string_view>

#include "app/trace/probes/instrument.hpp"

namespace kernelscope::trace {

struct Line {
  std::string file = {};
  int number = 0;  // 0 for code of the compiler's own making

  friend auto operator<=>(const Line&, const Line&) = default;
};

// Out of inlined helpers, to the line of the version's own that called them.
Line own_line(const SharedPlace& place);

// As in "line 20", with its file unless that is `own_file`.
std::string name_of(const Line& line, std::string_view own_file);

}  // namespace kernelscope::trace
