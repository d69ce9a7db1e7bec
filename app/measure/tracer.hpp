// Runs a chain's last step with probes, and keeps the kernels that it has probed for the next time.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "app/chain/chain.hpp"
#include "app/measure/version_code.hpp"
#include "app/trace/races/shared_check.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope {

// For every call, the chain is prepared for the settings.
class Tracer {
 public:
  Tracer(Chain& chain, Stopwatch& stopwatch);

  // The kernels that a built-in last step launches.
  [[nodiscard]] std::vector<Launch> launches_of(const trace::Runnable& version) const {
    return probed_.first_launches(version);
  }

  // The slow part of a first trace or check, which launches nothing. A user's rung needs no
  // `launches`.
  void compile(const Settings& settings, const std::vector<Launch>& launches,
               std::initializer_list<trace::Probes> kinds);

  // After compile(). `version` runs a built-in last step. The chain is left with the output of the
  // run that was counted.
  trace::Trace trace(const Settings& settings, std::optional<trace::Pixel> pixel,
                     const trace::Runnable& version);

  // Gives each kernel of that trace its verdict, from the same work's times without probes.
  void judge(trace::Trace& trace, const Measurement& measured, const trace::Rates& rates) const;

  // Of a user's rung. If it reads what nothing wrote, the chain is left with the output that it
  // gives when its shared memory starts full of the poison.
  trace::SharedCheck check_shared(const SharedKernel& rung, std::uint8_t poison);

 private:
  struct Kernel {
    std::string symbol;
    CodeUnit unit;      // whose PTX has no other kernel
    int gpu = 0;        // its architecture
    int registers = 0;  // if they are known
    std::array<std::shared_ptr<const trace::Probed>, 3> probed = {};  // by their Probes
    std::optional<assembly::Routine> sass = {};
    std::string sass_failure = {};

    const std::shared_ptr<const trace::Probed>& with(trace::Probes probes);
    void disassemble();
  };

  static Kernel find_kernel(const CodeWanted& code, const std::string& symbol, int registers);
  // Those that the rung may launch.
  std::vector<Kernel*> kernels_of(const SharedKernel& rung);

  Chain& chain_;
  Stopwatch& stopwatch_;
  trace::ProbedKernels probed_;
  std::map<const void*, Kernel> built_in_;
  std::map<std::string_view, Kernel> users_;  // by their stages
  SharedKernel users_file_;                   // a rung of the file that those are of
};

}  // namespace kernelscope
