// PTX or SASS as kernels of instructions, each tied to the source lines that it came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope::assembly {

enum class Language : std::uint8_t { ptx, sass };

struct Place {
  std::string file = {};
  int line = 0;
  std::shared_ptr<const Place> inlined_at = {};  // null in the kernel's own body
};

// Bytes of a text.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
};

struct Statement {
  std::string text = {};
  std::shared_ptr<const Place> place = {};  // null where the compiler names none
  bool is_label = false;
  Span span = {};    // in PTX: as it is written, without the semicolon
  int ptx_line = 0;  // on which it begins, or in SASS which it came from; 0 if none is named

  // The innermost line of that file which it came from, or 0.
  [[nodiscard]] int line_in(std::string_view file) const;
  // Directly, or through a call there that was inlined.
  [[nodiscard]] bool comes_from(std::string_view file, int line) const;
};

// A kernel, or in PTX a function that was not inlined. In SASS, such a function follows each
// caller.
struct Routine {
  std::string name = {};  // as in "walk_staged<2>"
  bool is_kernel = true;
  std::vector<Statement> statements = {};
  std::string symbol = {};  // its mangled name
  // In PTX: all of its text, and where its opening brace is.
  Span span = {};
  std::size_t brace = 0;

  // The first place in its own body, if it has any.
  [[nodiscard]] const Place* start() const;
  [[nodiscard]] int instructions() const;
  // How many come from each line of that file, by its number. Later lines have none.
  [[nodiscard]] std::vector<int> instructions_by_line(std::string_view file) const;
};

struct Assembly {
  int architecture = 0;
  // Kernels first, in the order of the version's files and lines. A place is in one of those files
  // or in the kernel's, by that name, or else has a bare file name.
  std::vector<Routine> routines = {};
};

// Gives the name to use for a path in the compiler's line table.
using FileNamer = std::function<std::string(std::string_view path)>;

struct Ptx {
  std::vector<Routine> routines = {};
  std::vector<std::shared_ptr<const Place>> places = {};  // of each line of its text
};

// Both keep the routines in the text's order, and leave out directives.
Ptx parse_ptx(std::string_view text, const FileNamer& name_file);
// Without the other kernels, but with every line where it was. Empty if it has none of that name.
std::string only_kernel(std::string_view ptx, std::string_view symbol);
// The text is that of `nvdisasm -c -gp`, on code made from that PTX. The padding after each kernel
// is left out.
std::vector<Routine> parse_sass(std::string_view text, const Ptx& ptx);

}  // namespace kernelscope::assembly
