#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "app/io/output/output_file.hpp"

#include "app/base/words.hpp"

namespace kernelscope::cli {

void print_result(std::string_view text) { io::write_file("-", text); }

void print_notice(std::string_view message) {
  print_detail(fmt::format("kernelscope: {}\n", message));
}

void print_detail(std::string_view text) {
  // There is nowhere left to report that this failed.
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::string to_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_text(BlockShape block) { return to_text(Size{block.width, block.height}); }

std::string duration_text(double microseconds) { return time_text(microseconds, "us"); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace kernelscope::cli
