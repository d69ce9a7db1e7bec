// An inspection on the CPU's threads.
#include <algorithm>

#include "app/pipeline/live/gradient.hpp"

namespace kernelscope::live {

void inspect_on_host(const Inspection& inspection, u32* counts) {
  std::fill_n(counts, histogram_bins, 0);
#pragma omp parallel for reduction(+ : counts[ : histogram_bins])
  for (int y = 0; y < inspection.gray.height; ++y) {
    for (int x = 0; x < inspection.gray.width; ++x) {
      if (const int bin = inspection.visit(x, y); bin >= 0) ++counts[bin];
    }
  }
}

}  // namespace kernelscope::live
