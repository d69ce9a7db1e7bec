// With no GPU: what the record says of the chosen rung's kernels, and where it was made.
#include <fmt/core.h>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {

void draw_record_mark(const Ui& ui) {
  const live::RecordedLadder* record = ui.record();
  if (record == nullptr) return;
  const Row row = next_row(px(16));
  draw_text(row.from_left(), fmt::format("Violet: recorded elsewhere, on an {}", record->gpu),
            {color::violet, type::tiny, Align::left, row.width()});
  tooltip(
      "These times are from `kernelscope bench` on the same pixels, at the opening values and "
      "each version's own block shape. They are dim while the values are other ones.");
}

void draw_recorded_kernels(const Ui& ui, const live::RecordedRung& rung) {
  const bool is_fresh = ui.is_as_recorded();
  for (const live::RecordedKernel& kernel : rung.kernels) {
    const Row row = next_row(px(20));
    const float used =
        draw_text(row.from_right(), time_text(kernel.time_us) + ", recorded",
                  {is_fresh ? color::violet : color::faint, type::small, Align::right});
    draw_text(row.from_left(), kernel.stage,
              {color::text, type::strong, Align::left, row.width() - used - px(8)});
    paragraph(kernel.verdict, is_fresh ? color::muted : color::faint);
  }
}

}  // namespace kernelscope::viewer
