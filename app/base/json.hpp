// Reads JSON that may come from anywhere.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

namespace kernelscope {

enum class RepeatedMembers : std::uint8_t { take_last, refuse };

// Throws for what is no JSON, and for nesting so deep that copying it would overflow the stack.
nlohmann::json parse_json(std::string_view text,
                          RepeatedMembers repeated = RepeatedMembers::take_last);

}  // namespace kernelscope
