// A user's .cu file, with its code on each GPU that it has run on.
#pragma once

#include <map>
#include <mutex>

#include "app/user_kernel/core/compiled_file.hpp"
#include "kernelscope/resources.hpp"
#include "python/native/keywords.hpp"

namespace kernelscope::python {

class UsersFile {
 public:
  struct OnGpu {
    explicit OnGpu(user_kernel::CompiledFile compiled);

    // It is never unloaded, as nothing says when the last graph that launches it is gone.
    [[nodiscard]] const user_kernel::LoadedCode& load_for_good() const;

    // A file may count on buffers that start on 256 bytes, and the images of a batch seldom do.
    // What a kernel really needs is the size of its widest load or store.
    [[nodiscard]] std::size_t alignment_for(int kernel) const;

    user_kernel::CompiledFile file;
    const user_kernel::LoadedCode& code;

    // Set-up leaves its results here and in the code's __constant__ arrays, so the calls that need
    // any take turns, on the host and on the GPU.
    std::mutex turn;
    std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> last_call;
    std::uint64_t is_set_up_for = 0;  // the serial of a UsersWork
    Buffer filled_by_setup;
  };

  // NVRTC is looked for in those folders first. Throws an ArgumentError with the compiler's log.
  UsersFile(const std::string& path, const std::vector<std::string>& folders);
  UsersFile(const UsersFile&) = delete;
  UsersFile& operator=(const UsersFile&) = delete;

  [[nodiscard]] const user_kernel::Plan& plan() const { return first_.plan; }
  [[nodiscard]] const std::string& warnings() const { return warnings_; }
  [[nodiscard]] std::vector<Parameter> parameters() const;

  // All but the multiprocessors. The shapes are the input's, and then the further ones'.
  [[nodiscard]] user_kernel::RunInputs inputs_for(const Keywords& keywords,
                                                  const std::string& version,
                                                  const std::vector<Size>& sizes) const;

  // That GPU is the current one.
  OnGpu& on(int device);

 private:
  [[nodiscard]] user_kernel::CompiledFile compile(const std::string& path,
                                                  std::optional<std::string_view> text,
                                                  int architecture);

  user_kernel::Nvrtc nvrtc_;
  std::string warnings_;
  int architecture_;  // of the first build
  user_kernel::CompiledFile first_;
  std::map<int, OnGpu> on_gpus_;
};

}  // namespace kernelscope::python
