#include "app/user_kernel/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/code/assembly/symbols.hpp"
#include "app/user_kernel/child.hpp"
#include "app/user_kernel/diagnostics.hpp"
#include "app/user_kernel/protocol.hpp"
#include "app/user_kernel/source.hpp"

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

Build build_in(Child& child, int architecture, const std::string& path, const std::string& source) {
  if (source.find('\0') != std::string::npos) {
    throw KernelError("the file is not text; save it as UTF-8");
  }
  Build build;
  child.ask(
      [&](const Channel& to) {
        to.send(Task::compile, architecture, plain_name(path), folder_of(path), source);
      },
      [&](const Channel& from) {
        from.receive_into(build.log, build.ptx, build.cubin, build.declared, build.symbols);
      });
  return build;
}

std::vector<Entry> entries_of(const Build& build, int kernels) {
  std::vector<Entry> entries;
  for (const std::string& symbol : std::span(build.symbols).first(kernels)) {
    Entry entry = parse_usage(build.log, symbol);
    entry.name = assembly::short_name(symbol);
    // Kernels in different namespaces may share a name.
    if (std::ranges::count(entries, entry.name, &Entry::name) > 0) {
      entry.name += fmt::format(" {}", entries.size() + 1);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

SharedKernel make_kernel(const std::string& path, const std::string& source, Build build) {
  auto file = std::make_shared<File>();
  if (is_format_2(build.declared)) {
    file->format = 2;
    file->plan = plan_of_format_2(build.declared, build.ptx);
    check(file->plan);
  } else {
    file->format = 1;
    file->plan = plan_of_format_1(build.declared);
  }
  file->path = path;
  file->source = source;
  file->entries = entries_of(build, file->plan.kernels);
  file->ptx = std::move(build.ptx);
  file->cubin = std::move(build.cubin);
  return with_rungs(std::move(file));
}

}  // namespace

// The compiler may put the current folder before a name that begins with "./".
bool is_own_file(const File& file, std::string_view path) {
  return path.ends_with(plain_name(file.path).substr(1));
}

Compiler::Compiler(int architecture)
    : architecture_(architecture),
      child_(std::make_unique<Child>("the compiler took too long and was stopped")) {}

Compiler::~Compiler() = default;

void Compiler::shut_down() { child_->shut_down(); }

Compilation Compiler::compile_file(const std::string& path) {
  try {
    return compile(path, read_source(path));
  } catch (const KernelError& error) {
    Compilation unread;
    unread.diagnostics.push_back({.message = error.what()});
    unread.log = format_diagnostics(unread.diagnostics, path, "");
    return unread;
  }
}

Compilation Compiler::compile(const std::string& path, std::string_view text) {
  Compilation result;
  result.source = normalise_source(text);
  try {
    Build build = build_in(*child_, architecture_, path, result.source);
    result.diagnostics = parse_log(build.log, plain_name(path));
    if (!build.ptx.empty()) {
      result.kernel = make_kernel(path, result.source, std::move(build));
    } else if (std::ranges::none_of(result.diagnostics, &Diagnostic::is_error)) {
      throw KernelError("NVRTC failed: " + build.log);
    }
  } catch (const Mistake& mistake) {
    result.diagnostics.push_back({.line = mistake.line, .message = mistake.what()});
  } catch (const Error& error) {
    result.diagnostics.push_back({.message = error.what()});
  }
  result.log = format_diagnostics(result.diagnostics, path, result.source);
  return result;
}

SharedKernel compile_or_throw(const std::string& path, int architecture) {
  const Compilation result = Compiler(architecture).compile_file(path);
  if (!result.kernel) throw KernelError(result.log);
  return result.kernel;
}

}  // namespace kernelscope::user_kernel
