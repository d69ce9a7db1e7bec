// A table as its user reads it: in the whole image's coordinates, under the mask's own ids, and
// with only the objects wanted.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "app/chain/crop.hpp"
#include "app/io/datasets/box_export.hpp"
#include "kernelscope/any_operator.hpp"

namespace kernelscope {

struct TableOptions {
  std::uint32_t min_area = 0;
  std::uint32_t max_area = UINT32_MAX;
  std::optional<io::PixelSize> pixel_size = {};  // in place of the file's

  [[nodiscard]] bool keeps(const Box& box) const {
    return box.area >= min_area && box.area <= max_area;
  }
  friend bool operator==(const TableOptions&, const TableOptions&) = default;
};

inline Box moved(const Box& box, int right, int down) {
  return {box.id, box.x0 + right, box.y0 + down, box.x1 + right, box.y1 + down, box.area};
}

// By id, and the regions of one id in raster order.
struct Objects {
  Objects() = default;
  // Of one image, which is that crop of the whole.
  Objects(const Findings& findings, bool has_intensity, const std::optional<Area>& crop);

  // Measures the objects on one more channel. Both are host images of the crop. It comes before the
  // calls below, while the rows are those that the chain gave.
  void measure_channel(const AnyView& ids, std::optional<std::uint32_t> background,
                       const AnyView& intensity);

  // Gives each the id that its label has in the mask. Both images are the crop, on the host.
  void name_regions(const AnyView& labels, const AnyView& mask, const std::optional<Area>& crop);

  // Undoes that: each has its label as its id.
  void number_regions();

  void keep_if(const std::function<bool(const Box&)>& is_wanted);

  // With no file's name yet.
  [[nodiscard]] io::FrameBoxes rows(Size whole) const;

  std::vector<Box> boxes;
  std::vector<std::uint32_t> pixel_ids;  // that each has in the image that it was found in
  std::vector<Measures> measures;        // of each, or of none
  bool has_intensity = false;
  std::vector<std::vector<Intensity>> channels;  // for each channel, of each
  std::optional<io::Position> position;
  std::optional<io::PixelSize> pixel_size;

 private:
  void reorder(const std::vector<std::uint32_t>& rows);
};

}  // namespace kernelscope
