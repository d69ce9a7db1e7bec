#include "app/user_kernel/child/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernelscope/device.hpp"

namespace kernelscope::user_kernel {
namespace {

constexpr int poison = 0xa5;
// As a float the poison is nearly 0, which a tolerance would let pass. These bytes are a NaN.
constexpr int poison_for_floats = 0xff;

// A whole row where that is not absurd, and a multiple of the alignment that buffers promise.
std::size_t guard_for(const Region& region) {
  return (std::clamp<std::size_t>(region.pitch, 4096, 1 << 20) + 255) / 256 * 256;
}

std::string overrun(const ks::internal::Buffer& buffer, bool is_before) {
  if (buffer.use == Use::output) {
    return fmt::format("it wrote {}; check x and y against the image's size",
                       is_before ? "above the first row" : "below the last row");
  }
  return fmt::format(
      "it wrote {} of {}; check the index against its size",
      is_before ? "before the start" : "past the end",
      buffer.line > 0 ? fmt::format("the buffer of line {}", buffer.line) : "one of its buffers");
}

}  // namespace

void Buffers::allocate(const Plan& plan, const Schedule& schedule) {
  plan_ = &plan;
  parts_.resize(plan.buffers.count);
  addresses_.clear();
  for (int place = 0; Part& part : parts_) {
    const bool is_used = schedule.uses(place);
    part.region = is_used ? schedule.region(place) : Region();
    part.guard = is_used ? guard_for(part.region) : 0;
    const std::size_t bytes = part.region.bytes() + 2 * part.guard;
    if (part.memory.size() != bytes) {
      part.memory = {};
      if (is_used) part.memory = {Allocation::device, bytes};
    }
    if (is_used) check_cuda(cudaMemsetAsync(part.memory.data(), poison, bytes, stream_), "filling");
    addresses_.push_back(part.memory.data() + part.guard);
    part.is_filled_by_setup = is_filled_by_setup(plan, place++);
  }
}

int Buffers::place_of(const ks::internal::Buffer& buffer) const {
  return static_cast<int>(&buffer - plan_->buffers.begin());
}

void Buffers::upload(int place, const std::byte* from) const {
  check_cuda(
      cudaMemcpyAsync(address(place), from, region(place).bytes(), cudaMemcpyDefault, stream_),
      "uploading the image");
}

void Buffers::download(int place, void* to) const {
  check_cuda(cudaMemcpyAsync(to, address(place), region(place).bytes(), cudaMemcpyDefault, stream_),
             "downloading a result");
}

void Buffers::reset(bool is_before_setup) const {
  for (const ks::internal::Buffer& buffer : plan_->buffers) {
    const int place = place_of(buffer);
    if (is_input(buffer) || region(place).bytes() == 0 ||
        parts_[place].is_filled_by_setup != is_before_setup)
      continue;
    const bool is_real = buffer.type.scalar == ks::internal::Scalar::real;
    const bool starts_clear = buffer.use == Use::flag || buffer.use == Use::figures;
    const int byte = starts_clear ? 0 : is_real ? poison_for_floats : poison;
    check_cuda(cudaMemsetAsync(address(place), byte, region(place).bytes(), stream_), "filling");
  }
}

void Buffers::check_guards() const {
  std::vector<std::byte> seen;
  for (const ks::internal::Buffer& buffer : plan_->buffers) {
    const Part& part = parts_[place_of(buffer)];
    seen.resize(part.guard);
    if (seen.empty()) continue;
    for (const std::size_t offset : {std::size_t{0}, part.guard + part.region.bytes()}) {
      check_cuda(cudaMemcpyAsync(seen.data(), part.memory.data() + offset, seen.size(),
                                 cudaMemcpyDefault, stream_),
                 "downloading a guard");
      synchronise(stream_);
      if (std::ranges::any_of(seen, [](std::byte value) { return value != std::byte{poison}; }))
        throw Crashed(overrun(buffer, offset == 0));
    }
  }
}

std::vector<trace::Surface> Buffers::surfaces(const AnyView& input) const {
  const auto* const output = buffer_for(*plan_, Use::output);
  const Size output_size = output != nullptr ? region(place_of(*output)).size : input.size;
  std::vector<trace::Surface> all;
  for (const ks::internal::Buffer& buffer : plan_->buffers) {
    const int place = place_of(buffer);
    // Format 1's scratch counts its padding, and has no line.
    const Size size =
        buffer.line == 0 && buffer.use == Use::scratch ? input.size : region(place).size;
    const bool is_image =
        buffer.use == Use::output || buffer.use == Use::scratch || buffer.use == Use::further_input;
    const bool has_sample = buffer.type.bytes <= 4 * buffer.type.channels &&
                            buffer.type.scalar != ks::internal::Scalar::other;
    if (buffer.use != Use::input &&
        !(is_image && has_sample && (size == input.size || size == output_size)))
      continue;
    AnyView view = is_image ? shape_of(buffer.type) : input;
    view.size = size;
    view.data = address(place);
    view.pitch = region(place).pitch;
    const trace::Role role = buffer.use == Use::output ? trace::Role::output : trace::Role::scratch;
    all.push_back({is_input(buffer) ? trace::Role::input : role, view});
  }
  std::ranges::stable_sort(all, {}, &trace::Surface::role);
  return all;
}

}  // namespace kernelscope::user_kernel
