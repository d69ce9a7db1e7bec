#include "app/user_kernel/operation.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <set>

#include "gpu/presentation/presentation.hpp"

namespace kernelscope::user_kernel {
namespace {

// Its place in a command's chain. An operation on colour takes the place of gray. One on gray comes
// after blur, and one on ids where a table would.
int order_for(Kind input) {
  if (input == Kind::gray) return presentation_of(Operation::blur).order + 1;
  return presentation_of(input == Kind::ids ? Operation::boxes : Operation::gray).order;
}

Kind output_kind(const Plan& plan) {
  const bool stays_gray =
      input_kind(plan) == Kind::gray && keeps_size(plan) && output_of(plan)->type.bytes == 1;
  return stays_gray ? Kind::gray : Kind::other;
}

std::string identity_of(const Description& description, std::string_view name,
                        std::string_view result) {
  std::string identity =
      fmt::format("{}/{} {} {}", name, fmt::underlying(description.inputs.front()),
                  fmt::underlying(description.output), result);
  for (const Parameter& each : description.parameters) {
    identity += fmt::format(" {} {} {} {} {} {}:{}", each.name, fmt::underlying(each.type),
                            each.least, each.most, each.initial, each.help.size(), each.help);
  }
  return identity;
}

}  // namespace

Operation operation_of(const Plan& plan, const std::string& name) {
  if (plan.built_in.length > 0) return find_operation(text_of(plan, plan.built_in));

  static std::mutex mutex;
  static std::set<std::string> texts;
  static std::map<std::string, Operation> known;
  const std::scoped_lock lock(mutex);
  const auto lasting = [&](std::string_view text) -> std::string_view {
    return *texts.emplace(text).first;
  };
  Description description{
      .summary = "Your own operation", .inputs = {input_kind(plan)}, .output = output_kind(plan)};
  Presentation presentation{.purpose = "Your own operation.",
                            .result = gives_array(plan) ? "array" : "output",
                            .order = order_for(input_kind(plan))};
  for (const ks::internal::Parameter& declared : plan.parameters) {
    Parameter& parameter = description.parameters.emplace_back(parameter_of(plan, declared));
    parameter.name = lasting(parameter.name);
    parameter.help = lasting(parameter.help);
    presentation.controls.push_back(
        {parameter, {lasting(fmt::format("--set {}", parameter.name)), parameter.name}});
  }
  const std::string identity = identity_of(description, name, presentation.result);
  if (!known.contains(identity)) {
    known.emplace(identity, add_operation(lasting(name), std::move(description)));
    add_presentation(known.at(identity), std::move(presentation));
  }
  return known.at(identity);
}

bool is_users(Operation operation) {
  return static_cast<std::size_t>(operation) >= operations().size();
}

}  // namespace kernelscope::user_kernel
