// What a description in format 2 may get wrong and still compile.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <set>

#include "app/user_kernel/operation.hpp"
#include "app/user_kernel/plan.hpp"

namespace kernelscope::user_kernel {
namespace {

using ks::internal::Steps;

template <class... Arguments>
void demand(bool holds, int line, fmt::format_string<Arguments...> why, Arguments&&... arguments) {
  if (!holds) throw Mistake(line, fmt::format(why, std::forward<Arguments>(arguments)...));
}

void check_room(const Plan& plan) {
  const auto fits = [](const auto& list, std::string_view items) {
    demand(list.count <= list.most, 0, "it has {} {}, and a file may have {}", list.count, items,
           list.most);
  };
  fits(plan.parameters, "parameters");
  fits(plan.rungs, "rungs");
  fits(plan.buffers, "buffers");
  fits(plan.directives, "launches and other steps");
  fits(plan.arguments, "arguments in its launches");
  fits(plan.terms, "terms in its arithmetic");
  fits(plan.letters, "bytes of names, help and summaries");
  demand(plan.kernels <= ks::internal::most_kernels, 0, "it launches more than {} kernels",
         ks::internal::most_kernels);
}

// Names are typed after --kernel and --set.
template <class List>
void check_names(const Plan& plan, const List& list, std::string_view what) {
  std::set<std::string_view> seen;
  for (const auto& each : list) {
    const std::string_view name = text_of(plan, each.name);
    const auto is_plain = [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_'); };
    demand(!name.empty() && std::ranges::all_of(name, is_plain), each.line,
           "a {}'s name is made of letters, digits and _, which '{}' is not", what, name);
    demand(seen.insert(name).second, each.line, "there is a {} named {} already", what, name);
  }
}

bool depends_on(const Plan& plan, const ks::internal::Buffer& buffer,
                std::initializer_list<Form> forms) {
  std::vector<bool> depends;
  for (const ks::internal::Term& term : plan.terms) {
    if (term.form == Form::pitch) {
      depends.push_back(depends[plan.buffers[term.left].width]);
    } else if (term.form >= Form::add) {
      depends.push_back(depends[term.left] || depends[term.right]);
    } else {
      depends.push_back(std::ranges::count(forms, term.form) > 0);
    }
  }
  return depends[buffer.width] || depends[buffer.height];
}

void check_buffers(const Plan& plan) {
  const auto* input = buffer_for(plan, Use::input);
  const auto* output = output_of(plan);
  demand(input != nullptr, 0,
         "describe() needs an input: op.gray_input(), rgb_input(), rgba_input() or ids_input()");
  demand(output != nullptr, 0, "describe() needs an op.output() or an op.array_output()");
  for (const ks::internal::Buffer& buffer : plan.buffers) {
    const int line = buffer.line;
    demand(buffer.use != Use::input || &buffer == input, line, "an operation has one input");
    demand((buffer.use != Use::output && buffer.use != Use::array_output) || &buffer == output,
           line, "an operation has one output");
    demand(buffer.use != Use::figures || &buffer == buffer_for(plan, Use::figures), line,
           "ask for op.figures() once");
    demand(!depends_on(plan, buffer, {Form::pass}), line, "a size cannot change from pass to pass");
  }
  demand(!depends_on(plan, *output, {Form::block_width, Form::block_height, Form::multiprocessors}),
         output->line, "the output's size may depend only on the input's and on parameters");
  for (const double tolerance : {plan.absolute_tolerance, plan.relative_tolerance}) {
    demand(std::isfinite(tolerance) && tolerance >= 0, output->line,
           "a tolerance is a finite number, 0 or more");
  }
  const auto alignment = static_cast<unsigned>(plan.row_alignment);
  demand(std::has_single_bit(alignment) && alignment <= 256, plan.row_alignment_line,
         "rows are aligned to a power of two, up to 256 bytes");
}

void check_rungs(const Plan& plan) {
  demand(plan.rungs.count > 0, 0, "describe() needs an op.rung(), and its op.launch() after it");
  demand(plan.rungs[0].first_directive == 0, plan.directives[0].line,
         "this belongs to no rung; put op.rung() before it");
  check_names(plan, plan.rungs, "rung");
  for (int place = 0; place < plan.rungs.count; ++place) {
    const auto& [name, summary, block, blocks, first_directive, line] = plan.rungs[place];
    demand(text_of(plan, name) != "all", line, "a rung cannot be named all, which means every one");
    demand(block.width >= 1 && block.height >= 1 && block.height <= 1024 / block.width, line,
           "a block has from 1 to 1024 threads, not {}x{}", block.width, block.height);
    demand(blocks != ks::Blocks::whole_warps || block.width % 32 == 0, line,
           "with ks::Blocks::whole_warps, a block's width is a multiple of 32");
    const std::span earlier(plan.directives.begin(), first_directive);
    demand(
        std::ranges::none_of(earlier, [&](const Directive& c) { return c.end > first_directive; }),
        line, "a rung cannot start inside another's when() or repeat");
    demand(!kernels_of(plan, place).empty(), line, "the rung {} launches no kernel",
           text_of(plan, name));
  }
}

void check_own_operation(const Plan& plan) {
  if (const auto* figures = buffer_for(plan, Use::figures)) {
    throw Mistake(figures->line, "only a file with op.redo() has figures");
  }
  for (const ks::internal::Parameter& each : plan.parameters) {
    demand(
        each.steps != Steps::built_in, each.line,
        "op.parameter() needs op.redo(); declare your own with whole(), odd(), real() or flag()");
    const Parameter parameter = parameter_of(plan, each);
    demand(std::isfinite(each.least) && std::isfinite(each.most) && each.least < each.most,
           each.line, "{} needs a finite .least and a finite .most above it", parameter.name);
    // Its slider lists the odd values, and counts whole ones in an int.
    const double furthest = each.steps == Steps::odd ? 9999 : 1e9;
    demand(each.steps == Steps::real || std::max(-each.least, each.most) <= furthest, each.line,
           "{} cannot go past {:.0f} either way", parameter.name, furthest);
    for (const double value : {each.least, each.most, each.initial}) {
      demand(parameter.allows(value), each.line, "{} cannot be {}; it must be {}", parameter.name,
             value, parameter.allowed());
    }
  }
}

template <class Find>
decltype(auto) found_at(int line, Find find) {
  try {
    return find();
  } catch (const ArgumentError& error) {
    throw Mistake(line, error.what());
  }
}

void check_redone_operation(const Plan& plan) {
  const std::string_view name = text_of(plan, plan.built_in);
  const Description& description =
      describe(found_at(plan.built_in_line, [&] { return find_operation(name); }));
  demand(description.output != Kind::table, plan.built_in_line,
         "{} gives a table, which a file in format 2 cannot", name);
  for (const ks::internal::Parameter& each : plan.parameters) {
    demand(each.steps == Steps::built_in, each.line,
           "with op.redo(), the parameters are {}'s; read them with op.parameter()", name);
    found_at(each.line, [&] { return description.parameter(text_of(plan, each.name)); });
  }
  const auto* input = buffer_for(plan, Use::input);
  const Kind reads = input_kind(plan);
  const bool may_read_ids = !description.ids_flag.empty();
  const bool reads_pictures = description.inputs.front() == Kind::picture;
  demand(reads == (reads_pictures ? Kind::picture : Kind::gray) ||
             (reads == Kind::ids && may_read_ids),
         input->line, "{} reads {}", name,
         reads_pictures ? "an rgb_input() or an rgba_input()" : "a gray_input()");
  const auto* output = output_of(plan);
  const AnyView given = shape_of(output->type);
  const Sample wanted = description.output_shape({}).sample;
  demand(keeps_size(plan) && given.sample == wanted && given.channels == Channels::gray,
         output->line, "{} gives an op.output<{}>(in.width, in.height)", name,
         wanted == Sample::u8 ? "unsigned char"
         : is_real(wanted)    ? "float"
                              : "unsigned");
  demand(plan.absolute_tolerance == 0 && plan.relative_tolerance == 0, output->line,
         "every rung of {} gives the same bits, so its tolerance is {{.absolute = 0}}", name);
}

}  // namespace

void check(const Plan& plan) {
  check_room(plan);
  check_buffers(plan);
  check_names(plan, plan.parameters, "parameter");
  plan.built_in_line == 0 ? check_own_operation(plan) : check_redone_operation(plan);
  check_rungs(plan);
}

}  // namespace kernelscope::user_kernel
