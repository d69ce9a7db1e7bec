#include "app/user_kernel/core/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace kernelscope::user_kernel {

bool is_format_2(std::string_view declared) { return declared.ends_with("4planE"); }

// PTX spells a variable as `.b8 name[N] = {1, 0, 7};`, without its last zeros.
Plan plan_of_format_2(std::string_view declared, std::string_view ptx) {
  std::array<unsigned char, sizeof(Plan)> bytes{};
  const std::string opening = concat(".b8 ", declared, "[", bytes.size(), "] = {");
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
  return {plan.directives.begin() + (rung == every_rung ? 0 : plan.rungs[rung].first_directive),
          is_last ? plan.directives.end()
                  : plan.directives.begin() + plan.rungs[rung + 1].first_directive};
}

std::vector<int> kernels_of(const Plan& plan, int rung) {
  std::vector<int> kernels;
  for (const Directive& directive : directives_of(plan, rung)) {
    if (directive.verb == Verb::launch && !directive.is_setup &&
        std::ranges::count(kernels, directive.subject) == 0)
      kernels.push_back(directive.subject);
  }
  return kernels;
}

std::vector<int> buffers_of(const Plan& plan, const Directive& directive, bool only_written) {
  if (directive.verb == Verb::zero || directive.verb == Verb::repeat_until_clear ||
      (directive.verb == Verb::copy && !only_written))
    return {directive.subject};
  std::vector<int> buffers;
  for (int i = 0; i < directive.arguments; ++i) {
    const ks::internal::Argument& argument = plan.arguments[directive.first_argument + i];
    if (argument.as != ks::internal::Passed::number && (argument.may_write || !only_written))
      buffers.push_back(argument.place);
  }
  return buffers;
}

bool is_filled_by_setup(const Plan& plan, int buffer) {
  return std::ranges::any_of(plan.directives, [&](const Directive& directive) {
    return directive.is_setup && std::ranges::count(buffers_of(plan, directive, true), buffer) > 0;
  });
}

bool waits_for_flag(const Plan& plan, int rung) {
  return std::ranges::any_of(directives_of(plan, rung), [](const Directive& directive) {
    return directive.verb == Verb::repeat_until_clear && !directive.is_setup;
  });
}

std::vector<int> further_inputs(const Plan& plan) {
  std::vector<int> places;
  for (int place = 0; place < plan.buffers.count; ++place) {
    if (plan.buffers[place].use == Use::further_input) places.push_back(place);
  }
  return places;
}

std::string_view name_of_buffer(const Plan& plan, int buffer) {
  return text_of(plan, plan.buffers[buffer].name);
}

const ks::internal::Buffer* buffer_for(const Plan& plan, Use use) {
  const auto* found = std::ranges::find(plan.buffers, use, &ks::internal::Buffer::use);
  return found == plan.buffers.end() ? nullptr : found;
}

const ks::internal::Buffer* output_of(const Plan& plan) {
  const auto* image = buffer_for(plan, Use::output);
  return image != nullptr ? image : buffer_for(plan, Use::array_output);
}

Parameter parameter_of(const Plan& plan, const ks::internal::Parameter& declared) {
  using ks::internal::Steps;
  using enum Parameter::Type;
  const Steps steps = declared.steps;
  return {.name = text_of(plan, declared.name),
          .help = text_of(plan, declared.help),
          .type = steps == Steps::flag    ? flag
                  : steps == Steps::whole ? whole
                  : steps == Steps::odd   ? odd
                                          : real,
          .initial = declared.initial,
          .least = declared.least,
          .most = declared.most};
}

Kind input_kind(const Plan& plan) {
  const ks::internal::Type& type = buffer_for(plan, Use::input)->type;
  if (type.channels > 1) return Kind::picture;
  return shape_of(type).sample == Sample::u32 ? Kind::ids : Kind::gray;
}

bool has_inputs_size(const Plan& plan, const ks::internal::Buffer& buffer) {
  return plan.terms[buffer.width].form == Form::width &&
         plan.terms[buffer.height].form == Form::height;
}

bool keeps_size(const Plan& plan) {
  const auto* image = buffer_for(plan, Use::output);
  return image != nullptr && has_inputs_size(plan, *image);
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
