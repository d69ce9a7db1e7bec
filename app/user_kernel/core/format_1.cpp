// The plan of a file in format 1: one rung of one kernel, whose one argument is its job.

#include <algorithm>
#include <array>
#include <charconv>

#include "app/user_kernel/core/diagnostics.hpp"
#include "app/user_kernel/core/plan.hpp"

namespace kernelscope::user_kernel {
namespace {

// A mangled name spells the template arguments 4 and -1 as "Li4E" and "Lin1E". Negative ones come
// back as -1.
std::array<int, 8> declared_values(std::string_view mangled) {
  std::array<int, 8> values{};
  for (int& value : values) {
    mangled.remove_prefix(std::min(mangled.find("Li"), mangled.size() - 2) + 2);
    value = -1;
    std::from_chars(mangled.data(), mangled.data() + mangled.size(), value);
  }
  return values;
}

void require_range(std::string_view field, int value, int least, int most) {
  if (value < least || value > most) {
    throw Mistake(0, concat("launch.", field, " must be from ", least, " to ", most));
  }
}

ks::internal::Text keep(Plan& plan, std::string_view text) {
  const ks::internal::Text kept{plan.letters.count, static_cast<int>(text.size())};
  for (const char letter : text) plan.letters.add(letter);
  return kept;
}

}  // namespace

Plan plan_of_format_1(std::string_view declared) {
  const auto [number, columns, rows, width, height, blocks, shared_bytes, halo] =
      declared_values(declared);
  if (number < 0) throw Mistake(0, std::string(required_parts));
  require_range("pixels_per_thread.width", columns, 1, 1024);
  require_range("pixels_per_thread.height", rows, 1, 1024);
  require_range("shared_bytes_per_pixel", shared_bytes, 0, 1024);
  require_range("shared_halo", halo, 0, 1024);
  require_range("block.width", width, 1, 1024);
  require_range("block.height", height, 1, 1024 / width);
  if (static_cast<ks::Blocks>(blocks) == ks::Blocks::whole_warps && width % 32 != 0) {
    throw Mistake(0, "with ks::Blocks::whole_warps, launch.block.width must be a multiple of 32");
  }
  const auto operation = static_cast<Operation>(number);

  Plan plan{.row_alignment = 128, .kernels = 1};
  plan.built_in = keep(plan, name_of(operation));
  plan.rungs.add({.block = {width, height}, .blocks = static_cast<ks::Blocks>(blocks)});
  const auto constant = [&](int value) { return plan.terms.add({static_cast<double>(value)}); };
  const auto term = [&](Form form, int left = 0, int right = 0) {
    return plan.terms.add({.left = left, .right = right, .form = form});
  };
  constant(0);
  const int one = constant(1);
  const int image_width = term(Form::width);
  const int image_height = term(Form::height);
  const int tile_width = term(Form::multiply, term(Form::block_width), constant(columns));
  const int tile_height = term(Form::multiply, term(Form::block_height), constant(rows));
  const int margins = constant(2 * halo);
  const int shared_pixels = term(Form::multiply, term(Form::add, tile_width, margins),
                                 term(Form::add, tile_height, margins));

  using ks::internal::Scalar;
  plan.buffers.add({Use::input, {}, image_width, image_height});
  if (operation != Operation::boxes) {
    plan.buffers.add({Use::output, {Scalar::natural, 1, 1}, image_width, image_height});
  }
  if (operation == Operation::canny) {
    // As wide as the output with its padding.
    const int padded = term(Form::pitch, 1);
    plan.buffers.add({Use::scratch, {Scalar::natural, 1, 4}, padded, image_height});
    const int flag = plan.buffers.add({Use::flag, {Scalar::natural, 1, 4}, one, one});
    plan.directives.add({.verb = Verb::repeat_until_clear, .subject = flag, .end = 2});
  }
  plan.directives.add(
      {.geometry = {.over = {image_width, image_height},
                    .tile = {tile_width, tile_height},
                    .shared_bytes = term(Form::multiply, shared_pixels, constant(shared_bytes))},
       .first_argument = plan.arguments.add({ks::internal::Passed::job}),
       .arguments = 1});
  return plan;
}

}  // namespace kernelscope::user_kernel
