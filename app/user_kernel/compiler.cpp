#include "app/user_kernel/compiler.hpp"

#include "app/user_kernel/child.hpp"
#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

Compiler::Compiler(int architecture)
    : architecture_(architecture),
      child_(std::make_unique<Child>("the compiler took too long and was stopped")) {}

Compiler::~Compiler() = default;

void Compiler::shut_down() { child_->shut_down(); }

Compilation Compiler::compile(const std::string& path, std::optional<std::string_view> text) {
  const auto in_child = [&](const auto& name, const auto& folder, const auto& source) {
    Build build;
    child_->ask(
        [&](const Channel& to) { to.send(Task::compile, architecture_, name, folder, source); },
        [&](const Channel& from) {
          from.receive_into(build.log, build.ptx, build.cubin, build.declared, build.symbols);
        });
    return build;
  };
  SharedKernel kernel;
  CompilerReport report = compile_with(
      in_child, path, text, [&](CompiledFile file) { kernel = with_rungs(std::move(file)); });
  return {std::move(report), kernel};
}

SharedKernel compile_or_throw(const std::string& path, int architecture) {
  const Compilation result = Compiler(architecture).compile(path);
  if (!result.kernel) throw KernelError(result.log);
  return result.kernel;
}

}  // namespace kernelscope::user_kernel
