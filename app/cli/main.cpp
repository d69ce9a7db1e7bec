// The program's entry: runs one command, and turns what it throws into a line and an exit status.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <exception>

#include "app/base/failure.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/recipes/step_options.hpp"
#include "app/user_kernel/serve.hpp"
#include "kernelscope/error.hpp"

namespace {

// A file would otherwise get a closed stream's number, and with it whatever is printed there.
// Each is opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace kernelscope;
  using namespace kernelscope::cli;

  occupy_closed_streams();
  user_kernel::serve_if_child(argc, argv);
  // A file size limit then fails the write, which cleans up, instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    Program program;
    add_view(program);
    for (const Operation operation : chain_order()) {
      describe(operation).output == Kind::table ? add_table_command(program, operation)
                                                : add_image_command(program, operation);
    }
    for (const auto add : {add_run, add_generate, add_list, add_verify, add_bench, add_sweep,
                           add_trace, add_new_kernel, add_new_operation, add_compile, add_info}) {
      add(program);
    }
    return program.run({argv + 1, argv + argc});
  } catch (const ArgumentError& error) {
    print_notice(error.what());
    return exit_wrong_call;
  } catch (const std::exception& error) {
    print_notice(cause_of(error));
    return exit_failure;
  }
}
