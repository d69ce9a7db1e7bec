// What a user's file says that its rungs do. Both formats come down to one of these.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/user_kernel/core/errors.hpp"
#include "app/user_kernel/core/format.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::user_kernel {

using ks::internal::Directive;
using ks::internal::Form;
using ks::internal::Plan;
using ks::internal::Use;
using ks::internal::Verb;

// `declared` is the mangled name that kernelscope_exports.cuh gives. Both throw a Mistake.
bool is_format_2(std::string_view declared);
Plan plan_of_format_1(std::string_view declared);
Plan plan_of_format_2(std::string_view declared, std::string_view ptx);

// Throws a Mistake for the first thing that the compiler could not know to be wrong.
void check(const Plan& plan);

std::string_view text_of(const Plan& plan, ks::internal::Text text);

// With its own set-up. That of all the rungs is at `every_rung`.
inline constexpr int every_rung = -1;
std::span<const Directive> directives_of(const Plan& plan, int rung);

// The places of the buffers that it names, and of those that it may write.
std::vector<int> buffers_of(const Plan& plan, const Directive& directive,
                            bool only_written = false);

bool is_filled_by_setup(const Plan& plan, int buffer);

// The places of the kernels that a rung may launch after its set-up, each once, in order.
std::vector<int> kernels_of(const Plan& plan, int rung);

bool waits_for_flag(const Plan& plan, int rung);

// Null if there is none.
const ks::internal::Buffer* buffer_for(const Plan& plan, Use use);
const ks::internal::Buffer* output_of(const Plan& plan);  // an image or an array

inline bool is_input(const ks::internal::Buffer& buffer) {
  return buffer.use == Use::input || buffer.use == Use::further_input;
}

std::vector<int> further_inputs(const Plan& plan);  // their places
std::string_view name_of_buffer(const Plan& plan, int buffer);

// Gray, a picture or ids. Only format 2 states it.
Kind input_kind(const Plan& plan);

// Its texts lie in the plan.
Parameter parameter_of(const Plan& plan, const ks::internal::Parameter& declared);

inline bool gives_array(const Plan& plan) { return buffer_for(plan, Use::array_output) != nullptr; }

// Whether that buffer, or the output, is an image of the input's size, whatever that is.
bool has_inputs_size(const Plan& plan, const ks::internal::Buffer& buffer);
bool keeps_size(const Plan& plan);

// With no memory, and of no size. The type is one that an input or an output may have.
AnyView shape_of(const ks::internal::Type& type);

}  // namespace kernelscope::user_kernel
