#include "app/pipeline/version_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "app/io/text.hpp"
#include "app/pipeline/assembly/fatbin.hpp"
#include "app/pipeline/assembly/tools.hpp"
#include "app/pipeline/version_files.hpp"

namespace kernelscope::pipeline {
namespace {

using assembly::DeviceCode;
using assembly::Language;
using assembly::Routine;

// The architecture whose code the driver would take. Machine code serves only its own major
// version.
int choose_architecture(const DeviceCode& code, Language language, std::optional<int> gpu) {
  const auto& choices = language == Language::ptx ? code.ptx : code.cubins;
  auto chosen = choices.upper_bound(gpu.value_or(user_kernel::architecture_without_gpu));
  if (chosen != choices.begin()) --chosen;
  if (language == Language::sass && (choices.empty() || (gpu && *gpu / 10 != chosen->first / 10))) {
    throw Error("there is no SASS to show, as the driver compiles this PTX for the GPU itself");
  }
  if (choices.empty() || !code.ptx.contains(chosen->first)) {
    throw Error("this build did not keep its PTX; leave `-real` out of CMAKE_CUDA_ARCHITECTURES");
  }
  return chosen->first;
}

std::vector<Routine> routines_of(const CodeUnit& unit, Language language,
                                 const std::stop_token& stop) {
  assembly::Ptx ptx = assembly::parse_ptx(unit.ptx, unit.name_file);
  std::vector<Routine> routines = language == Language::ptx
                                      ? std::move(ptx.routines)
                                      : parse_sass(assembly::disassemble(unit.cubin, stop), ptx);
  // A template's instances share a line, and by length <7> comes before <11>.
  std::ranges::sort(routines, {}, [&](const Routine& routine) {
    const assembly::Place* start = routine.start();
    return std::tuple(start == nullptr || start->file != unit.file,
                      start != nullptr ? start->line : 0, routine.name.size(),
                      std::string_view(routine.name));
  });
  return routines;
}

}  // namespace

std::vector<CodeUnit> units_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop) {
  std::vector<CodeUnit> units;
  const auto add = [&](const std::string& file, DeviceCode code, const assembly::FileNamer& namer) {
    const int architecture = choose_architecture(code, wanted.language, gpu);
    units.push_back({file, architecture, std::move(code.ptx.at(architecture)),
                     wanted.language == Language::sass ? code.cubins.at(architecture) : "", namer});
  };
  if (const auto& kernel = wanted.kernel) {
    const auto target = static_cast<int>(io::leading_number(io::after(kernel->ptx, ".target sm_")));
    DeviceCode code{.ptx = {{target, kernel->ptx}}, .cubins = {}};
    if (!kernel->cubin.empty()) code.cubins[target] = kernel->cubin;
    add(kernel->path, code, [kernel](std::string_view path) {
      return user_kernel::is_own_file(*kernel, path) ? kernel->path
                                                     : std::string(io::name_of(path));
    });
    return units;
  }

  const std::vector<std::string> files = files_of(*wanted.built_in);
  const auto name_file = [files](std::string_view path) {
    const auto own =
        std::ranges::find_if(files, [&](const std::string& file) { return path.ends_with(file); });
    return own != files.end() ? *own : std::string(io::name_of(path));
  };
  for (const std::string& file : files) {
    if (!file.ends_with(".cu")) continue;
    const std::string fatbin = assembly::own_fatbin(file);
    if (fatbin.empty()) throw Error(fmt::format("this program holds no code for {}", file));
    add(file, assembly::unpack(fatbin, stop), name_file);
  }
  return units;
}

assembly::Assembly assembly_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop) {
  assembly::Assembly all;
  for (const CodeUnit& unit : units_of(wanted, gpu, stop)) {
    all.architecture = unit.architecture;
    for (Routine& routine : routines_of(unit, wanted.language, stop)) {
      // Each file that calls a function which is not inlined has a copy of it.
      if (routine.is_kernel || std::ranges::count(all.routines, routine.name, &Routine::name) == 0)
        all.routines.push_back(std::move(routine));
    }
  }
  std::ranges::stable_partition(all.routines, &Routine::is_kernel);
  return all;
}

}  // namespace kernelscope::pipeline
