// Refusing a call whose views cannot be right, before it touches a pixel.
#include <array>
#include <cstdint>

#include "gpu/engine/setup.hpp"
#include "gpu/runtime/samples.hpp"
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

void check_depth(const Setup& setup, Sample sample, Depth most, std::string_view role) {
  constexpr std::array samples{"unsigned 8-bit samples", "unsigned samples of 8 or 16 bits",
                               "integers of at most 32 bits, or reals of 32 or 64"};
  if (!is_number(sample) || depth_of(sample) > most)
    setup.refuse(concat("the ", role, " must have ", samples.at(static_cast<std::size_t>(most))));
  if (depth_of(sample) > setup.depth())
    setup.refuse(concat("the ", role, " is deeper than the Options::depth of this object"));
}

void check_input_type(const Setup& setup, const AnyView& input, Kind kind) {
  if (kind != Kind::ids) {
    check_depth(setup, input.sample, setup.version().depth, "input");
  } else if (input.sample == Sample::u64 || is_real(input.sample)) {
    setup.refuse("the input must have integer samples of at most 32 bits");
  }
  if (kind != Kind::picture && input.channels != Channels::gray)
    setup.refuse("the input must have one channel");
}

void check_intensity(const Setup& setup, const Call& call) {
  if (describe(call.values.operation()).inputs.size() < 2) setup.refuse("it takes only one input");
  const AnyView& intensity = call.second;
  setup.check_beside(call.input, intensity, "intensity");
  if (intensity.channels != Channels::gray) setup.refuse("the intensity must have one channel");
  check_depth(setup, intensity.sample, Depth::any, "intensity");
}

}  // namespace

void Setup::check_layout(const AnyView& view, std::string_view role) const {
  if (view.memory != version_.memory) {
    refuse(version_.on_gpu()
               ? "it runs on the GPU and takes device views; `cpu` takes host views"
               : "it runs on the CPU and takes host views; `tuned` takes device views");
  }
  if (view.empty() || view.size.width < 1 || view.size.height < 1) {
    refuse(concat("the ", role, " view is empty; it needs data and a size of at least 1x1"));
  }
  if (view.size.width > max_size_.width || view.size.height > max_size_.height) {
    refuse(concat("the ", role, " is ", view.size, ", and this object was made for at most ",
                  max_size_));
  }
  if (view.pitch < view.row_bytes()) {
    refuse(concat("the ", role, "'s pitch is ", view.pitch, "; it must be at least a row's ",
                  view.row_bytes(), " bytes"));
  }
  if ((start(view) | view.pitch | view.stride) % bytes_of(view.sample) != 0) {
    refuse(concat("the ", role, "'s address, pitch and stride must be multiples of its pixels' ",
                  bytes_of(view.sample), " bytes"));
  }
}

void Setup::check_input(const AnyView& input) const {
  if (input.count < 0 || input.count > max_batch_) {
    refuse(concat("the batch has ", input.count, " images, and this object was made for 0 to ",
                  max_batch_));
  }
  if (input.count > 0) check_layout(input, "input");
}

void Setup::check_beside(const AnyView& input, const AnyView& other, std::string_view role) const {
  check_layout(other, role);
  if (input.size == other.size && input.count == other.count) return;
  refuse(concat("the input is ", input.count, " of ", input.size, " and the ", role, ' ',
                other.count, " of ", other.size, "; they must be one size and count"));
}

void Setup::check_output(const AnyView& input, const AnyView& output) const {
  check_beside(input, output, "output");
  if (output.count > 1 && output.stride < image_bytes(output)) {
    refuse(concat("the output's stride is ", output.stride, "; it must be at least an image's ",
                  image_bytes(output), " bytes"));
  }
  if (overlap(input, output)) refuse("the input and the output overlap; they must be apart");
}

void Setup::check(const Call& call) const {
  check_input(call.input);
  if (call.input.count == 0) return;
  check_input_type(*this, call.input, call.values.input());
  if (!call.second.empty()) check_intensity(*this, call);
  const Description& description = describe(version_.operation);
  if (description.output == Kind::table) return;

  check_output(call.input, call.output);
  const AnyView wanted = call.values.output_shape({}, call.input.sample);
  const bool wants_reals = description.output == Kind::distance;
  if (call.output.channels != Channels::gray || call.output.pixel_bytes() != wanted.pixel_bytes() ||
      is_real(call.output.sample) != wants_reals) {
    refuse(concat("the output must have one channel of ", 8 * wanted.pixel_bytes(),
                  wants_reals ? "-bit floats" : " bits"));
  }
}

}  // namespace kernelscope::detail
