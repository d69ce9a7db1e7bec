// Takes the manual's screenshots, on a display of at least 1920x1080. It moves the pointer.
//
//   window_screenshots FOLDER DATA
#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "app/io/output/write.hpp"
#include "app/user_kernel/serve.hpp"
#include "tests/app/viewer/driver.hpp"

namespace {

using namespace kernelscope;
using test::Driver;

void take(Driver& window, const std::string& path) {
  window.until_rest();
  for (const Trial& rung : window.results().survey->ladder) {
    if (!rung.failure.empty() && window.state().machine.gpu) {
      throw Error(fmt::format("{}: {}", rung.version().name, rung.failure));
    }
  }
  fmt::print("{}\n", io::write_picture(path, window.viewer().screenshot().view()));
}

void sweep(Driver& window) {
  window.press("h");
  window.move({2, 2});
}

// Blocks that are too narrow, against the same version at its own shape.
void show_trace(Driver& window, const std::string& folder) {
  window.use_chain(Operation::sobel, {.given = {{"--blur", 5}}});
  window.click("naive");
  window.click("View Picture");
  window.until_rest();
  window.press("b");
  window.press("x");
  window.press("c");
  window.state().display.source_share = 0.3F;
  window.state().step().block = BlockShape{2, 128};
  window.state().trace.pixel = {1708, 1503};
  window.move({2, 2});
  take(window, folder + "/window.png");
  window.state().step().forget_choice();
  window.state().baseline.reset();
  window.state().display = {};
  window.state().trace = {.is_open = true, .heat = trace::Metric::time};
  window.state().camera = {};
  window.state().tab = viewer::Tab::kernels;
  window.use_chain(Operation::canny);
  window.click("tiled");
  window.state().trace.stage = find_version(Operation::canny, "tiled").stages.at(2);
  window.move({2, 2});
  take(window, folder + "/heat.png");
  window.press("x");
  window.click("tuned");
  window.press("w");
}

void show_views(Driver& window, const std::string& folder, const std::string& data) {
  window.open(data + "/photos/chelsea.png");
  window.until_shown();
  window.click("View Candidates");
  window.state().display.wipe_view = {viewer::CanvasView::Part::own, Operation::canny};
  window.drag(window.point_in("Wipe handle", 0.5, 0.8), window.point_in("Canvas panel", 0.5, 0.8));
  sweep(window);
  window.move(window.point_of_pixel(300, 120));
  take(window, folder + "/views.png");
  window.press("w");
}

// From a photo to its objects.
void show_chain(Driver& window, const std::string& folder, const std::string& data) {
  window.open(data + "/photos/coins.png");
  window.until_shown();
  window.click("The chain for counting");
  window.state().tab = viewer::Tab::kernels;
  viewer::Chains& chain = window.state().chains;
  chain[Operation::threshold].values.set("adaptive", 101).set("offset", -15);
  chain[Operation::clean].values.set("specks", 200);
  window.until_shown();
  window.move({2, 2});
  take(window, folder + "/chain.png");
}

void show_boxes(Driver& window, const std::string& folder, const std::string& data) {
  window.open(data + "/masks/stardist_nuclei_u16.tif");
  window.until_shown();
  window.state().wanted.origin.photo = data + "/masks/stardist_nuclei_u16.photo.tif";
  window.state().display.opacity = 60;
  window.move(window.point_in("Row 19"));
  take(window, folder + "/boxes.png");
}

// The corner of a scene that no block shape divides, against the same version at its own shape.
void show_blocks(Driver& window, const std::string& folder) {
  constexpr Size size{3790, 2134};
  window.use_chain(Operation::sobel);
  window.state().wanted = {.origin = {.size = size}, .content = io::Content::picture};
  window.click("naive");
  window.click("View Picture");
  window.until_rest();
  window.press("b");
  sweep(window);
  if (window.state().machine.gpu) window.click("Shape 64x16");
  window.press("g");
  window.state().camera = {false, size.width - 300.0, size.height - 330.0, 1.3};
  sweep(window);
  take(window, folder + "/blocks.png");
  window.state().display = {};
  window.state().baseline.reset();
}

// With a classic mistake: the sum is not clamped to a byte.
void show_kernel(Driver& window, const std::string& folder) {
  window.state().tab = viewer::Tab::kernels;
  window.press("ctrl+n");
  window.until_rest();
  std::ostringstream file;
  file << std::ifstream(window.state().kernel_path).rdbuf();
  std::string source = file.str();
  const std::string clamp = "min(255, ";
  io::write_file(window.state().kernel_path, source.replace(source.find(clamp), clamp.size(), "("));
  window.until("the second build", [&] { return window.state().kernel.revision > 1; });
  window.state().camera = {false, 1900, 1000, 0.5};
  take(window, folder + "/your-kernel.png");
}

}  // namespace

int main(int argc, char** argv) try {
  user_kernel::serve_if_child(argc, argv);
  if (argc != 3) throw Error("usage: window_screenshots FOLDER DATA");
  const test::Scratch scratch;
  Driver window({.pattern = scenes::Pattern::pebbles,
                 .size = Size{3840, 2160},
                 .window_size = Size{1920, 1080}},
                scratch);
  show_trace(window, argv[1]);
  show_views(window, argv[1], argv[2]);
  show_chain(window, argv[1], argv[2]);
  show_boxes(window, argv[1], argv[2]);
  show_blocks(window, argv[1]);
  show_kernel(window, argv[1]);
} catch (const std::exception& error) {
  fmt::print(stderr, "window_screenshots: {}\n", error.what());
  return 1;
}
