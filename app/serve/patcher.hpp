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
};

// A PNG of that area, or a JPEG that is to be stretched over it.
struct Patch {
  Area area;
  std::string file;
  bool is_rough = false;
};

class Patcher {
 public:
  // From the frame before, or from nothing if that had another size.
  std::vector<Patch> advance(const Frame& frame);

  // Whether some of what the page shows is lossy.
  [[nodiscard]] bool is_rough() const { return rough_.size.pixels() > 0; }
  // Exact patches for the next part of that, few enough that motion need not wait long behind them.
  std::vector<Patch> refine();

  [[nodiscard]] Size size() const { return sent_->size; }

 private:
  Patch rough_patch(const Area& area);

  std::shared_ptr<const io::Picture> sent_;
  Area rough_;
  int quality_ = 70;
};

// The frame's width and height, then each patch's x, y, width, height, length and file. Every
// number has four bytes, the lowest first.
std::string packed(Size frame, const std::vector<Patch>& patches);

}  // namespace kernelscope::serve
