// The header of NumPy's .npy, versions 1 to 3.
#include "app/io/codecs/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "app/base/fail.hpp"

namespace kernelscope::io {
namespace {

constexpr std::size_t longest_header = 1U << 16U;

[[noreturn]] void fail_header() { fail("the .npy header is corrupt"); }

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

// The header is a Python dictionary. This is the text from a key's value onwards.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t at = header.find(key);
  if (at == std::string_view::npos) fail_header();
  const std::string_view rest = skip(header.substr(at + key.size()), "'\" ");
  if (!rest.starts_with(':')) fail_header();
  return skip(rest, ": ");
}

NpyElement parse_element(std::string_view text) {
  if (text.starts_with('[')) fail("this .npy holds records; save one plain array with numpy.save");
  text = skip(text, "'\"");
  const std::string_view name =
      text.substr(0, std::min<std::size_t>(text.find_first_of("'\""), 16));
  const std::string_view code = skip(name, "<>|=");
  const int bytes = code.size() == 2 ? code[1] - '0' : 0;
  const bool big_endian = name.starts_with('>');
  if (code == "b1") return {.type = {}, .boolean = true};
  if (bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8) {
    if (code[0] == 'u') return {{bytes, Number::unsigned_integer}, big_endian};
    if (code[0] == 'i') return {{bytes, Number::signed_integer}, big_endian};
    if (code[0] == 'f' && bytes > 1) return {{bytes, Number::real}, big_endian};
  }
  if (code.starts_with('O')) {
    fail("this .npy holds pickled Python objects; save the array alone with numpy.save");
  }
  fail("this .npy holds the type '{}'; save integers, booleans or floats", name);
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
  if (!text.starts_with('(')) fail_header();
  std::vector<std::uint64_t> shape;
  for (text = skip(text, "( "); !text.starts_with(')'); text = skip(text, "L, ")) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc()) fail_header();
    text.remove_prefix(end - text.data());
  }
  return shape;
}

}  // namespace

NpyHeader::NpyHeader(InputFile& source) {
  const std::uint32_t version = source.little_endian(6, 1);
  if (version < 1 || version > 3) fail("version {} of .npy is not known; 1 to 3 are", version);
  const int length_bytes = version == 1 ? 2 : 4;
  const std::uint64_t header_offset = 8 + length_bytes;
  const std::size_t header_bytes = source.little_endian(8, length_bytes);
  source.require(header_offset, header_bytes);
  if (header_bytes > longest_header) fail_header();
  const std::string header(source.peek(header_offset, header_bytes));

  element = parse_element(value_of(header, "descr"));
  const std::string_view order = value_of(header, "fortran_order");
  fortran_order = order.starts_with("True");
  if (!fortran_order && !order.starts_with("False")) fail_header();
  shape = parse_shape(value_of(header, "shape"));
  data_offset = header_offset + header_bytes;
}

}  // namespace kernelscope::io
