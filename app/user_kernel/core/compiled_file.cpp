#include "app/user_kernel/core/compiled_file.hpp"

#include <algorithm>

#include "app/code/assembly/symbols.hpp"
#include "app/user_kernel/core/diagnostics.hpp"
#include "app/user_kernel/core/source.hpp"

namespace kernelscope::user_kernel {
namespace {

// The name goes into the code's line table, which takes plain ASCII only.
std::string plain_name(std::string path) {
  const auto is_odd = [](char c) {
    return c < ' ' || c > '~' || c == '"' || c == '\\' || c == ')';
  };
  std::ranges::replace_if(path, is_odd, '_');
  return path.starts_with('/') ? path : "./" + path;
}

std::vector<Entry> entries_of(const Build& build, const Symbols& symbols) {
  std::vector<Entry> entries;
  for (const std::string& symbol : symbols.kernels) {
    Entry entry = parse_usage(build.log, symbol);
    entry.name = assembly::short_name(symbol);
    // Kernels in different namespaces may share a name.
    if (std::ranges::count(entries, entry.name, &Entry::name) > 0) {
      entry.name += concat(" ", entries.size() + 1);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

CompiledFile file_of(const std::string& path, const std::string& source, Build build) {
  const int format = is_format_2(build.declared) ? 2 : 1;
  const Plan plan =
      format == 2 ? plan_of_format_2(build.declared, build.ptx) : plan_of_format_1(build.declared);
  if (format == 2) check(plan);
  const auto first = build.symbols.begin();
  const auto first_constant = first + ks::internal::most_kernels;
  const Symbols symbols{{first, first + plan.kernels},
                        {first_constant, first_constant + plan.constant_bytes.count}};
  return {path, source,  std::move(build.ptx),      std::move(build.cubin), format,
          plan, symbols, entries_of(build, symbols)};
}

}  // namespace

int architecture_of(int device) {
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  if (major > 0) return 10 * major + minor;
  cudaGetLastError();
  return architecture_without_gpu;
}

int CompiledFile::place_of_rung(std::string_view rung) const {
  if (format == 1) throw ArgumentError(path + " has one kernel; leave out --kernel");
  std::string names;
  for (int place = 0; place < plan.rungs.count; ++place) {
    const std::string_view own = text_of(plan, plan.rungs[place].name);
    if (own == rung) return place;
    detail::append_name(names, own);
  }
  throw ArgumentError(concat(path, " has no rung '", rung, "'; its rungs are ", names));
}

// The compiler may put the current folder before a name that begins with "./".
bool is_own_file(const CompiledFile& file, std::string_view path) {
  return path.ends_with(plain_name(file.path).substr(1));
}

CompilerReport compile_with(const Builder& builder, const std::string& path,
                            std::optional<std::string_view> text,
                            const std::function<void(CompiledFile)>& accept) {
  CompilerReport report;
  try {
    report.source = normalise_source(text ? std::string(*text) : read_source(path));
    if (report.source.find('\0') != std::string::npos)
      throw KernelError("the file is not text; save it as UTF-8");
    Build build = builder(plain_name(path), folder_of(path), report.source);
    report.diagnostics = parse_log(build.log, plain_name(path), report.source);
    if (!build.ptx.empty()) {
      accept(file_of(path, report.source, std::move(build)));
    } else if (std::ranges::none_of(report.diagnostics, &Diagnostic::is_error)) {
      throw KernelError("NVRTC failed: " + build.log);
    }
  } catch (const Mistake& mistake) {
    report.diagnostics.push_back({.line = mistake.line, .message = mistake.what()});
  } catch (const Error& error) {
    report.diagnostics.push_back({.message = error.what()});
  }
  report.log = format_diagnostics(report.diagnostics, path, report.source);
  return report;
}

}  // namespace kernelscope::user_kernel
