// One version at one block shape, and what was found out about it. A ladder and a sweep are lists
// of these, which a Meter fills in for the window and for the commands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/chain/compare.hpp"
#include "app/trace/races/shared_check.hpp"
#include "app/trace/trace.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope {

enum class Trouble : std::uint8_t {
  none,
  too_slow,      // it relaunched for longer than the patience
  does_not_fit,  // a user's kernel cannot be launched in blocks of that shape
  too_shallow,   // it takes only 8 bits, and the picture has more
  failed
};

inline bool is_wrong(const std::optional<Difference>& check, const trace::SharedCheck* shared) {
  return (check && check->any()) || (shared != nullptr && shared->fails());
}

// What is wrong with a rung's shared memory, and then with its answer. Empty if nothing is.
std::string faults_of(const std::optional<Difference>& check, const trace::SharedCheck* shared,
                      std::string_view own_file);

struct Trial {
  Settings settings;  // the last step is the one on trial
  std::optional<Measurement> measured = {};
  std::size_t workspace_bytes = 0;
  std::optional<Difference> check = {};
  Trouble trouble = Trouble::none;
  std::string failure = {};  // the trouble in words
  bool lacked_gpu_memory = false;
  std::shared_ptr<const trace::Trace> trace = {};
  std::shared_ptr<const trace::SharedCheck> shared_check = {};  // of a user's rung
  std::shared_ptr<const Answer> unchecked_answer = {};  // of the traced or the last timed run
  Size rated_size = {};                                 // of one image, once it is measured

  [[nodiscard]] const Version& version() const { return version_of(settings); }
  [[nodiscard]] BlockShape block() const { return block_of(settings); }
  [[nodiscard]] bool is_timed() const { return measured || trouble != Trouble::none; }
  [[nodiscard]] bool is_wrong() const { return kernelscope::is_wrong(check, shared_check.get()); }
  // Of a user's rung, in which lines need no file's name. Empty for a built-in version.
  [[nodiscard]] std::string own_file() const;
  [[nodiscard]] std::string faults() const {
    return faults_of(check, shared_check.get(), own_file());
  }
  [[nodiscard]] bool is_checked() const { return check || trouble != Trouble::none; }
};

// The operation's versions in ladder order, then the rungs of the user's file if they are its.
std::vector<const Version*> ladder_versions(Operation operation, const SharedKernel& kernel);

// The same answer by another version of the last step, at its own block shape. The earlier steps
// run their default version in its memory.
Settings with_version(Settings settings, const Version& version, const SharedKernel& kernel = {});

// The one right answer that all versions and block shapes of these settings share. For a user's
// operation it is the first rung's.
Settings by_reference(const Settings& settings);

// Whether it is the first rung of a user's operation in its own block shape, which has nothing to
// be compared with but its other runs.
bool defines_the_answer(const Settings& settings);

std::vector<Trial> ladder_of(const Settings& settings, const SharedKernel& kernel);

// The shapes of a sweep that the version accepts, by width and then height: widths from 8 to 1024
// and heights from 1 to 64 in powers of two, and the one it prefers. If it accepts only a dozen,
// all of those.
std::vector<BlockShape> sweep_shapes(const BlockRule& rule);
std::vector<Trial> sweep_of(const Settings& settings);

// In microseconds: their spreads together, or 1% if that is more, as runs a few seconds apart
// differ by more than the samples within one do.
double noise_between(const Timing& a, const Timing& b);
bool within_noise(const Timing& a, const Timing& b);

// For a timing that includes_host_waits().
inline constexpr std::string_view host_waits_note =
    "the host took over 1 ms to queue it, so its time includes waits for the host";

// The fastest trial that is not wrong, and then every other that is within the noise of it.
std::vector<const Trial*> fastest_of(std::span<const Trial> trials);

// The fastest GPU rung before that version's in the ladder, if it is faster by more than the noise.
const Trial* beaten_by(std::span<const Trial> ladder, const Version& version);

// The kernel whose blocks have the chosen shape, or else the one that moves most. Null if there is
// none.
const KernelReport* shaped_kernel(std::span<const KernelReport> kernels);

// Of the time of all those kernels, from 0 to 1.
double share_of(const KernelReport& kernel, std::span<const KernelReport> kernels);

// From the bytes of the input and the output that this kernel moves itself, if it moves any.
std::optional<double> gigabytes_a_second(const KernelReport& kernel, Size image);

// The bytes that a step which reads such an image or batch must read and write.
std::size_t floor_bytes(const AnyView& given, const Step& step, const AnyView& intensity = {});

}  // namespace kernelscope
