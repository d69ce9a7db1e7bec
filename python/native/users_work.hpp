// One rung of a user's file, with its values, on arrays of one layout.
#pragma once

#include "python/native/users_file.hpp"
#include "python/native/work.hpp"

namespace kernelscope::python {

class UsersWork {
 public:
  // The tensors are the input, the further inputs and the output. A further one has the input's
  // batch, or is one image for all.
  UsersWork(std::shared_ptr<UsersFile> file, const Keywords& keywords, const std::string& version,
            int device, std::vector<Tensor> tensors);

  void run(const Work::Arguments& call) const;

 private:
  class Run;

  std::shared_ptr<UsersFile> file_;
  UsersFile::OnGpu* on_gpu_;
  std::vector<Tensor> tensors_;
  std::vector<int> places_;              // of their buffers in the plan
  std::vector<std::size_t> alignments_;  // that the kernels which take them need
  std::optional<user_kernel::Schedule> schedule_;
  std::uint64_t serial_;
  // The places of the other buffers that the rung uses.
  std::vector<int> filled_by_setup_;
  std::vector<int> scratch_;
  bool shares_state_ = false;  // it has set-up, or fills a __constant__ array
  bool setup_reads_arrays_ = false;
  bool waits_ = false;
};

}  // namespace kernelscope::python
