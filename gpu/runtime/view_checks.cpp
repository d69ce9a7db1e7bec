// Refusing a call whose views cannot be right, before it touches a pixel.
#include <cstdint>

#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

std::uintptr_t start(const AnyView& view) { return reinterpret_cast<std::uintptr_t>(view.data); }

std::size_t image_bytes(const AnyView& view) {
  return (view.size.height - 1) * view.pitch + view.row_bytes();
}

std::uintptr_t end(const AnyView& view) {
  return start(view) + (view.count - 1) * view.stride + image_bytes(view);
}

// Side-by-side crops of one image interleave in memory without sharing a byte, so this looks
// at rows. Batches must lie wholly apart.
bool overlap(const AnyView& a, const AnyView& b) {
  if (end(a) <= start(b) || end(b) <= start(a)) return false;
  if (a.count > 1) return true;
  for (int y = 0; y < a.size.height; ++y) {
    const std::uintptr_t first = start(a) + y * a.pitch;
    const std::uintptr_t last = first + a.row_bytes() - 1;
    if (last < start(b) || first >= end(b)) continue;
    const std::uintptr_t nearest_row_of_b = last - (last - start(b)) % b.pitch;
    if (nearest_row_of_b + b.row_bytes() > first) return true;
  }
  return false;
}

void check_layout(const Version& version, const AnyView& view, std::string_view role,
                  Size max_size) {
  if (view.memory != version.memory) {
    refuse(version, version.on_gpu()
                        ? "it runs on the GPU and takes device views; `cpu` takes host views"
                        : "it runs on the CPU and takes host views; `tuned` takes device views");
  }
  if (view.empty() || view.size.width < 1 || view.size.height < 1) {
    refuse(version,
           concat("the ", role, " view is empty; it needs data and a size of at least 1x1"));
  }
  if (view.size.width > max_size.width || view.size.height > max_size.height) {
    refuse(version, concat("the ", role, " is ", view.size,
                           ", and this object was made for at most ", max_size));
  }
  if (view.pitch < view.row_bytes()) {
    refuse(version, concat("the ", role, "'s pitch is ", view.pitch,
                           "; it must be at least a row's ", view.row_bytes(), " bytes"));
  }
  if ((start(view) | view.pitch | view.stride) % bytes_of(view.sample) != 0) {
    refuse(version, concat("the ", role, "'s address, pitch and stride must be multiples of its ",
                           "pixels' ", bytes_of(view.sample), " bytes"));
  }
}

void check_input_type(const Version& version, const AnyView& input, Kind kind) {
  if (kind == Kind::ids ? input.sample == Sample::u64 : input.sample != Sample::u8) {
    refuse(version, kind == Kind::ids ? "the input must have samples of at most 32 bits"
                                      : "the input must have unsigned 8-bit samples");
  }
  if (kind != Kind::picture && input.channels != Channels::gray) {
    refuse(version, "the input must have one channel");
  }
}

void check_same_shape(const Version& version, const AnyView& input, const AnyView& other,
                      std::string_view role) {
  if (input.size == other.size && input.count == other.count) return;
  refuse(version, concat("the input is ", input.count, " of ", input.size, " and the ", role, ' ',
                         other.count, " of ", other.size, "; they must be one size and count"));
}

void check_intensity(const Version& version, const Call& batch, Size max_size) {
  if (describe(version.operation).inputs.size() < 2) refuse(version, "it takes only one input");
  const AnyView& intensity = batch.second;
  check_layout(version, intensity, "intensity", max_size);
  if (intensity.channels != Channels::gray ||
      (intensity.sample != Sample::u8 && intensity.sample != Sample::u16)) {
    refuse(version, "the intensity must have one channel of 8 or 16 unsigned bits");
  }
  check_same_shape(version, batch.input, intensity, "intensity");
}

}  // namespace

void check_views(const Version& version, const Call& batch, Size max_size, int max_batch) {
  const AnyView& input = batch.input;
  const AnyView& output = batch.output;
  const Description& description = describe(version.operation);
  if (input.count < 0 || input.count > max_batch) {
    refuse(version, concat("the batch has ", input.count,
                           " images, and this object was made for 0 to ", max_batch));
  }
  if (input.count == 0) return;
  check_layout(version, input, "input", max_size);
  check_input_type(version, input, batch.values.input());
  if (!batch.second.empty()) check_intensity(version, batch, max_size);
  if (description.output == Kind::table) return;

  check_layout(version, output, "output", max_size);
  const int bytes = description.output_shape({}).pixel_bytes();
  if (output.channels != Channels::gray || output.pixel_bytes() != bytes) {
    refuse(version, concat("the output must have one channel of ", 8 * bytes, " bits"));
  }
  check_same_shape(version, input, output, "output");
  if (output.count > 1 && output.stride < image_bytes(output)) {
    refuse(version, concat("the output's stride is ", output.stride,
                           "; it must be at least an image's ", image_bytes(output), " bytes"));
  }
  if (overlap(input, output))
    refuse(version, "the input and the output overlap; they must be apart");
}

}  // namespace kernelscope::detail
