// What verify, bench, sweep and trace run on: an operation's settings with an input for them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/arguments/chain_flags.hpp"
#include "app/cli/arguments/options.hpp"
#include "app/measure/sam_calls.hpp"
#include "app/scenes/patterns.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::cli {

struct Subject {
  std::string_view name;  // the operation's, a SAM call's, or "chain"
  PrepareWorkload workload = last_step;
  bool is_sam = false;  // its call takes the place of the settings' last step
  Settings settings = {};
  ChainInput input = {};
  std::string source = {};  // the file's or the pattern's name

  // "canny on photo.jpg, 3840x2160 --low 30"
  [[nodiscard]] std::string describe() const;

  // Of a picture's stored values, unless they were mapped to 8 bits.
  [[nodiscard]] int bits() const {
    return 8 * bytes_of(input.facts.scale ? input.facts.stored_sample : input.pixels.sample);
  }
};

class SubjectOptions {
 public:
  // How the commands differ.
  struct Manner {
    Size generated_size;  // of the pattern that stands in for a missing INPUT
    bool every_id_width = false;
    bool takes_batches = false;
    bool takes_sam = false;
  };

  SubjectOptions(Manner manner) : manner_(manner) {}

  void add_arguments(Command& command);
  void add_options(Command& command);

  // The target's, if that is a file. It comes before the calls below.
  void take_file(SharedKernel kernel);

  // Any file whose rungs are to run, as they take only 8 bits.
  void expect_rungs_of(SharedKernel kernel) { users_rungs_ = std::move(kernel); }

  // Throws an ArgumentError for a wrong call, and reads no file.
  [[nodiscard]] std::vector<Operation> operations() const;
  [[nodiscard]] bool is_file() const { return user_kernel::names_a_file(target_); }
  [[nodiscard]] const std::string& target() const { return target_; }
  [[nodiscard]] bool is_all() const { return target_ == "all"; }
  [[nodiscard]] bool is_chain() const { return target_ == "chain"; }
  [[nodiscard]] bool is_sam() const { return manner_.takes_sam && target_ == "sam"; }
  [[nodiscard]] bool is_batch() const { return batch_.has_value(); }

  // Reads or generates the input, which lasts as long as each call. Boxes has a subject for each
  // width of id.
  void for_each(Operation operation, const std::function<void(const Subject&)>& visit);

 private:
  struct LoadedPicture {
    scenes::Pattern pattern = {};
    io::ReadOptions reading = {};
    AnyImage pixels{};
    AnyImage stored{};
    io::PictureFacts facts = {};
    AnyImage stored_colors{};
    Size whole = {};
    double middle = 0;  // of its values, as a level
  };

  [[nodiscard]] Settings settings_for(Operation operation, double level) const;
  [[nodiscard]] bool input_is_picture() const;
  [[nodiscard]] bool needs_level() const;
  [[nodiscard]] const std::string& mask_path() const { return mask_.empty() ? input_ : mask_; }
  [[nodiscard]] const scenes::PatternInfo& pattern(Operation operation) const;
  [[nodiscard]] Size generated_size() const;
  [[nodiscard]] AnyImage fitted(const AnyView& image) const;
  [[nodiscard]] AnyImage copies_of(const AnyView& image) const;
  [[nodiscard]] LoadedPicture load_picture(scenes::Pattern pattern,
                                           const io::ReadOptions& reading) const;
  [[nodiscard]] AnyImage load_intensity(Size size) const;
  [[nodiscard]] AnyImage load_mask(scenes::Pattern pattern, Size& whole) const;
  [[nodiscard]] std::vector<int> id_widths(int own) const;

  Manner manner_;
  std::string target_;
  SharedKernel file_;
  SharedKernel users_rungs_;
  bool deepens_ = false;
  UsersChoices choices_;
  std::vector<Step> users_step_;  // none for a built-in operation
  std::string input_;
  std::string mask_;
  std::string photo_;
  std::string pattern_;
  std::optional<Size> size_;
  std::optional<int> batch_;
  std::uint32_t seed_ = 0;
  std::vector<int> id_bytes_;
  ChainFlags chain_;
  io::ReadOptions read_;
  std::optional<LoadedPicture> picture_;  // most operations share it
};

}  // namespace kernelscope::cli
