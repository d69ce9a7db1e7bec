#include "app/code/assembly/tools.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "app/base/process.hpp"
#include "app/base/temporary_folder.hpp"
#include "app/base/text.hpp"
#include "app/code/assembly/fatbin.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output/output_file.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::assembly {
namespace {

std::string contents_of(const std::string& path) { return std::string(io::InputFile(path).all()); }

Descriptor create(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

// Runs it in the folder on a file of those bytes, and returns what it printed.
std::string run_tool(std::vector<std::string> words, std::string_view input,
                     const TemporaryFolder& folder, const std::stop_token& stop) {
  const std::string tool = words.front();
  const bool is_ptxas = tool == "ptxas";
  const std::string built_with = is_ptxas ? KERNELSCOPE_PTXAS : KERNELSCOPE_CUDA_TOOLS "/" + tool;
  words.push_back(io::write_file(folder / "code", input));
  const Descriptor output = create(folder / "output");
  const Descriptor log = create(folder / "log");
  int status = 0;
  try {
    status = Process({::access(built_with.c_str(), X_OK) == 0 ? built_with : tool,
                      std::move(words),
                      {{output.get(), STDOUT_FILENO}, {log.get(), STDERR_FILENO}},
                      folder.path()})
                 .wait(stop);
  } catch (const std::system_error& error) {
    throw Error(
        fmt::format("cannot start {0}: {1}. Put the CUDA Toolkit's bin folder on PATH, or install "
                    "conda-forge's cuda-{2}",
                    tool, error.code().message(), is_ptxas ? "nvcc-tools" : tool));
  }
  if (status == 0) return contents_of(folder / "output");
  const std::string complaint = contents_of(folder / "log");
  throw Error(fmt::format(
      "{} failed: {}", tool,
      complaint.empty() ? how_it_ended(status) : complaint.substr(0, complaint.find('\n'))));
}

}  // namespace

DeviceCode unpack(std::string_view fatbin, const std::stop_token& stop) {
  const TemporaryFolder folder;
  run_tool({"cuobjdump", "--extract-elf", "all", "--extract-ptx", "all"}, fatbin, folder, stop);
  DeviceCode code;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    const std::string name = entry.path().filename();
    const auto architecture = static_cast<int>(leading_number(text_after(name, ".sm_")));
    if (name.ends_with(".ptx")) code.ptx[architecture] = contents_of(entry.path());
    if (name.ends_with(".cubin")) code.cubins[architecture] = contents_of(entry.path());
  }
  return code;
}

std::string assemble(std::string_view ptx, int architecture, const std::stop_token& stop) {
  const TemporaryFolder folder;
  run_tool({"ptxas", fmt::format("-arch=sm_{}", architecture), "-lineinfo", "-o", "cubin"}, ptx,
           folder, stop);
  return contents_of(folder / "cubin");
}

std::string disassemble(std::string_view cubin, const std::stop_token& stop,
                        std::string_view symbol) {
  std::vector<std::string> words{"nvdisasm", "-c", "-gp"};
  if (!symbol.empty())
    words.insert(words.end(), {"-fun", std::to_string(symbol_index(cubin, symbol))});
  return run_tool(std::move(words), cubin, TemporaryFolder(), stop);
}

}  // namespace kernelscope::assembly
