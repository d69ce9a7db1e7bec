// Declaring commands and their options. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace kernelscope::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;     // an input, an output or the GPU failed
inline constexpr int exit_wrong_call = 2;  // an ArgumentError that reaches main()

// Gets an option's text once for each time that it is given. May throw an ArgumentError, whose
// message then follows the option's name.
using Setter = std::function<void(const std::string&)>;

// CLI11 checks each option against all the others, so only the command that runs is given its own.
using Declarations = std::vector<std::function<void(CLI::App&)>>;

class Command {
 public:
  explicit Command(Declarations& declarations) : declarations_(&declarations) {}

  // The heading that --help gives the options that follow.
  void section(std::string heading) { section_ = std::move(heading); }

  // `names` is like "-o,--output", and `value` stands for the value in --help.
  void option(const std::string& names, const std::string& value, const std::string& help,
              Setter set);
  void option(const std::string& names, const std::string& value, const std::string& help,
              std::string& text);
  // The value is the next word if that is a whole number, and else 0.
  void option_with_optional_number(const std::string& name, const std::string& value,
                                   const std::string& help, Setter set);
  void flag(const std::string& names, const std::string& help, bool& is_set);
  void flag(const std::string& names, const std::string& help, const std::function<void()>& set);

  void required_argument(const std::string& name, const std::string& help, std::string& text);
  void optional_argument(const std::string& name, const std::string& help, std::string& text);
  void arguments(const std::string& name, const std::string& help, std::vector<std::string>& texts);

 private:
  Declarations* declarations_;
  std::string section_ = "OPTIONS";
};

// "kernelscope 1.2.3"
std::string program_version();

struct Usage {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  // each follows "kernelscope NAME "
};

class Program {
 public:
  Program();
  ~Program();

  // `run` returns the exit status, and owns whatever the command's options write to.
  Command add(const Usage& usage, std::function<int()> run);

  // Runs the command that the arguments name, or `view` if they name none.
  int run(std::vector<std::string> arguments);

 private:
  struct Entry {
    std::string name;
    CLI::App* app;
    std::function<int()> run;
    Declarations declarations = {};
  };

  [[nodiscard]] const Entry* find(const std::string& name) const;
  void supply_command(std::vector<std::string>& arguments) const;

  std::unique_ptr<CLI::App> app_;
  std::deque<Entry> commands_;
};

}  // namespace kernelscope::cli
