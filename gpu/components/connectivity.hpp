// The parameter that the operations on connected components share.
#pragma once

#include "kernelscope/description.hpp"

namespace kernelscope::detail::components {

inline Parameter connectivity_parameter() {
  return {.name = "connectivity",
          .help = "Whether pixels that touch at a corner join",
          .type = Parameter::Type::choice,
          .initial = LabelParams{}.connectivity,
          .words = {{"8", 8}, {"4", 4}}};
}

}  // namespace kernelscope::detail::components
