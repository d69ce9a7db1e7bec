// A window that counts objects, with a terminal to run what it copies.
#pragma once

#include <GLFW/glfw3.h>

#include <sstream>

#include "app/io/output/write.hpp"
#include "tests/app/cli/shell.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {

struct Terminal : Shell {
  using Shell::missing_image_modules;
  using Shell::missing_python;
  using Shell::read;
  using Shell::run_python;
  using Shell::shell;
  using Shell::system_python;

  void TestBody() override {}
};

class Count : public Window {
 protected:
  std::int64_t count() {
    driver->until_shown();
    return driver->results().snapshot->count().value_or(-1);
  }

  std::string copied(const std::string& keys) {
    driver->press(keys);
    return glfwGetClipboardString(nullptr);
  }

  std::string printed_by(const std::string& command) {
    const Outcome outcome = Terminal().shell(command + " --format csv");
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  // The export, the copied command and the copied script give one table.
  void expect_one_table(const std::string& exported) {
    driver->until_shown();
    driver->press("ctrl+e");
    driver->until_rest();
    const std::string table = text_of(scratch / exported);
    EXPECT_EQ(printed_by(copied("ctrl+c")), table);
    Terminal terminal;
    SKIP_BECAUSE(terminal.missing_image_modules());
    terminal.run_python(copied("ctrl+shift+c"), Terminal::system_python());
    const Lines script = lines_of(terminal.read("measure.csv"));
    const std::vector<Record> rows = records_of(table);
    ASSERT_EQ(script.size(), rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::istringstream cells(script[row]);
      for (const char* name :
           {"id",         "x0",         "y0",         "x1",          "y1",
            "area",       "centroid_x", "centroid_y", "diameter",    "perimeter",
            "major_axis", "minor_axis", "angle",      "circularity", "min",
            "max",        "mean",       "sum",        "std",         "area_scaled"}) {
        std::string cell;
        if (!rows[row].contains(name)) continue;
        std::getline(cells, cell, ',');
        ASSERT_NEAR(std::stod(cell), std::stod(rows[row].at(name)), 1e-6)
            << name << " of row " << row;
      }
    }
  }

  // Squares of 1, 4, 9, 16 and 25 pixels, with ids 9, 9, 7, 7 and 5.
  std::string write_squares(const std::string& name) {
    Pixels ids = paint({100, 60}, [](int x, int y) {
      const int side = x / 20 + 1;
      return x % 20 >= 5 && x % 20 < 5 + side && y >= 20 && y < 20 + side ? 9 - x / 40 * 2 : 0;
    });
    return io::write_ids(scratch / name, ids.view());
  }
};

}  // namespace kernelscope::test
