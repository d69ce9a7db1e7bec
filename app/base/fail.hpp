// Throwing a cause where the file's name is unknown, and adding the name further up.
#pragma once

#include <fmt/format.h>

#include <new>
#include <string>

#include "app/base/error.hpp"

namespace kernelscope {

[[noreturn]] void throw_cause(fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw_cause(format, fmt::make_format_args(arguments...));
}

[[noreturn]] void fail_cut_short();
[[noreturn]] void fail_to_read();  // for the reason in errno

// The words for an errno value.
std::string system_message(int error);

// Runs `work`, and turns what it throws into a FileError.
template <class Work>
auto naming_errors(const std::string& name, Work work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw FileError(name, "there is not enough memory for this image");
  } catch (const Error& error) {
    throw FileError(name, error.what());
  }
}

}  // namespace kernelscope
