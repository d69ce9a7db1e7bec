// Small helpers for file names and text files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelscope::io {

// ASCII letters only.
std::string lower_case(std::string_view text);

// The last part of a path.
std::string_view name_of(std::string_view path);

// With its dot, as written; empty if there is none.
std::string_view extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);

// Without spaces and tabs at either end.
std::string_view trim(std::string_view text);

// UTF-16 with a byte-order mark, as PowerShell and Excel save it, becomes UTF-8. Other bytes stay.
std::string without_utf16(std::string_view bytes);

// Also takes text that is not UTF-8 for Latin-1. Not for paths, which may hold any bytes.
std::string as_utf8(std::string_view bytes);

// The lines of UTF-8 text, whatever ends them, without a byte-order mark.
std::vector<std::string_view> split_lines(std::string_view text);

// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// Quoted only if it must be.
std::string csv_field(std::string_view text);

}  // namespace kernelscope::io
