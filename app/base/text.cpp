// Small helpers for file names and text files.
#include "app/base/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "gpu/runtime/text.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope {
namespace {

// Appends the bytes to `text` as UTF-8, up to the first that is not valid in that encoding, and
// returns the rest.
std::string_view convert(std::string_view bytes, const char* encoding, std::string& text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1))
    throw Error(detail::concat("iconv cannot read ", encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::size_t room = 2 * bytes.size();
  text.resize(text.size() + room);
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data() + text.size() - room;
  std::size_t left = bytes.size();
  iconv(converter, &from, &left, &to, &room);
  text.resize(text.size() - room);
  return {from, left};
}

bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string_view without_utf8_mark(std::string_view bytes) {
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return result;
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? std::string_view() : name.substr(dot);
}

std::string_view without_extension(std::string_view path) {
  return path.substr(0, path.size() - extension_of(path).size());
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : trim(text.substr(at + mark.size()));
}

std::int64_t leading_number(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string decode_text(std::string_view bytes) {
  const char* encoding = has_utf16_mark(bytes) ? "UTF-16" : "UTF-8";
  std::string text;
  if (!convert(without_utf8_mark(bytes), encoding, text).empty()) {
    throw Error(detail::concat("line ", split_lines(text + '?').size(), " is not ", encoding,
                               "; save the file as UTF-8, which a spreadsheet calls CSV UTF-8"));
  }
  return text;
}

std::string decode_keeping_bytes(std::string_view bytes) {
  return has_utf16_mark(bytes) ? decode_text(bytes) : std::string(without_utf8_mark(bytes));
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

bool is_utf8(std::string_view bytes) {
  std::string text;
  return convert(bytes, "UTF-8", text).empty();
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  for (; !(bytes = convert(bytes, "UTF-8", text)).empty(); bytes.remove_prefix(1)) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto byte = static_cast<unsigned char>(bytes.front());
    text += detail::concat("\uFFFD", digits[byte / 16], digits[byte % 16]);
  }
  return text;
}

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_path(std::string_view path) {
  const bool is_formula = path.find_first_of("=+-@\t\r") == 0;
  return csv_field((is_formula ? "./" : "") + std::string(path));
}

}  // namespace kernelscope
