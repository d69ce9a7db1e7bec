#include "app/user_kernel/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace kernelscope::user_kernel {

bool is_format_2(std::string_view declared) { return declared.ends_with("4planE"); }

// PTX spells a variable as `.b8 name[N] = {1, 0, 7};`, without its last zeros.
Plan plan_of_format_2(std::string_view declared, std::string_view ptx) {
  std::array<unsigned char, sizeof(Plan)> bytes{};
  const std::string opening = fmt::format(".b8 {}[{}] = {{", declared, bytes.size());
  const std::size_t start = ptx.find(opening);
  if (start == ptx.npos) throw Mistake(0, "this NVRTC wrote its description in an unknown way");
  const char* next = ptx.data() + start + opening.size();
  for (unsigned char& byte : bytes) {
    next = std::from_chars(next, ptx.data() + ptx.size(), byte).ptr;
    if (*next != ',') break;
    next += std::string_view(", ").size();
  }
  return std::bit_cast<Plan>(bytes);
}

std::string_view text_of(const Plan& plan, ks::internal::Text text) {
  return {plan.letters.begin() + text.start, static_cast<std::size_t>(text.length)};
}

std::span<const Directive> directives_of(const Plan& plan, int rung) {
  const bool is_last = rung + 1 == plan.rungs.count;
  return {plan.directives.begin() + plan.rungs[rung].first_directive,
          is_last ? plan.directives.end()
                  : plan.directives.begin() + plan.rungs[rung + 1].first_directive};
}

std::vector<int> kernels_of(const Plan& plan, int rung) {
  std::vector<int> kernels;
  for (const Directive& directive : directives_of(plan, rung)) {
    if (directive.verb == Verb::launch && std::ranges::count(kernels, directive.subject) == 0)
      kernels.push_back(directive.subject);
  }
  return kernels;
}

bool waits_for_flag(const Plan& plan, int rung) {
  return std::ranges::count(directives_of(plan, rung), Verb::repeat_until_clear, &Directive::verb) >
         0;
}

const ks::internal::Buffer* buffer_for(const Plan& plan, Use use) {
  const auto* found = std::ranges::find(plan.buffers, use, &ks::internal::Buffer::use);
  return found == plan.buffers.end() ? nullptr : found;
}

const ks::internal::Buffer* output_of(const Plan& plan) {
  const auto* image = buffer_for(plan, Use::output);
  return image != nullptr ? image : buffer_for(plan, Use::array_output);
}

bool keeps_size(const Plan& plan) {
  const auto* image = buffer_for(plan, Use::output);
  return image != nullptr && plan.terms[image->width].form == Form::width &&
         plan.terms[image->height].form == Form::height;
}

AnyView shape_of(const ks::internal::Type& type) {
  using ks::internal::Scalar;
  AnyView shape({}, type.scalar == Scalar::real ? Sample::f32
                                                : integer_sample(type.bytes / type.channels,
                                                                 type.scalar == Scalar::integer));
  if (type.channels > 1) shape.channels = type.channels == 3 ? Channels::rgb : Channels::rgba;
  return shape;
}

}  // namespace kernelscope::user_kernel
