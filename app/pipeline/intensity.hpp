// What measure takes for a photo's intensity.
#pragma once

#include "app/io/image.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::pipeline {

// Its stored 16-bit values if it kept them, and otherwise its gray. On the host.
AnyImage intensity_of(const io::Picture& photo);

}  // namespace kernelscope::pipeline
