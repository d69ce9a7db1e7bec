// What a description in format 2 may get wrong and still compile.

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <set>

#include "app/user_kernel/core/plan.hpp"

namespace kernelscope::user_kernel {
namespace {

using ks::internal::Steps;

template <class... Parts>
void demand(bool holds, int line, const Parts&... why) {
  if (!holds) throw Mistake(line, concat(why...));
}

void check_room(const Plan& plan) {
  const auto fits = [](const auto& list, std::string_view items) {
    demand(list.count <= list.most, 0, "it has ", list.count, " ", items, ", and a file may have ",
           list.most);
  };
  fits(plan.parameters, "parameters");
  fits(plan.rungs, "rungs");
  fits(plan.buffers, "buffers");
  fits(plan.constant_bytes, "__constant__ arrays to copy to");
  fits(plan.directives, "launches and other steps");
  fits(plan.arguments, "arguments in its launches");
  fits(plan.terms, "terms in its arithmetic");
  fits(plan.letters, "bytes of names, help and summaries");
  demand(plan.kernels <= ks::internal::most_kernels, 0, "it launches more than ",
         ks::internal::most_kernels, " kernels");
}

// Names are typed after --kernel, --set and --with, and are keywords in Python.
template <class Named>
void check_name(const Plan& plan, const Named& named, std::string_view what,
                std::set<std::string_view>& seen) {
  const std::string_view name = text_of(plan, named.name);
  const auto is_plain = [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_'); };
  demand(!name.empty() && std::ranges::all_of(name, is_plain), named.line, "the name of a ", what,
         " is made of letters, digits and _, which '", name, "' is not");
  demand(seen.insert(name).second, named.line, "there is a ", what, " named ", name, " already");
}

void check_names(const Plan& plan) {
  std::set<std::string_view> seen;
  for (const auto& parameter : plan.parameters) check_name(plan, parameter, "parameter", seen);
  for (const int place : further_inputs(plan))
    check_name(plan, plan.buffers[place], "parameter or an input", seen);
  seen.clear();
  for (const auto& rung : plan.rungs) check_name(plan, rung, "rung", seen);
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
    demand(buffer.use != Use::input || &buffer == input, line,
           "an operation has one input with no name; give each further one a name, as in "
           "op.input<float>(\"weights\")");
    demand((buffer.use != Use::output && buffer.use != Use::array_output) || &buffer == output,
           line, "an operation has one output");
    demand(buffer.use != Use::figures || &buffer == buffer_for(plan, Use::figures), line,
           "ask for op.figures() once");
    demand(!depends_on(plan, buffer, {Form::pass}), line, "a size cannot change from pass to pass");
    demand((&buffer != output && buffer.use != Use::further_input) ||
               !depends_on(plan, buffer,
                           {Form::block_width, Form::block_height, Form::multiprocessors}),
           line, &buffer == output ? "the output's" : "an input's",
           " size may depend only on the input's and on parameters");
  }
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
  for (const Directive& directive : directives_of(plan, every_rung))
    demand(directive.is_setup, directive.line, "this belongs to no rung; put op.rung() before it");
  for (int place = 0; place < plan.rungs.count; ++place) {
    const auto& [name, summary, block, blocks, first_directive, line] = plan.rungs[place];
    demand(text_of(plan, name) != "all", line, "a rung cannot be named all, which means every one");
    demand(block.width >= 1 && block.height >= 1 && block.height <= 1024 / block.width, line,
           "a block has from 1 to 1024 threads, not ", block.width, "x", block.height);
    demand(blocks != ks::Blocks::whole_warps || block.width % 32 == 0, line,
           "with ks::Blocks::whole_warps, a block's width is a multiple of 32");
    const std::span earlier(plan.directives.begin(), first_directive);
    demand(
        std::ranges::none_of(earlier, [&](const Directive& c) { return c.end > first_directive; }),
        line, "a rung cannot start inside another's when() or repeat");
    demand(!kernels_of(plan, place).empty(), line, "the rung ", text_of(plan, name),
           " launches no kernel");
  }
}

// Set-up is not timed and may serve many pictures, so none of a rung's work may hide in it.
void check_setup(const Plan& plan) {
  for (const Directive& directive : plan.directives) {
    for (const Directive* inner = &directive; inner < plan.directives.begin() + directive.end;
         ++inner) {
      demand(inner->is_setup == directive.is_setup, inner->line,
             "op.setup() cannot be inside a when() or a repeat; put those inside it");
    }
    for (const int place : buffers_of(plan, directive, !directive.is_setup)) {
      const Use use = plan.buffers[place].use;
      demand(!directive.is_setup || use == Use::scratch || use == Use::further_input ||
                 use == Use::flag,
             directive.line,
             "set-up runs once for any number of pictures, so it can use scratch "
             "buffers and further inputs, but not the input or the output");
      demand(directive.is_setup || use != Use::scratch || !is_filled_by_setup(plan, place),
             directive.line, "set-up fills the buffer of line ", plan.buffers[place].line,
             " only once, so a rung must take it as const");
    }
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
           each.line, parameter.name, " needs a finite .least and a finite .most above it");
    // Its slider lists the odd values, and counts whole ones in an int.
    const double furthest = each.steps == Steps::odd ? 9999 : 1e9;
    demand(each.steps == Steps::real || std::max(-each.least, each.most) <= furthest, each.line,
           parameter.name, " cannot go past ", furthest, " either way");
    for (const double value : {each.least, each.most, each.initial}) {
      demand(parameter.allows(value), each.line, parameter.name, " cannot be ", value,
             "; it must be ", parameter.allowed());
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
  demand(description.output != Kind::table, plan.built_in_line, name,
         " gives a table, which a file in format 2 cannot");
  for (const ks::internal::Parameter& each : plan.parameters) {
    demand(each.steps == Steps::built_in, each.line, "with op.redo(), the parameters are ", name,
           "'s; read them with op.parameter()");
    found_at(each.line, [&] { return description.parameter(text_of(plan, each.name)); });
  }
  const auto* input = buffer_for(plan, Use::input);
  const Kind reads = input_kind(plan);
  const bool may_read_ids = !description.ids_flag.empty();
  const bool reads_pictures = description.inputs.front() == Kind::picture;
  for (const int place : further_inputs(plan))
    demand(false, plan.buffers[place].line, name, " takes no further input");
  const bool has_bytes = shape_of(input->type).sample == Sample::u8;
  demand((has_bytes && reads == (reads_pictures ? Kind::picture : Kind::gray)) ||
             (reads == Kind::ids && may_read_ids),
         input->line, name, " reads ",
         reads_pictures ? "an rgb_input() or an rgba_input()" : "a gray_input()");
  const auto* output = output_of(plan);
  const AnyView given = shape_of(output->type);
  const Sample wanted = description.output_shape({}).sample;
  demand(keeps_size(plan) && given.sample == wanted && given.channels == Channels::gray,
         output->line, name, " gives an op.output<",
         wanted == Sample::u8 ? "unsigned char"
         : is_real(wanted)    ? "float"
                              : "unsigned",
         ">(in.width, in.height)");
  demand(plan.absolute_tolerance == 0 && plan.relative_tolerance == 0, output->line,
         "every rung of ", name, " gives the same bits, so its tolerance is {.absolute = 0}");
}

}  // namespace

void check(const Plan& plan) {
  check_room(plan);
  check_buffers(plan);
  check_names(plan);
  plan.built_in_line == 0 ? check_own_operation(plan) : check_redone_operation(plan);
  check_rungs(plan);
  check_setup(plan);
}

}  // namespace kernelscope::user_kernel
