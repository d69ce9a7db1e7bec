// From the caller's own device buffer to edges and boxes on the caller's own stream: first by plain
// calls, then captured in a CUDA graph and replayed on other pictures.
#include <cuda_runtime_api.h>

#include <cstdint>
#include <iostream>
#include <kernelscope/kernelscope.hpp>
#include <stdexcept>
#include <vector>

namespace {

using kernelscope::DeviceView;

constexpr kernelscope::Size size{641, 480};
constexpr int side = 50;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class Pixel>
DeviceView<Pixel> allocate() {
  void* data = nullptr;
  std::size_t pitch = 0;
  check(cudaMallocPitch(&data, &pitch, size.width * sizeof(Pixel), size.height));
  return {static_cast<Pixel*>(data), size.width, size.height, pitch};
}

// White squares on black, along a diagonal. Returns the boxes of their outlines: on a sharp step,
// Canny marks the pixel to the left or above.
std::vector<kernelscope::Box> draw_squares(DeviceView<std::uint8_t> gray, int count,
                                           cudaStream_t stream) {
  check(cudaMemset2DAsync(gray.data, gray.pitch, 0, size.width, size.height, stream));
  std::vector<kernelscope::Box> outlines;
  for (int i = 1; i <= count; ++i) {
    const int x = 100 * i;
    const int y = 70 * i;
    check(cudaMemset2DAsync(gray.row(y) + x, gray.pitch, 255, side, side, stream));
    outlines.push_back(
        {static_cast<std::uint32_t>(i), x - 1, y - 1, x + side - 1, y + side - 1, 4 * (side - 1)});
  }
  return outlines;
}

void report(const char* how, const std::vector<kernelscope::Box>& found,
            const std::vector<kernelscope::Box>& expected) {
  for (const kernelscope::Box& box : found) {
    std::cout << how << ": outline " << box.id << " at (" << box.x0 << ", " << box.y0 << "), "
              << box.width() << 'x' << box.height() << ", " << box.area << " edge pixels\n";
  }
  if (found != expected) throw std::runtime_error("these are not the squares that were drawn");
}

void run() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto gray = allocate<std::uint8_t>();
  const auto edges = allocate<std::uint8_t>();
  const auto labels = allocate<std::uint32_t>();

  // Each object allocates its workspace here, so the calls only queue kernels.
  kernelscope::Canny canny(size);
  kernelscope::Label label(size);
  kernelscope::Boxes boxes(size, /*capacity=*/1000);
  const auto enqueue = [&] {
    canny(gray, edges, {.low = 50, .high = 150}, stream);
    label(edges, labels, {}, stream);
    boxes(labels, {}, stream);
  };

  auto expected = draw_squares(gray, 2, stream);
  enqueue();
  report("calls", boxes.download(stream), expected);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  for (const int count : {3, 1}) {
    expected = draw_squares(gray, count, stream);
    check(cudaGraphLaunch(replay, stream));
    report("graph", boxes.download(stream), expected);
  }

  check(cudaGraphExecDestroy(replay));
  check(cudaGraphDestroy(graph));
  check(cudaFree(labels.data));
  check(cudaFree(edges.data));
  check(cudaFree(gray.data));
  check(cudaStreamDestroy(stream));
}

}  // namespace

int main() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::cerr << "skipped: this example needs a GPU\n";
    return 77;
  }
  try {
    run();
  } catch (const std::exception& error) {
    std::cerr << "edges_and_boxes: " << error.what() << '\n';
    return 1;
  }
}
