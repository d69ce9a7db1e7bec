// The parameter that the operations on connected components share.
#pragma once

#include "kernelscope/description.hpp"

namespace kernelscope::detail::label {

inline Parameter connectivity_parameter() {
  return {.name = "connectivity",
          .option = "--connectivity",
          .label = "Connect",
          .help = "Whether pixels that touch at a corner join",
          .type = Parameter::Type::choice,
          .initial = LabelParams{}.connectivity,
          .words = {{"8", 8, "8 ways"}, {"4", 4, "4 ways"}},
          .role = Parameter::Role::shared};
}

}  // namespace kernelscope::detail::label
