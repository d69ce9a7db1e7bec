#include "app/cli/arguments/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>
#include <utility>

#include "app/cli/console.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::cli {
namespace {

constexpr const char* overview = R"(Examples:
  kernelscope                                 the window, on a generated scene
  kernelscope photo.jpg                       the window, on a file, a folder or a video
  kernelscope canny photo.jpg -o edges.png
  kernelscope boxes masks/ --format csv
  kernelscope bench all

`kernelscope COMMAND --help` shows a command's options and examples.
The exit status is 0 on success, 1 when any input failed and 2 for a wrong call.)";

std::string examples_of(const Usage& usage) {
  std::string text = "Examples:";
  for (const std::string& example : usage.examples) {
    text += fmt::format("\n  kernelscope {}{}{}", usage.name, example.empty() ? "" : " ", example);
  }
  return text;
}

// CLI11 would read a file named [a,b] or {} as a list, and gives what follows `--` to the program
// rather than to the command. Such words pass through it behind a mark.
constexpr char mark = '\x1f';

// Last first, as CLI11 takes them.
std::vector<std::string> marked_and_reversed(const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  bool past_options = false;
  for (const std::string& word : arguments) {
    if (word == "--" && !std::exchange(past_options, true)) continue;
    const bool is_special =
        word.starts_with('[') || word == "{}" || word == "++" || word.starts_with(mark);
    words.push_back(past_options || is_special ? mark + word : word);
  }
  std::ranges::reverse(words);
  return words;
}

// CLI11's own optional values would take a file's name that follows.
void supply_optional_numbers(const CLI::App& app, std::vector<std::string>& arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const CLI::Option* option = word->starts_with("--") ? app.get_option_no_throw(*word) : nullptr;
    if (option == nullptr || option->get_default_str().empty()) continue;
    if (word + 1 == arguments.end() || word[1].find_first_not_of("0123456789") != std::string::npos)
      *word += '=' + option->get_default_str();
  }
}

std::string unmarked(const std::string& word) {
  return word.substr(word.starts_with(mark) ? 1 : 0);
}

bool asks_about_program(const std::string& word) {
  return word == "-h" || word == "--help" || word == "--version";
}

// A misspelt command must not open a window on a file that is not there.
bool looks_like_command(const std::string& word) {
  return !word.starts_with('-') && word.find_first_of("./") == std::string::npos &&
         access(word.c_str(), F_OK) != 0;
}

}  // namespace

void Command::option(const std::string& names, const std::string& value, const std::string& help,
                     Setter set) {
  const auto set_each = [set = std::move(set),
                         name = names.substr(names.rfind("--"))](const CLI::results_t& texts) {
    try {
      for (const std::string& text : texts) set(unmarked(text));
    } catch (const ArgumentError& error) {
      throw ArgumentError(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  };
  declarations_->emplace_back([=, section = section_](CLI::App& app) {
    app.add_option(names, set_each, help)
        ->option_text(value)
        ->type_name("value")
        ->take_all()
        ->group(section);
  });
}

void Command::option(const std::string& names, const std::string& value, const std::string& help,
                     std::string& text) {
  option(names, value, help, [&text](const std::string& given) {
    if (given.empty()) throw ArgumentError("the value is empty");
    text = given;
  });
}

void Command::option_with_optional_number(const std::string& name, const std::string& value,
                                          const std::string& help, Setter set) {
  option(name, value, help, std::move(set));
  declarations_->emplace_back([=](CLI::App& app) { app.get_option(name)->default_str("0"); });
}

void Command::flag(const std::string& names, const std::string& help, bool& is_set) {
  flag(names, help, [&is_set] { is_set = true; });
}

void Command::flag(const std::string& names, const std::string& help,
                   const std::function<void()>& set) {
  declarations_->emplace_back([=, section = section_](CLI::App& app) {
    app.add_flag_callback(names, set, help)->group(section);
  });
}

void Command::required_argument(const std::string& name, const std::string& help,
                                std::string& text) {
  optional_argument(name, help, text);
  declarations_->emplace_back([=](CLI::App& app) { app.get_option(name)->required(); });
}

void Command::optional_argument(const std::string& name, const std::string& help,
                                std::string& text) {
  const auto keep = [&text](const CLI::results_t& given) {
    text = unmarked(given.front());
    return true;
  };
  declarations_->emplace_back(
      [=](CLI::App& app) { app.add_option(name, keep, help)->option_text(" "); });
}

void Command::arguments(const std::string& name, const std::string& help,
                        std::vector<std::string>& texts) {
  const auto keep = [&texts](const CLI::results_t& given) {
    for (const std::string& text : given) texts.push_back(unmarked(text));
    return true;
  };
  declarations_->emplace_back([=](CLI::App& app) {
    app.add_option(name, keep, help)
        ->option_text("...")
        ->expected(1, -1)
        ->take_all()
        ->allow_extra_args();
  });
}

std::string program_version() { return "kernelscope " KERNELSCOPE_VERSION; }

Program::Program()
    : app_(std::make_unique<CLI::App>(
          "Exact CUDA image kernels, from naive to tuned, in a window and on the command line.",
          "kernelscope")) {
  app_->set_version_flag("--version", program_version(), "Print the version");
  app_->set_help_flag("-h,--help", "Print this help");
  app_->require_subcommand(0, 1);
  app_->footer(overview);
  app_->get_formatter()->enable_footer_formatting(false);
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
}

Program::~Program() = default;

Command Program::add(const Usage& usage, std::function<int()> run) {
  CLI::App* app = app_->add_subcommand(usage.name, usage.summary);
  app->group("COMMANDS")->footer(examples_of(usage));
  app->set_version_flag("--version", program_version(), "Print the version");
  commands_.push_back({usage.name, app, std::move(run)});
  return Command(commands_.back().declarations);
}

const Program::Entry* Program::find(const std::string& name) const {
  const auto entry = std::ranges::find(commands_, name, &Entry::name);
  return entry == commands_.end() ? nullptr : &*entry;
}

void Program::supply_command(std::vector<std::string>& arguments) const {
  if (!arguments.empty()) {
    const std::string& first = arguments.front();
    if (find(first) != nullptr || asks_about_program(first)) return;
    if (looks_like_command(first)) {
      std::vector<std::string> names;
      names.reserve(commands_.size());
      for (const Entry& entry : commands_) names.push_back(entry.name);
      throw ArgumentError(fmt::format("'{}' is neither a command nor a file; the commands are {}",
                                      first, fmt::join(names, ", ")));
    }
  }
  arguments.insert(arguments.begin(), "view");
}

int Program::run(std::vector<std::string> arguments) {
  supply_command(arguments);
  const Entry* entry = find(arguments.front());
  CLI::App& app = entry != nullptr ? *entry->app : *app_;
  for (const Entry& command : commands_) {
    if (entry != nullptr && entry != &command) continue;
    for (const auto& declare : command.declarations) declare(*command.app);
  }
  supply_optional_numbers(app, arguments);
  try {
    app_->parse(marked_and_reversed(arguments));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_->exit(request, text, text);
    print_result(text.str());
    return exit_success;
  } catch (const CLI::ParseError& error) {
    throw ArgumentError(
        fmt::format("{}; see `kernelscope {} --help`", error.what(), app.get_name()));
  }
  return entry != nullptr ? entry->run() : exit_success;
}

}  // namespace kernelscope::cli
