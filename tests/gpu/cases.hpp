// Inputs with the reference's answers.
#pragma once

#include <string>
#include <vector>

#include "kernelscope/any_operator.hpp"
#include "tests/gpu/variants.hpp"
#include "tests/support/content.hpp"

namespace kernelscope::test {

struct Case {
  // Runs the reference. A one-byte `content` is widened or deepened to what the variant reads, and
  // any intensity is noise.
  Case(Operation operation, const std::string& content_name, Pixels content,
       const Variant& variant);

  std::string name;
  Variant variant;
  Pixels input;
  Pixels intensity;
  Pixels output;
  Findings findings;
};

using Cases = std::vector<Case>;

// Too large for one block to take whole, whatever the shape that was chosen.
constexpr Size past_one_block{390, 350};

// Content on which every rule of the operation matters, with chains of a few dozen pixels.
Case typical_case(Operation operation, Size size, const Variant& variant, std::uint32_t seed = 1);

// Each list is made once for an operation, and shared by its versions.
const Cases& size_cases(Operation operation);
const Cases& parameter_cases(Operation operation);
const Cases& sanitizer_cases(Operation operation);

// Versions that synchronise take a launch for each pixel of a chain, so they get shorter ones.
const Cases& hard_cases(const Version& version);
const Cases& large_cases(const Version& version);

}  // namespace kernelscope::test
