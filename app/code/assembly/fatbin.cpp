// cuobjdump could read the program itself, but it would unpack every naive.cu to one name.
#include "app/code/assembly/fatbin.hpp"

#include <elf.h>

#include <cstdint>

#include "app/io/input_file.hpp"

namespace kernelscope::assembly {
namespace {

struct FatbinHeader {
  static constexpr std::uint32_t expected_magic = 0xba55ed50;

  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t content_bytes;
};

template <class Record>
Record record_at(io::InputFile& file, std::uint64_t offset) {
  Record record{};
  file.read(offset, &record, sizeof record);
  return record;
}

// Of no size if there is none.
Elf64_Shdr find_section(io::InputFile& program, const std::string& name) {
  const auto elf = record_at<Elf64_Ehdr>(program, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(program, elf.e_shoff + index * elf.e_shentsize);
  };
  const std::uint64_t names = section(elf.e_shstrndx).sh_offset;
  for (std::uint64_t index = 0; index < elf.e_shnum; ++index) {
    const Elf64_Shdr header = section(index);
    if (program.peek(names + header.sh_name, name.size() + 1) == name + '\0') return header;
  }
  return {};
}

}  // namespace

std::string own_fatbin(std::string_view file) {
  io::InputFile program("/proc/self/exe");
  const Elf64_Shdr section = find_section(program, ".nv_fatbin");
  // With line information, a container holds its file's path.
  const std::string path_end = std::string(file) + '\0';
  for (std::uint64_t at = section.sh_offset; at < section.sh_offset + section.sh_size;) {
    const auto header = record_at<FatbinHeader>(program, at);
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
