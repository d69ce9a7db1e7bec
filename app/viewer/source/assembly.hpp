// The right half of the Source panel: one kernel's PTX or SASS, linked to the lines on the left.
#pragma once

#include "app/viewer/state/source_file.hpp"
#include "app/viewer/ui.hpp"
#include "app/viewer/widgets/widgets.hpp"

namespace kernelscope::viewer {

// Null until it has been read.
const assembly::Routine* routine_on_show(const Ui& ui);

// Until a line is chosen, the kernel's first is, if it lies in that file.
void start_at_routine(const Ui& ui, const SourceFile& source);

// Moves to another kernel if only that has instructions from the line.
void choose_source_line(const Ui& ui, const SourceFile& source, int line);

void draw_assembly(const Ui& ui, const SourceFile& source, const Row& area);

}  // namespace kernelscope::viewer
