#include "tests/app/cli/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "app/io/output/write.hpp"
#include "app/io/read.hpp"
#include "app/recipes/recipe.hpp"

namespace kernelscope::test {
namespace {

std::string absolute_word(const std::string& path) {
  return shell_word(std::filesystem::absolute(path).string());
}

std::string program() {
  const char* named = std::getenv("KERNELSCOPE_PROGRAM");
  return named != nullptr ? named : DEFAULT_PROGRAM;
}

Lines split(const std::string& text, char separator) {
  Lines parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

Lines lines_of(const std::string& text) { return split(text, '\n'); }

std::vector<Record> records_of(const std::string& csv) {
  const Lines lines = lines_of(csv);
  std::vector<Record> records;
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const Lines names = split(lines.front(), ',');
    const Lines values = split(lines[row] + ',', ',');
    EXPECT_EQ(values.size(), names.size()) << lines[row];
    Record& record = records.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) record[names[i]] = values.at(i);
  }
  return records;
}

testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "there is no\n" << part << "\nin\n" << text;
}

Shell::Shell() : folder_(root_ / "work") { std::filesystem::create_directory(folder_); }

Outcome Shell::shell(const std::string& script) {
  const std::string line = fmt::format(
      "cd {} && unset DISPLAY WAYLAND_DISPLAY && export PROGRAM={} DATA={} XDG_CONFIG_HOME={} && "
      "kernelscope() {{ \"$PROGRAM\" \"$@\"; }} && ( {}\n) < /dev/null > ../out 2> ../err",
      absolute_word(folder_), absolute_word(program()), absolute_word(data_folder()),
      absolute_word(root_.path()), script);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

Outcome Shell::ends_with(int status, const std::string& arguments) {
  Outcome outcome = shell("kernelscope " + arguments);
  EXPECT_EQ(outcome.status, status) << "kernelscope " << arguments << '\n' << outcome.err;
  return outcome;
}

Lines Shell::boxes(const std::string& arguments, const std::string& command) {
  Lines rows;
  const Outcome outcome = succeeds(command + " --format csv " + arguments);
  for (Record& box : records_of(outcome.out)) {
    rows.push_back(fmt::format("{},{},{},{},{},{}", box["id"], box["x0"], box["y0"], box["x1"],
                               box["y1"], box["area"]));
  }
  return rows;
}

void Shell::write(const std::string& name, const std::string& bytes) const {
  io::write_file(path(name), bytes);
}

std::string Shell::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(name.starts_with('/') ? name : path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

void Shell::save(const std::string& name, Pixels pixels) const {
  HostIdView ids = pixels.view();
  ids.bytes_per_id = pixels.pixel_bytes;
  if (pixels.pixel_bytes == 3) {
    io::write_picture(path(name),
                      HostColorView{pixels.bytes.data(), ids.width, ids.height, ids.pitch});
  } else {
    io::write_ids(path(name), ids);
  }
}

Pixels Shell::load_ids(const std::string& name) const {
  const io::Mask mask = io::read_mask(path(name));
  return paint(
      mask.size, [&](int x, int y) { return io::id_at(mask.view(), x, y); }, mask.bytes_per_id);
}

Lines Shell::files_in(const std::string& folder) {
  return lines_of(
      shell(fmt::format("find {} -type f -printf '%P\\n' | LC_ALL=C sort", folder)).out);
}

std::string Shell::run_python(const std::string& script, const std::string& python) {
  write("../script.py", "import numpy as np\n" + script);
  const Outcome outcome =
      shell((python.empty() ? absolute_word(TEST_PYTHON) : python) + " ../script.py");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

std::string Shell::missing_python() { return missing_program(absolute_word(TEST_PYTHON)); }

std::string Shell::system_python() {
  const char* named = std::getenv("KERNELSCOPE_PYTHON");
  return named != nullptr ? named : "/usr/bin/python3";
}

std::string Shell::missing_image_modules() {
  const bool has_them = shell(system_python() + " -c 'import cv2, PIL, skimage'").status == 0;
  return has_them ? "" : system_python() + " lacks OpenCV, Pillow or scikit-image";
}

std::string Shell::missing_program(const std::string& name) {
  return shell("command -v " + name).status == 0 ? "" : name + " is not installed";
}

}  // namespace kernelscope::test
