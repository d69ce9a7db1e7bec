// The six operations behind one call, so that one test serves them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope::test {

// Each operation reads its own members.
struct Settings {
  int input_bytes = 1;  // a colour's or an id's
  bool blue_first = false;
  bool signed_ids = false;
  GrayParams gray = {};
  BlurParams blur = {};
  CannyParams canny = {};
  LabelParams label = {};
  BoxesParams boxes = {};
};

std::string describe(Operation operation, const Settings& settings);

// 0 for boxes, which writes no image.
int output_bytes(Operation operation);

struct RawView {
  std::byte* data = nullptr;
  Size size;
  std::size_t pitch = 0;
};

// What a call gives beside its image.
struct Findings {
  LabelSummary summary = {};
  std::vector<Box> boxes = {};
};

class AnyOperator {
 public:
  AnyOperator(const Version& version, Size max_size, std::uint32_t capacity);

  [[nodiscard]] Operator& base();
  template <class Typed>
  [[nodiscard]] const Typed* as() const {
    return std::get_if<Typed>(&typed_);
  }

  void call(Memory memory, RawView input, RawView output, const Settings& settings, Stream stream);
  [[nodiscard]] Findings download(Stream stream) const;

  using Typed = std::variant<Gray, Blur, Sobel, Canny, Label, Boxes>;

 private:
  Typed typed_;
};

}  // namespace kernelscope::test
