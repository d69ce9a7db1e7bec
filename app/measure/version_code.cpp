#include "app/measure/version_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "app/base/embedded.hpp"
#include "app/base/text.hpp"
#include "app/code/assembly/fatbin.hpp"
#include "app/code/assembly/tools.hpp"
#include "app/code/version_files.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope {
namespace {

using assembly::DeviceCode;
using assembly::Language;
using assembly::Routine;

// Machine code serves only its own major version.
bool serves(int architecture, std::optional<int> gpu) {
  return !gpu || *gpu / 10 == architecture / 10;
}

// The architecture whose code the driver would take.
int choose_architecture(const DeviceCode& code, Language language, std::optional<int> gpu) {
  const auto& choices = language == Language::ptx ? code.ptx : code.cubins;
  auto chosen = choices.upper_bound(gpu.value_or(user_kernel::architecture_without_gpu));
  if (chosen != choices.begin()) --chosen;
  if (language == Language::sass && (choices.empty() || !serves(chosen->first, gpu))) {
    throw Error("there is no SASS to show, as the driver compiles this PTX for the GPU itself");
  }
  if (choices.empty() || !code.ptx.contains(chosen->first)) {
    throw Error("this build did not keep its PTX; leave `-real` out of CMAKE_CUDA_ARCHITECTURES");
  }
  return chosen->first;
}

// The file under whose name this one was compiled.
std::string_view compiled_with(std::string_view file) {
  for (const std::string_view unit : split_lines(embedded_file("units"))) {
    if (unit.find(file) != unit.npos) return unit.substr(0, unit.find(' '));
  }
  return file;
}

// The tools take a second to start, and many versions share each unit of the program's own code.
template <class Make>
const auto& remembered(const std::string& key, const Make& make) {
  static std::mutex mutex;
  static std::map<std::string, decltype(make())> results;
  std::unique_lock lock(mutex);
  if (const auto found = results.find(key); found != results.end()) return found->second;
  lock.unlock();
  auto result = make();
  lock.lock();
  return results.try_emplace(key, std::move(result)).first->second;
}

// A unit holds one file of each of several folders, or all the rungs of a user's file.
bool is_own(const Routine& kernel, const CodeUnit& unit, const CodeWanted& wanted) {
  if (wanted.kernel) {
    const user_kernel::File& file = *wanted.kernel->file;
    return std::ranges::any_of(
        user_kernel::kernels_of(file.plan, wanted.kernel->rung),
        [&](int place) { return file.entries[place].symbol == kernel.symbol; });
  }
  const std::string_view folder = std::string_view(unit.file).substr(0, unit.file.rfind('/') + 1);
  return kernel.start() != nullptr && kernel.start()->file.starts_with(folder);
}

// A built-in function stays if a kernel that stays calls it.
void keep_own(std::vector<Routine>& routines, const CodeUnit& unit, const CodeWanted& wanted) {
  std::erase_if(routines, [&](const Routine& routine) {
    return routine.is_kernel && !is_own(routine, unit, wanted);
  });
  std::string kernels;
  for (const Routine& routine : routines) {
    if (routine.is_kernel) kernels += routine.span.in(unit.ptx);
  }
  std::erase_if(routines, [&](const Routine& routine) {
    return !wanted.kernel && !routine.is_kernel && kernels.find(routine.symbol) == kernels.npos;
  });
}

std::vector<Routine> routines_of(const CodeUnit& unit, const CodeWanted& wanted,
                                 const std::stop_token& stop) {
  assembly::Ptx ptx = assembly::parse_ptx(unit.ptx, unit.name_file);
  const auto sass = [&] { return assembly::disassemble(unit.cubin, stop); };
  std::vector<Routine> routines =
      wanted.language == Language::ptx
          ? std::move(ptx.routines)
          : parse_sass(wanted.kernel ? sass() : remembered(unit.cubin, sass), ptx);
  keep_own(routines, unit, wanted);
  // A template's instances share a line, and by length <7> comes before <11>. Those for a batch,
  // which the window never runs, come last.
  std::ranges::sort(routines, {}, [&](const Routine& routine) {
    const assembly::Place* start = routine.start();
    return std::tuple(start == nullptr || start->file != unit.file, routine.name.ends_with("true>"),
                      start != nullptr ? start->line : 0, routine.name.size(),
                      std::string_view(routine.name));
  });
  return routines;
}

}  // namespace

std::vector<CodeUnit> units_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop) {
  std::vector<CodeUnit> units;
  const auto add = [&](const std::string& file, const DeviceCode& code,
                       const assembly::FileNamer& namer) {
    const int architecture = choose_architecture(code, wanted.language, gpu);
    const bool has_cubin = code.cubins.contains(architecture) && serves(architecture, gpu);
    units.push_back({file, architecture, code.ptx.at(architecture),
                     has_cubin ? code.cubins.at(architecture) : "", namer});
  };
  if (const auto& kernel = wanted.kernel) {
    const user_kernel::File& file = *kernel->file;
    const auto target = static_cast<int>(leading_number(text_after(file.ptx, ".target sm_")));
    DeviceCode code{.ptx = {{target, file.ptx}}, .cubins = {}};
    if (!file.cubin.empty()) code.cubins[target] = file.cubin;
    add(file.path, code, [kernel](std::string_view path) {
      return is_own_file(*kernel->file, path) ? kernel->file->path
                                              : std::string(file_name_of(path));
    });
    return units;
  }

  const std::vector<std::string> files = files_of(*wanted.built_in);
  const auto name_file = [files](std::string_view path) {
    const auto own =
        std::ranges::find_if(files, [&](const std::string& file) { return path.ends_with(file); });
    return own != files.end() ? *own : std::string(file_name_of(path));
  };
  for (const std::string& file : files) {
    if (!file.ends_with(".cu")) continue;
    const std::string unit(compiled_with(file));
    const auto unpack = [&] {
      const std::string fatbin = assembly::own_fatbin(unit);
      if (fatbin.empty()) throw Error(fmt::format("this program holds no code for {}", file));
      return assembly::unpack(fatbin, stop);
    };
    add(file, remembered(unit, unpack), name_file);
  }
  return units;
}

assembly::Assembly assembly_of(const CodeWanted& wanted, std::optional<int> gpu,
                               const std::stop_token& stop) {
  assembly::Assembly all;
  for (const CodeUnit& unit : units_of(wanted, gpu, stop)) {
    all.architecture = unit.architecture;
    for (Routine& routine : routines_of(unit, wanted, stop)) {
      // Each file that calls a function which is not inlined has a copy of it.
      if (routine.is_kernel || std::ranges::count(all.routines, routine.name, &Routine::name) == 0)
        all.routines.push_back(std::move(routine));
    }
  }
  std::ranges::stable_partition(all.routines, &Routine::is_kernel);
  return all;
}

}  // namespace kernelscope
