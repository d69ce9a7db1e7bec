// What verify, bench, sweep and trace run on: an operation's settings with an input for them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/chain_flags.hpp"
#include "app/cli/options.hpp"
#include "app/io/patterns.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::cli {

struct Subject {
  std::string_view name;  // the operation's, or "chain"
  bool whole_chain = false;
  pipeline::Settings settings = {};
  AnyView input = {};
  AnyView intensity = {};   // a photo's, beside a mask
  std::string source = {};  // the file's or the pattern's name

  // "canny on photo.jpg, 3840x2160 --low 30"
  [[nodiscard]] std::string describe() const;
};

class SubjectOptions {
 public:
  // `generated_size` is that of the pattern that stands in for a missing INPUT.
  SubjectOptions(Size generated_size, bool every_id_width)
      : generated_size_(generated_size), every_id_width_(every_id_width) {}

  void add_arguments(Command& command);
  void add_options(Command& command);

  // Throws an ArgumentError for a wrong call, and reads no file.
  [[nodiscard]] std::vector<Operation> operations() const;
  [[nodiscard]] bool is_all() const { return target_ == "all"; }
  [[nodiscard]] bool is_chain() const { return target_ == "chain"; }

  // Reads or generates the input, which lasts as long as each call. Boxes has a subject for each
  // width of id.
  void for_each(Operation operation, const std::function<void(const Subject&)>& visit);

 private:
  [[nodiscard]] pipeline::Settings settings_for(Operation operation) const;
  [[nodiscard]] bool input_is_picture() const;
  [[nodiscard]] const std::string& mask_path() const { return mask_.empty() ? input_ : mask_; }
  [[nodiscard]] const io::PatternInfo& pattern() const;
  [[nodiscard]] AnyImage fitted(const AnyView& image) const;
  [[nodiscard]] AnyImage load_picture() const;
  [[nodiscard]] AnyImage load_intensity(Size size) const;
  [[nodiscard]] AnyImage load_mask() const;
  [[nodiscard]] std::vector<int> id_widths(int own) const;

  Size generated_size_;
  bool every_id_width_;
  std::string target_;
  std::string input_;
  std::string mask_;
  std::string photo_;
  std::string pattern_;
  std::optional<Size> size_;
  std::uint32_t seed_ = 0;
  std::vector<int> id_bytes_;
  ChainFlags chain_;
  io::ReadOptions read_;
  AnyImage picture_;  // most operations share it
};

}  // namespace kernelscope::cli
