// Times and counts as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kernelscope {

// To three digits, in the unit that suits it.
std::string time_text(double microseconds, const char* their_unit = "µs");
std::string count_text(std::int64_t count);
std::string counted_text(std::int64_t count, std::string_view thing);  // "1 pixel", "2 pixels"
std::string capitalised(std::string_view word);

}  // namespace kernelscope
