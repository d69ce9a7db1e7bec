// Label, by definition: scan in raster order, and flood each new component with the next number.
#include "gpu/components/reference_flood.hpp"
#include "gpu/label/job.hpp"
#include "gpu/levels/rule.hpp"

namespace kernelscope::detail::label {
namespace {

using namespace components;

void run(const Job& job, const Context& /*context*/) {
  const int threshold = job.params.otsu ? levels::Rule{}.level_of(job.gray) : job.params.threshold;
  const u32 count = flood_components(job.labels, job.params.connectivity == 8, [&](int x, int y) {
    return job.from_ids() ? id_if(job.is_object(job.ids(x, y)), job.ids(x, y))
                          : id_if((job.gray(x, y) > threshold) != job.params.invert);
  });
  *job.summary = {count, threshold};
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: flood each component where the raster scan first meets it."},
          run};
}

}  // namespace kernelscope::detail::label
