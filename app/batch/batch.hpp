// Runs one chain over many frames, on every core.
//
// Each thread takes a frame through decoding, upload, kernels, download and encoding, with buffers
// of its own and a borrowed lane, so all five overlap and memory does not grow with the frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/chain/gpu_startup.hpp"
#include "app/chain/objects.hpp"
#include "app/io/datasets/outlines.hpp"
#include "app/io/frames/sequence.hpp"
#include "app/measure/meter.hpp"

namespace kernelscope {

// When `cpu`, which gives the same bits, takes frames in place of the GPU version. It always takes
// one that does not fit the GPU's memory.
enum class CpuStandIn : std::uint8_t { never, without_gpu, until_gpu_is_ready };

struct BatchPlan {
  // With a `gpu`, these name GPU versions.
  Settings settings = {};
  const GpuStartup* gpu = nullptr;
  CpuStandIn stand_in = CpuStandIn::never;
  io::ReadOptions read = {};
  std::optional<Area> crop = {};
  std::optional<StepId> wanted_pixels = {};  // the step whose output encode() gets
  bool wants_ids = false;        // it also gets the image that the boxes were taken from
  bool reports_launches = true;  // so a lone frame waits for the GPU
  int jobs = 0;                  // threads; 0 for one a core
  std::optional<Settings> for_black_and_white = {};  // such a mask is split into its regions
  std::optional<Settings> for_ids = {};              // any other mask is cleaned as ids
  std::string merging_option = {};        // that would merge ids, so a mask of several fails
  user_kernel::Runner* runner = nullptr;  // for users' kernels, which `cpu` cannot stand in for

  [[nodiscard]] bool reads_masks() const {
    return settings.reads_ids() || read.mask_use == io::MaskUse::foreground;
  }
};

struct FrameResult {
  io::Frame frame = {};  // with an error, nothing else means anything
  Size size = {};        // before any crop
  std::vector<std::string> notices = {};
  Figures figures = {};
  Objects objects = {};
  std::vector<std::string> run_lengths = {};  // of the boxes, if the sink adds them
  std::vector<io::Outline> outlines = {};     // likewise
  std::optional<double> level = {};           // that its last threshold cut at
  bool has_own_ids = false;                   // it was read as ids
  io::IdCoding coding = {};                   // of a mask
  io::IdVariety variety = {};                 // likewise
  bool has_numbered_regions = false;          // if the sink has put those in place of its id
};

// The crop, on the host. Those that the plan does not want are empty.
struct FramePixels {
  AnyView input = {};
  AnyView output = {};  // a picture's is in its stored units
  AnyView ids = {};
  AnyView photo = {};  // if one was measured
};

class FrameSink {
 public:
  virtual ~FrameSink() = default;

  // On many threads at once. Such a frame is delivered as skipped, with no work done.
  [[nodiscard]] virtual bool skips(const io::Frame& /*frame*/) const { return false; }

  // On many threads at once, for each good frame. The views last for the call. What it throws fails
  // that frame alone.
  virtual void encode(FrameResult& result, const FramePixels& pixels) = 0;

  // For every frame, in order, one at a time. What it throws ends the batch.
  virtual void deliver(const FrameResult& result) = 0;
};

// Added up over the threads.
struct Effort {
  std::size_t gpu_frames = 0;
  std::size_t cpu_frames = 0;
  std::size_t oversized_frames = 0;  // those of them that did not fit the GPU
  Seconds decode{};
  Seconds upload{};
  Seconds gpu_kernels{};
  Seconds download{};
  Seconds cpu_kernels{};
  Seconds encode{};

  Effort& operator+=(const Effort& other);
};

struct BatchReport {
  Effort effort = {};
  int threads = 0;
  std::size_t lanes = 0;        // the most frames that were on the GPU at once
  bool lacked_threads = false;  // the machine or the process's limits allowed fewer than `jobs`
  std::map<std::size_t, std::vector<std::string>> video_notices = {};  // by input
  Size first_size = {};
  std::vector<KernelReport> first_launches = {};  // of one frame on the GPU
  bool launches_are_warm = false;                 // timed in further runs, as a lone frame's are
};

// A frame that fails is delivered with its error, and the rest go on. Throws only what ends the
// whole batch: a GPU that cannot be used, or a failure to deliver.
BatchReport run_batch(const std::vector<io::Input>& inputs, const BatchPlan& plan, FrameSink& sink);

// Those that this process may run on.
int usable_cores();

}  // namespace kernelscope
