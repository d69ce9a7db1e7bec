// A mask of a range of colours, with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: take 4 pixels a thread, or replace the divisions by two tables in shared memory.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// As OpenCV divides: it multiplies by a rounded factor of 12 bits. A division by 0 gives 0.
__device__ int scaled(int value, int scale, int divisor) {
  return divisor == 0 ? 0 : (value * ((scale * 8192 + divisor) / (2 * divisor)) + 2048) >> 12;
}

__global__ void select_pixels(ks::Image<const uchar3> picture, ks::Image<ks::u8> mask, int hue_low,
                              int hue_high, int saturation_low, int saturation_high, int value_low,
                              int value_high) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!mask.contains(x, y)) return;
  const int red = picture(x, y).x;
  const int green = picture(x, y).y;
  const int blue = picture(x, y).z;
  const int value = max(max(red, green), blue);
  const int spread = value - min(min(red, green), blue);
  const int saturation = scaled(spread, 255, value);
  const int turn = value == red     ? green - blue
                   : value == green ? blue - red + 2 * spread
                                    : red - green + 4 * spread;
  const int hue = (scaled(turn, 30, spread) + 180) % 180;
  const bool has_hue =
      hue_low <= hue_high ? hue >= hue_low && hue <= hue_high : hue >= hue_low || hue <= hue_high;
  mask(x, y) = has_hue && saturation >= saturation_low && saturation <= saturation_high &&
                       value >= value_low && value <= value_high
                   ? 255
                   : 0;
}

constexpr void describe(ks::Operation& op) {
  op.redo("color");
  const auto picture = op.rgb_input();
  const auto mask = op.output<ks::u8>(picture.width, picture.height);

  op.rung("mine");
  op.launch<select_pixels>({.over = picture}, picture, mask, op.parameter("hue_low"),
                           op.parameter("hue_high"), op.parameter("saturation_low"),
                           op.parameter("saturation_high"), op.parameter("value_low"),
                           op.parameter("value_high"));
}
