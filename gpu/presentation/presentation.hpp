// How the program presents an operation: its options, sliders, examples and scripts. Each
// operation's folder has its own in presentation.cpp, which is no part of the installed library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/description.hpp"

namespace kernelscope {

// How a parameter appears on the command line and in the window.
struct Appearance {
  enum class Role : std::uint8_t {
    plain,
    cuts,      // a level on the inspector's histogram
    switches,  // giving its option puts the operation in a command's chain
    enables,   // so does giving it another value than the initial one
    shared,    // its option sets it in every step that has it
    // One option gives this and the next control, as LO,HI. The second's name is only a key.
    starts_range,
    ends_range
  };

  // Whether it is one of the picture's values, or a difference of two. Its slider then follows the
  // picture.
  enum class Unit : std::uint8_t { own, value, difference };

  std::string_view option = {};
  std::string_view label = {};
  Role role = Role::plain;
  Unit unit = Unit::own;
  double slider_end = 0;                           // if below the parameter's `most`
  std::vector<std::string_view> word_labels = {};  // one for each of the parameter's words
  bool wraps = false;  // the range that it starts may start above its end
};

// A parameter that users set. A chain sets the others.
struct Control : Parameter, Appearance {
  [[nodiscard]] std::string_view label_of(const Word& word) const {
    return word_labels.at(&word - words.data());
  }
};

// A look inside an operation, for display: the histogram that its levels cut, and any views of
// its own, which share one 32-bit cell a pixel. No level that cuts changes either.
struct Inspector {
  struct OwnView {
    std::string_view name = {};
    bool sparse = false;  // it marks some pixels, and the picture shows between them
  };
  static constexpr int bins = 512;
  // How the values of a deep input fall into those.
  struct Binning {
    int first = 0;
    int width = 1;
  };

  std::string_view counted = {};  // what the histogram counts; empty if it has none
  int bin_width = 1;
  std::vector<OwnView> views = {};
  // `counts` has `bins` entries, and lies with `cells` in the input's memory. Null if there is
  // nothing to look at.
  void (*run)(const AnyView& input, const AnyView& cells, std::uint32_t* counts,
              const Values& values, Binning binning, Stream stream) = nullptr;
  std::string (*text)(int view, std::uint32_t cell, const Values& values) = nullptr;
};

struct Presentation {
  std::string_view purpose = {};  // a sentence on what it does as a step of a chain
  std::string_view result = {};   // one word for the output: "edges"
  std::vector<Control> controls = {};
  std::vector<std::string_view> examples = {};  // of its command

  // A command's options put their steps in rising order. Those of one order are alternatives.
  int order = 0;
  std::string_view source = {};        // what --from calls it
  std::vector<Operation> brings = {};  // optional steps that a command runs before it by default

  // The OpenCV or NumPy statements that it equals, from the variable `input` to the one that
  // `result` names.
  std::string (*python)(const Values& values, std::string_view input) = nullptr;
  // The integers that its kernels derive from the values, which a user's kernel is given too.
  std::vector<int> (*constants)(const Values& values) = nullptr;
  Inspector inspector = {};

  // Null if users do not set that parameter.
  [[nodiscard]] const Control* control(std::string_view name) const;
};

const Presentation& presentation_of(Operation operation);

inline const std::vector<Control>& controls_of(Operation operation) {
  return presentation_of(operation).controls;
}

// For an operation from add_operation(), before any other thread hears of it.
void add_presentation(Operation operation, Presentation presentation);

}  // namespace kernelscope
