#include "app/cli/jobs/overlay_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/io/output/overlay.hpp"
#include "app/io/output/write.hpp"

namespace kernelscope::cli {

OverlayFiles::OverlayFiles(FrameFiles files, io::WriteOptions writing,
                           const std::vector<io::Input>& inputs)
    : files_(std::move(files)), writing_(std::move(writing)) {
  writing_.is_overlay = true;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].error.empty()) static_cast<void>(path_of({.input = i}));
  }
}

std::string OverlayFiles::path_of(const io::Frame& frame) const {
  std::string path = files_.path_of(frame);
  if (!io::holds_picture(path) || io::is_overlay(path)) return path;
  throw ArgumentError(fmt::format(
      "{}: this picture is no earlier overlay, and may be a photo; write the overlay somewhere "
      "else, or delete it",
      path));
}

bool OverlayFiles::is_done(const io::Frame& frame) const {
  return writing_.existing == io::Existing::resume &&
         is_done_already(files_.name_of(frame), writing_);
}

void OverlayFiles::draw(const BatchPlan& plan, const FrameResult& result, const FramePixels& pixels,
                        const AnyView& photo) const {
  const bool measures = describe(plan.settings.last().operation()).has_sums;
  const bool colors_the_mask = result.has_own_ids || !photo.empty();
  io::Picture canvas = !photo.empty()    ? io::make_canvas(photo)
                       : colors_the_mask ? io::make_canvas(pixels.input.size)
                                         : io::make_canvas(pixels.input);
  // An outline leaves a photo's pixels to be seen.
  if (colors_the_mask && (!measures || photo.empty())) {
    io::draw_mask(canvas, pixels.input.ids<Memory::host>(),
                  {.opacity = 0.5F, .background = background_of(plan.settings)});
  }
  if (!pixels.output.empty())
    io::draw_edges(canvas, pixels.output.view<std::uint8_t, Memory::host>());
  std::vector<Box> boxes = result.objects.boxes;
  const auto [left, top, size] = plan.crop.value_or(Area{});
  for (Box& box : boxes) box = moved(box, -left, -top);
  if (measures) {
    std::vector<std::uint32_t> kept = result.objects.pixel_ids;
    std::ranges::sort(kept);
    io::draw_tags(canvas, boxes);
    io::draw_mask(canvas, pixels.ids.ids<Memory::host>(),
                  {.outline = true, .background = std::nullopt, .among = kept});
  } else {
    io::draw_boxes(canvas, boxes);
  }
  io::write_picture(path_of(result.frame), canvas.view(), writing_);
}

}  // namespace kernelscope::cli
