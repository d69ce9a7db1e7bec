// Turns the window's frames into the patches that bring a page up to date.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/chain/crop.hpp"
#include "app/io/image.hpp"

namespace kernelscope::serve {

struct Frame {
  std::shared_ptr<const io::Picture> picture;  // RGB
  Area canvas;  // only this part may be lossy, so words and numbers stay sharp
  Area pointer = {};
};

// A PNG of that area, which may be clear where nothing changed, or a JPEG that is to be stretched
// over it.
struct Patch {
  Area area;
  std::string file;
  bool is_rough = false;
};

class Patcher {
 public:
  // From what the page has, or from nothing if that had another size. While the canvas moves, the
  // panels that are not under the pointer are left behind unless `with_panels`.
  std::vector<Patch> advance(const Frame& frame, bool with_panels = true);

  // Whether some of what the page shows is lossy, or was left behind.
  [[nodiscard]] bool is_rough() const { return rough_.size.pixels() > 0 || is_behind_; }
  // Exact patches for the next part of that, few enough that motion need not wait long behind them.
  std::vector<Patch> refine();

  [[nodiscard]] Size size() const { return page_.size; }

 private:
  Patch rough_patch(const Area& area);
  Patch changes_patch(const Area& area, bool is_new);
  void mark_sent(const Area& area);

  Frame latest_;
  io::Picture page_;  // what the page shows, but for the loss in rough_
  bool is_behind_ = false;
  Area rough_;
  int quality_ = 70;
};

// The frame's width and height, then each patch's x, y, width, height, length and file. Every
// number has four bytes, the lowest first.
std::string packed(Size frame, const std::vector<Patch>& patches);

}  // namespace kernelscope::serve
