// Which values and types of input the tests try. They come from each operation's description.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernelscope/description.hpp"

namespace kernelscope::test {

struct Variant {
  std::vector<std::pair<std::string_view, double>> values = {};  // the rest are the initial ones
  int input_bytes = 1;                                           // a colour's or an id's
  bool blue_first = false;
  bool signed_ids = false;
  int intensity_bytes = 0;     // of a second input, whose 4 or 8 are reals
  Sample sample = Sample::u8;  // of a picture's channels, or of gray

  [[nodiscard]] Values values_for(Operation operation) const;
  [[nodiscard]] Kind input_kind(Operation operation) const { return values_for(operation).input(); }
  // Those bytes as the operation's input, as its intensity, or as its output.
  [[nodiscard]] AnyView input_at(Operation operation, void* data, Size size, std::size_t pitch,
                                 Memory memory) const;
  [[nodiscard]] AnyView intensity_at(void* data, Size size, std::size_t pitch, Memory memory) const;
  // What the output's type goes by.
  [[nodiscard]] Sample output_sample(Operation operation) const;
  [[nodiscard]] std::string describe(Operation operation) const;
  [[nodiscard]] bool suits(const Version& version) const {
    return depth_of(sample) <= version.depth;
  }
};

AnyView output_at(Operation operation, void* data, Size size, std::size_t pitch, Memory memory,
                  Sample input = Sample::u8);

// 0 for a table.
int output_bytes(Operation operation, Sample input = Sample::u8);

// The few that are likely to take different paths through a version, the commonest first.
std::vector<Variant> main_variants(Operation operation);
std::vector<Variant> main_variants(const Version& version);  // those that it takes

// Every choice, crossed with the extremes and the middle of every number.
std::vector<Variant> all_variants(Operation operation);

}  // namespace kernelscope::test
