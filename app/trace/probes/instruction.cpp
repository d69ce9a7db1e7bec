#include "app/trace/probes/instruction.hpp"

#include <algorithm>
#include <array>

#include "app/base/text.hpp"

namespace kernelscope::trace {
namespace {

using Words = std::vector<std::string_view>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

Words split_at(std::string_view text, char mark) {
  Words parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(mark, begin), text.size());
    parts.push_back(trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\n[{"));
  text = trim(text.substr(word.size()));
  return word;
}

// From an opcode's parts, such as "v4" and "u32", or "f16x2".
int bytes_moved(const Words& opcode) {
  std::int64_t bits = 0;
  std::int64_t values = 1;
  for (std::string_view part : opcode) {
    if (part.starts_with("bf")) part.remove_prefix(1);
    const std::int64_t number = part.empty() ? 0 : leading_number(part.substr(1));
    if (number == 0) continue;
    if (part.front() == 'v') values = number;
    if (is_one_of(part.substr(0, 1), {"b", "u", "s", "f"}))
      bits = part.ends_with("x2") ? 2 * number : number;
  }
  return static_cast<int>(values * bits / 8);
}

// At the first address in the text, which is "[base]" or "[base+offset]".
Operand operand_in(std::string_view text, std::optional<Space> space, Access access, int bytes) {
  const std::string_view rest = text_after(text, "[");
  const std::string_view address = rest.substr(0, rest.find(']'));
  return {space, access, bytes, trim(address.substr(0, address.find('+'))),
          text_after(address, "+")};
}

// cp.async.ca.shared.global [to], [from], bytes{, bytes to read}{, cache policy}
void read_copy(Instruction& instruction, const Words& opcode) {
  if (std::ranges::count(opcode, "bulk") > 0) instruction.unmodelled = "bulk copies";
  if (opcode.size() < 3 || !is_one_of(opcode[2], {"ca", "cg"})) return;
  Words parts = instruction.operands;
  if (std::ranges::count(opcode, "L2::cache_hint") > 0) parts.pop_back();
  const auto bytes = static_cast<int>(leading_number(parts.at(2)));
  Operand source = operand_in(parts[1], Space::global, Access::load, bytes);
  if (parts.size() > 3) source.unless_zero = parts[3];
  instruction.accesses = {source, operand_in(parts[0], Space::shared, Access::store, bytes)};
}

void read_access(Instruction& instruction, const Words& opcode, std::string_view operands) {
  std::optional<Space> space;
  for (const std::string_view part : opcode) {
    if (part == "const" || part.starts_with("param")) space = Space::constant;
    if (part == "local") space = Space::local;
    if (part == "shared::cluster") instruction.unmodelled = "a cluster's shared memory";
    if (part == "bulk") instruction.unmodelled = "bulk copies";
    if (part == "global") space = Space::global;
    if (part == "shared" || part == "shared::cta") space = Space::shared;
  }
  if (!instruction.unmodelled.empty()) return;
  const Access access = opcode.front().starts_with("ld") ? Access::load
                        : opcode.front() == "st"         ? Access::store
                                                         : Access::atomic;
  Operand operand = operand_in(operands, space, access, bytes_moved(opcode));
  // A constant at a fixed address is an operand in machine code, and no load.
  if (space == Space::constant && (access != Access::load || !operand.base.starts_with('%')))
    return;
  if (access == Access::store) {
    const std::string_view rest = text_after(text_after(operands, "]"), ",");
    operand.value = rest.substr(0, rest.starts_with('{') ? rest.find('}') + 1 : rest.find(','));
  }
  instruction.accesses = {operand};
}

}  // namespace

bool Instruction::has(std::initializer_list<std::string_view> parts) const {
  return std::ranges::find_first_of(opcode, parts) != opcode.end();
}

Instruction read_instruction(std::string_view text) {
  Instruction instruction;
  if (text.starts_with('@')) instruction.guard = take_word(text).substr(1);
  const Words& opcode = instruction.opcode = split_at(take_word(text), '.');
  instruction.operands = split_at(text, ',');
  const std::string_view name = opcode.front();
  instruction.ends_stretch = is_one_of(name, {"bra", "brx", "ret", "exit", "trap"});
  if (is_one_of(name, {"ld", "ldu", "st", "atom", "red"})) read_access(instruction, opcode, text);
  if (name == "cp") read_copy(instruction, opcode);
  if (is_one_of(name, {"prefetch", "prefetchu"})) instruction.unmodelled = "prefetches";
  if (is_one_of(name, {"tex", "tld4", "suld", "sust", "sured"}))
    instruction.unmodelled = "textures";
  if (is_one_of(name, {"ldmatrix", "stmatrix", "mma", "wmma", "wgmma"}))
    instruction.unmodelled = "matrix instructions";
  return instruction;
}

}  // namespace kernelscope::trace
