#include "app/pipeline/intensity.hpp"

#include "kernelscope/kernelscope.hpp"

namespace kernelscope::pipeline {

AnyImage intensity_of(const io::Picture& photo) {
  AnyImage intensity;
  if (const AnyView stored = photo.stored_view(); !stored.empty()) {
    intensity.copy_from(stored);
  } else {
    Gray(photo.size, {.version = "cpu"})(
        photo.view(), intensity.reshape(AnyView(photo.size)).view<std::uint8_t, Memory::host>());
  }
  return intensity;
}

}  // namespace kernelscope::pipeline
