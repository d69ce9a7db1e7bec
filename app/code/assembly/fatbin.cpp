// cuobjdump could read the program itself, but it would unpack every naive.cu to one name.
#include "app/code/assembly/fatbin.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <functional>

#include "app/io/input_file.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::assembly {
namespace {

struct FatbinHeader {
  static constexpr std::uint32_t expected_magic = 0xba55ed50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t content_bytes;
};

// Gives the bytes at an offset, of a file or in memory.
using Peek = std::function<std::string_view(std::uint64_t offset, std::size_t bytes)>;

template <class Record>
Record record_at(const Peek& peek, std::uint64_t offset) {
  Record record{};
  const std::string_view bytes = peek(offset, sizeof record);
  std::memcpy(&record, bytes.data(), bytes.size());
  return record;
}

bool has_name_at(const Peek& peek, std::uint64_t offset, std::string_view name) {
  return peek(offset, name.size() + 1) == std::string(name) + '\0';
}

// Of no size if there is none.
Elf64_Shdr find_section(const Peek& peek, std::string_view name) {
  const auto elf = record_at<Elf64_Ehdr>(peek, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(peek, elf.e_shoff + index * elf.e_shentsize);
  };
  const std::uint64_t names = section(elf.e_shstrndx).sh_offset;
  for (std::uint64_t index = 0; index < elf.e_shnum; ++index) {
    const Elf64_Shdr header = section(index);
    if (has_name_at(peek, names + header.sh_name, name)) return header;
  }
  return {};
}

}  // namespace

std::size_t symbol_index(std::string_view cubin, std::string_view symbol) {
  const Peek peek = [&](std::uint64_t offset, std::size_t bytes) {
    return cubin.substr(offset, bytes);
  };
  const Elf64_Shdr symbols = find_section(peek, ".symtab");
  const std::uint64_t names = find_section(peek, ".strtab").sh_offset;
  for (std::size_t index = 0; index < symbols.sh_size / sizeof(Elf64_Sym); ++index) {
    const auto entry = record_at<Elf64_Sym>(peek, symbols.sh_offset + index * sizeof(Elf64_Sym));
    if (has_name_at(peek, names + entry.st_name, symbol)) return index;
  }
  throw Error("the machine code has no kernel " + std::string(symbol));
}

std::string own_fatbin(std::string_view file) {
  io::InputFile program("/proc/self/exe");
  const Peek peek = [&](std::uint64_t offset, std::size_t bytes) {
    return program.peek(offset, bytes);
  };
  const Elf64_Shdr section = find_section(peek, ".nv_fatbin");
  // With line information, a container holds its file's path.
  const std::string path_end = std::string(file) + '\0';
  for (std::uint64_t at = section.sh_offset; at < section.sh_offset + section.sh_size;) {
    const auto header = record_at<FatbinHeader>(peek, at);
    if (header.magic != FatbinHeader::expected_magic) {
      at += alignof(FatbinHeader);  // padding
      continue;
    }
    const std::string_view fatbin = program.peek(at, header.header_bytes + header.content_bytes);
    if (fatbin.find(path_end) != fatbin.npos) return std::string(fatbin);
    at += fatbin.size();
  }
  return {};
}

}  // namespace kernelscope::assembly
