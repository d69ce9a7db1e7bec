// Small helpers for file names and text files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

// ASCII letters only.
std::string lower_case(std::string_view text);

// The last part of a path.
std::string_view file_name_of(std::string_view path);

// With its dot, as written; empty if there is none.
std::string_view extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);

// Without spaces and tabs at either end.
std::string_view trim(std::string_view text);

// What follows the first `mark`, trimmed; empty if there is none.
std::string_view text_after(std::string_view text, std::string_view mark);

// 0 if the text starts with none.
std::int64_t leading_number(std::string_view text);

// Takes UTF-8, or UTF-16 with its byte-order mark, and gives UTF-8 without a mark. Anything else
// throws a cause without the file's name.
std::string decode_text(std::string_view bytes);

// The same for code and lists of paths, where bytes that are not UTF-8 stay as they are.
std::string decode_keeping_bytes(std::string_view bytes);

// The lines of UTF-8 text, whatever ends them.
std::vector<std::string_view> split_lines(std::string_view text);

bool is_utf8(std::string_view bytes);

// A byte that is not UTF-8 becomes U+FFFD and its two hex digits, so that names which differ stay
// different.
std::string as_utf8(std::string_view bytes);

// as_utf8(), with JSON's quotes and escapes. In json.cpp.
std::string json_string(std::string_view text);

// Quoted only if it must be.
std::string csv_field(std::string_view text);

// The same, with ./ before a path that a spreadsheet would take for a formula.
std::string csv_path(std::string_view path);

}  // namespace kernelscope
