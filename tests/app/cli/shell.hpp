// Runs the real program from a shell in an empty folder, as a user would. Calls that name no
// version run on the GPU where there is one.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "app/base/temporary_folder.hpp"
#include "tests/support/content.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

using Lines = std::vector<std::string>;
using Record = std::map<std::string, std::string>;

Lines lines_of(const std::string& text);

// The rows of CSV that has no quotes, by the header's names.
std::vector<Record> records_of(const std::string& csv);

testing::AssertionResult holds(const std::string& text, const std::string& part);

class Shell : public testing::Test {
 protected:
  Shell();

  // In the script, `kernelscope` is the program and $DATA the folder of real files. There is no
  // display.
  Outcome shell(const std::string& script);

  // Each runs `kernelscope ARGUMENTS`, and expects that exit status.
  Outcome succeeds(const std::string& arguments) { return ends_with(0, arguments); }
  Outcome fails(const std::string& arguments) { return ends_with(1, arguments); }
  Outcome is_refused(const std::string& arguments) { return ends_with(2, arguments); }

  // `boxes --format csv`, as rows of id,x0,y0,x1,y1,area.
  Lines boxes(const std::string& arguments, const std::string& command = "boxes");

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  // Three bytes a pixel are a colour picture; any other width is gray, or ids.
  void save(const std::string& name, Pixels pixels) const;
  [[nodiscard]] Pixels load_ids(const std::string& name) const;

  // Every file below a folder, hidden ones too, sorted.
  Lines files_in(const std::string& folder);

  std::string missing_program(const std::string& name);

  // Runs a script with NumPy as np, and expects it to succeed. The usual Python has tifffile and
  // pycocotools.
  std::string run_python(const std::string& script, const std::string& python = "");
  std::string missing_python();

  // A distribution's OpenCV, Pillow and scikit-image belong to the distribution's Python.
  static std::string system_python();
  std::string missing_image_modules();

 private:
  Outcome ends_with(int status, const std::string& arguments);

  TemporaryFolder root_;
  std::string folder_;
};

}  // namespace kernelscope::test
