// From what a run found to the table that the request wants of it.
#pragma once

#include "app/live/results.hpp"

namespace kernelscope::live {

// Fills in the table of a snapshot whose steps are done. Where it drops rows, the chosen step's
// output becomes its ids without theirs.
void keep_table(Snapshot& snapshot, bool has_intensity, Stream stream);

}  // namespace kernelscope::live
