#include "app/pipeline/live/saving.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/write.hpp"

namespace kernelscope::live {
namespace {

// photo-canny.png, or clip-12-canny.png for a frame of many.
std::string path_for(const Frame& frame, const std::string& folder, std::string_view ending) {
  const Image& image = *frame.request.image;
  std::string stem = image.name.substr(0, image.name.rfind('.'));
  if (image.frames > 1) stem += fmt::format("-{}", image.wanted.frame);
  return fmt::format("{}/{}-{}{}", folder, stem, name_of(frame.request.settings.operation), ending);
}

}  // namespace

std::string save_plain(const Frame& frame, const std::string& folder) {
  const Plane plane = plane_of(frame.request.settings.operation);
  RasterStore room;
  const Raster output = on_host(*frame.plane(plane), room, nullptr);
  if (plane != Plane::ids) {
    return io::write_picture(path_for(frame, folder, ".png"), output.picture<Memory::host>(),
                             io::Existing::keep);
  }
  const bool fits_png = frame.request.image->is_mask()
                            ? output.sample_bytes <= 2 && !output.is_signed
                            : frame.labels.count <= 65535;
  return io::write_ids(path_for(frame, folder, fits_png ? ".png" : ".tif"),
                       output.ids<Memory::host>(), io::Existing::keep);
}

std::string save_with_overlays(const Frame& frame, const Overlays& overlays,
                               const std::string& folder) {
  const Operation operation = frame.request.settings.operation;
  if (operation < Operation::canny) return save_plain(frame, folder);
  RasterStore room;
  const auto fetch = [&](const Layer& layer) { return on_host(*layer, room, nullptr); };
  io::Picture canvas = overlays.picture
                           ? io::make_canvas(fetch(overlays.picture).picture<Memory::host>())
                           : io::make_canvas(frame.request.image->size());
  const Layer& edges = frame.plane(Plane::edges);
  if (edges && operation != Operation::label) {
    io::draw_edges(canvas, fetch(edges).view<std::uint8_t, Memory::host>(), overlays.edge_opacity);
  } else {
    io::draw_mask(canvas, fetch(frame.plane(Plane::ids)).ids<Memory::host>(), overlays.mask);
  }
  std::vector<Box> boxes = frame.boxes;
  if (const auto only = overlays.mask.only) {
    std::erase_if(boxes, [&](const Box& box) { return box.id != *only; });
  }
  io::draw_boxes(canvas, boxes);
  return io::write_picture(path_for(frame, folder, "-overlay.png"), canvas.view(),
                           io::Existing::keep);
}

std::string save_boxes(const Frame& frame, io::BoxFormat format, const std::string& folder) {
  constexpr std::array endings{".txt", ".csv", ".json", "-coco.json", "-yolo.txt"};
  const Image& image = *frame.request.image;
  return io::write_boxes(
      path_for(frame, folder, endings.at(static_cast<std::size_t>(format))), format,
      {image.path.empty() ? image.name : image.path, image.index_in_file, image.size(),
       frame.boxes},
      image.is_mask() ? io::ClassMap{} : io::ClassMap::single(), io::Existing::keep);
}

}  // namespace kernelscope::live
