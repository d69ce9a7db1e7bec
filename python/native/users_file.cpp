#include "python/native/users_file.hpp"

#include <algorithm>

#include "app/base/text.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::python {
namespace {

using user_kernel::CompiledFile;

std::size_t alignment_needed(std::string_view ptx) {
  constexpr std::size_t promised = 256;
  constexpr std::string_view gaps = " \t\n;{";
  std::int64_t widest = 1;
  for (std::size_t at = 0; at < ptx.size(); ++at) {
    const std::string_view word = ptx.substr(at, ptx.find_first_of(gaps, at) - at);
    at += word.size();
    const auto has = [&](std::string_view part) { return word.find(part) != word.npos; };
    const std::string_view verb = word.substr(0, word.find('.'));
    if (verb == word) continue;
    if (verb == "cp" || verb == "wmma") return promised;
    if ((verb != "ld" && verb != "ldu" && verb != "st" && verb != "atom" && verb != "red") ||
        has(".shared") || has(".param") || has(".local") || has(".const"))
      continue;
    const std::string_view type = word.substr(word.rfind('.'));
    const std::int64_t bits =
        leading_number(type.substr(std::min(type.find_first_of("1368"), type.size())));
    const int lanes = has(".v8") ? 8 : has(".v4") ? 4 : has(".v2") ? 2 : 1;
    widest = std::max(widest, bits / 8 * lanes * (type.ends_with("x2") ? 2 : 1));
  }
  return widest;
}

int architecture_in_use() {
  int device = 0;
  static_cast<void>(cudaGetDevice(&device));
  return user_kernel::architecture_of(device);
}

}  // namespace

UsersFile::OnGpu::OnGpu(CompiledFile compiled)
    : file(std::move(compiled)), code(load_for_good()), last_call(nullptr, cudaEventDestroy) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  last_call.reset(event);
}

std::size_t UsersFile::OnGpu::alignment_for(int kernel) const {
  const std::string_view ptx = file.ptx;
  const std::size_t start =
      ptx.find(detail::concat(".entry ", file.symbols.kernels.at(kernel), '('));
  const std::string_view body = ptx.substr(start, ptx.find(".entry ", start + 1) - start);
  return alignment_needed(body.find("call") == body.npos ? body : ptx);
}

const user_kernel::LoadedCode& UsersFile::OnGpu::load_for_good() const {
  return *new user_kernel::LoadedCode(file.code(), file.symbols);
}

UsersFile::UsersFile(const std::string& path, const std::vector<std::string>& folders)
    : nvrtc_(folders),
      architecture_(architecture_in_use()),
      first_(compile(path, {}, architecture_)) {
  if (first_.format == 1) {
    throw ArgumentError(
        path +
        " is in format 1, which only the program runs; `kernelscope new-kernel` writes format 2");
  }
}

CompiledFile UsersFile::compile(const std::string& path, std::optional<std::string_view> text,
                                int architecture) {
  CompiledFile built;
  warnings_ = user_kernel::compile_with(
                  std::bind_front(&user_kernel::Nvrtc::compile, &nvrtc_, architecture), path, text,
                  [&](CompiledFile file) { built = std::move(file); })
                  .log;
  if (built.format == 0) throw ArgumentError(as_utf8(warnings_));
  return built;
}

std::vector<Parameter> UsersFile::parameters() const {
  if (plan().built_in.length > 0)
    return describe(find_operation(user_kernel::text_of(plan(), plan().built_in))).parameters;
  std::vector<Parameter> all;
  for (const auto& declared : plan().parameters)
    all.push_back(user_kernel::parameter_of(plan(), declared));
  return all;
}

user_kernel::RunInputs UsersFile::inputs_for(const Keywords& keywords, const std::string& version,
                                             const std::vector<Size>& sizes) const {
  using namespace user_kernel;
  RunInputs inputs{.rung = version.empty() ? plan().rungs.count - 1 : first_.place_of_rung(version),
                   .input = shape_of(buffer_for(plan(), Use::input)->type)};
  inputs.input.size = sizes.front();
  inputs.block = {plan().rungs[inputs.rung].block.width, plan().rungs[inputs.rung].block.height};
  for (std::size_t next = 1; const int place : further_inputs(plan()))
    inputs.further.at(place) = sizes.at(next++);
  if (plan().built_in.length > 0) {
    inputs.parameters = parameters_of(
        plan(), values_from(find_operation(text_of(plan(), plan().built_in)), keywords));
    return inputs;
  }
  for (std::size_t place = 0; const Parameter& parameter : parameters()) {
    const auto given = keywords.find(parameter.name);
    double value = parameter.initial;
    if (given != keywords.end()) {
      const bool* const flag = std::get_if<bool>(&given->second);
      const double* const number = std::get_if<double>(&given->second);
      value = number != nullptr                                            ? *number
              : flag != nullptr && parameter.type == Parameter::Type::flag ? 1.0 * *flag
                                                                           : NAN;
    }
    if (!parameter.allows(value))
      throw ArgumentError(
          concat(as_utf8(first_.name()), "'s ", parameter.name, " must be ", parameter.allowed()));
    inputs.parameters.at(place++) = value;
  }
  return inputs;
}

UsersFile::OnGpu& UsersFile::on(int device) {
  if (!on_gpus_.contains(device)) {
    const int architecture = user_kernel::architecture_of(device);
    on_gpus_.try_emplace(device, architecture == architecture_
                                     ? first_
                                     : compile(first_.path, first_.source, architecture));
  }
  return on_gpus_.at(device);
}

}  // namespace kernelscope::python
