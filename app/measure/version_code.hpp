// The PTX or the SASS of a version, read from the very code that runs. It needs no GPU.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "app/code/assembly/listing.hpp"
#include "app/user_kernel/kernel.hpp"

namespace kernelscope {

struct CodeWanted {
  assembly::Language language = {};
  const Version* built_in = nullptr;
  user_kernel::SharedKernel kernel = {};  // or else this

  friend bool operator==(const CodeWanted&, const CodeWanted&) = default;
};

// What the compiler made of one .cu file, and of any that were compiled with it.
struct CodeUnit {
  std::string file = {};
  int architecture = 0;
  std::string ptx = {};
  std::string cubin = {};  // empty where the driver compiles the PTX
  assembly::FileNamer name_file = {};
};

// Each is for a GPU of that architecture, if there is one, and throws an Error that names the
// cause.
std::vector<CodeUnit> units_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop = {});
assembly::Assembly assembly_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop = {});

}  // namespace kernelscope
