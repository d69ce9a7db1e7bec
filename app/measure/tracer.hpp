// Traces a chain's last step, and keeps the kernels that it has probed for the next time.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "app/chain/chain.hpp"
#include "app/measure/version_code.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope {

class Tracer {
 public:
  explicit Tracer(Chain& chain);

  // The chain is prepared for these settings, and `run` runs a built-in last step. The chain is
  // left with the output of the run that was counted.
  trace::Trace trace(const Settings& settings, std::optional<trace::Pixel> pixel,
                     const trace::Recorder::Run& run);

 private:
  using SharedProbed = std::shared_ptr<const trace::Probed>;

  SharedProbed probe(const CodeWanted& code, const std::string& symbol);

  Chain& chain_;
  trace::Recorder recorder_;
  std::map<const void*, SharedProbed> built_in_;
  std::map<std::string_view, SharedProbed> users_;  // its kernels, by their stages
  SharedKernel user_kernel_;                        // of which that is
  CodeWanted unpacked_;
  std::vector<CodeUnit> units_;  // of that
};

}  // namespace kernelscope
