// CUDA's binary utilities, which are found when they are first needed. Each call throws an Error
// that says how to get a missing one.
#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <string_view>

namespace kernelscope::assembly {

// By architecture: 90 for sm_90.
struct DeviceCode {
  std::map<int, std::string> ptx;
  std::map<int, std::string> cubins;
};

DeviceCode unpack(std::string_view fatbin, const std::stop_token& stop);

// A cubin, with its line table.
std::string assemble(std::string_view ptx, int architecture, const std::stop_token& stop);

// The text that parse_sass() reads: of the kernel that is named, or else of all.
std::string disassemble(std::string_view cubin, const std::stop_token& stop,
                        std::string_view symbol = {});

}  // namespace kernelscope::assembly
