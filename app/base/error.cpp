// The wording that all file errors share.
#include "app/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "app/base/fail.hpp"

namespace kernelscope {

FileError::FileError(const std::string& name, const std::string& cause)
    : Error(printable(name + ": " + cause)) {}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return result;
}

void throw_cause(fmt::string_view format, fmt::format_args arguments) {
  throw Error(fmt::vformat(format, arguments));
}

void fail_cut_short() { fail("the file is cut short; copy or download it again"); }

void fail_to_read() { fail("cannot read it: {}", system_message(errno)); }

std::string system_message(int error) { return std::generic_category().message(error); }

}  // namespace kernelscope
