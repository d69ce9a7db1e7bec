#include "python/native/users_work.hpp"

#include <algorithm>
#include <atomic>

#include "gpu/runtime/check.hpp"

namespace kernelscope::python {
namespace {

using user_kernel::Region;
using user_kernel::Use;

constexpr std::size_t buffer_alignment = 256;

// The driver's calls need a context on this thread, which the runtime's would make themselves.
struct InContext : detail::OnDevice {
  explicit InContext(int device) : OnDevice(device) {
    check_cuda(cudaSetDevice(device), "choosing the GPU");
  }
};

// The calls on a file's shared state queue behind each other, whatever their streams.
class Turn {
 public:
  Turn(UsersFile::OnGpu& on_gpu, Stream stream)
      : lock_(on_gpu.turn), event_(on_gpu.last_call.get()), stream_(stream) {
    check_cuda(cudaStreamWaitEvent(stream_, event_), "waiting for the call before");
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { detail::dismiss(cudaEventRecord(event_, stream_)); }

 private:
  std::scoped_lock<std::mutex> lock_;
  cudaEvent_t event_;
  Stream stream_;
};

}  // namespace

// One call's buffers. An image serves where it lies, unless the kernels need it laid out otherwise.
class UsersWork::Run {
 public:
  Run(const UsersWork& work, const Work::Arguments& call)
      : work_(work),
        place_(call.place),
        tensors_(work.tensors_),
        schedule_(work.schedule_.value()) {
    for (std::size_t i = 0; i < tensors_.size(); ++i) tensors_[i].data = call.addresses[i];
    const Tensor& output = tensors_.back();
    const std::span inputs(tensors_.data(), tensors_.size() - 1);
    for (const Tensor& input : inputs) staged_.push_back(read_pixels(input, place_));
    const auto overlapped = std::ranges::find_if(
        inputs, [&](const Tensor& input) { return output.may_overlap(input); });
    staged_.push_back(
        room_for(output, overlapped != inputs.end() ? *overlapped : inputs.front(), place_));
    for (std::size_t i = 0; i < staged_.size(); ++i)
      copies_.push_back(serves_in_place(i) ? nullptr : borrow(work_.places_[i]));
    for (const int buffer : work_.scratch_) addresses_.at(buffer) = borrow(buffer);
  }

  void borrow_for_setup() {
    for (const int buffer : work_.filled_by_setup_) addresses_.at(buffer) = borrow(buffer);
  }

  // The memory grows to hold them all.
  void keep_setup_in(Buffer& memory) {
    const auto room = [&](int buffer) {
      return (schedule_.region(buffer).bytes() / buffer_alignment + 1) * buffer_alignment;
    };
    std::size_t bytes = 0;
    for (const int buffer : work_.filled_by_setup_) bytes += room(buffer);
    if (memory.size() < bytes) memory = {Allocation::device, bytes};
    for (std::byte* next = memory.data(); const int buffer : work_.filled_by_setup_)
      addresses_.at(buffer) = std::exchange(next, next + room(buffer));
  }

  void launch(const user_kernel::LoadedCode& code, bool needs_setup) {
    user_kernel::StreamSink sink(code, schedule_, addresses_, place_.stream);
    const std::size_t output = staged_.size() - 1;
    for (int image = 0; image < tensors_.front().images; ++image) {
      for (std::size_t i = 0; i < staged_.size(); ++i) {
        if (image > 0 && staged_[i].view.count == 1) continue;
        needs_setup |= i > 0 && i < output && work_.setup_reads_arrays_;
        const AnyView own = staged_[i].view.image(image);
        addresses_.at(work_.places_[i]) =
            copies_[i] != nullptr ? copies_[i] : static_cast<std::byte*>(own.data);
        if (copies_[i] != nullptr && i < output) copy_pixels(own, copy_of(i), place_.stream);
      }
      for (const int buffer : work_.scratch_) {
        const Use use = schedule_.plan().buffers[buffer].use;
        if (use == Use::flag || use == Use::figures) sink.zero(buffer);
      }
      if (std::exchange(needs_setup, false)) schedule_.set_up(sink);
      schedule_.run(sink);
      if (copies_[output] != nullptr)
        copy_pixels(copy_of(output), staged_[output].view.image(image), place_.stream);
    }
    write_back(staged_[output], tensors_[output], place_);
  }

 private:
  std::byte* borrow(int buffer) const {
    return static_cast<std::byte*>(
        place_.loan.allocate(schedule_.region(buffer).bytes(), buffer_alignment));
  }

  // A kernel may write to a row's padding, so an array cannot lend any.
  [[nodiscard]] bool serves_in_place(std::size_t tensor) const {
    const AnyView& view = staged_[tensor].view;
    const std::size_t pitch = schedule_.region(work_.places_[tensor]).pitch;
    const std::size_t starts =
        reinterpret_cast<std::uintptr_t>(view.data) | (view.count > 1 ? view.stride : 0);
    return view.pitch == pitch && view.row_bytes() == pitch &&
           starts % work_.alignments_[tensor] == 0;
  }

  [[nodiscard]] AnyView copy_of(std::size_t tensor) const {
    AnyView view = staged_[tensor].view.image(0);
    view.data = copies_[tensor];
    view.pitch = schedule_.region(work_.places_[tensor]).pitch;
    return view;
  }

  const UsersWork& work_;
  const Place& place_;
  std::vector<Tensor> tensors_;
  user_kernel::Schedule schedule_;
  std::vector<Staged> staged_;
  std::vector<std::byte*> copies_;  // room for one image of each, or null
  std::array<std::byte*, decltype(user_kernel::Plan::buffers)::most> addresses_ = {};
};

UsersWork::UsersWork(std::shared_ptr<UsersFile> file, const Keywords& keywords,
                     const std::string& version, int device, std::vector<Tensor> tensors)
    : file_(std::move(file)), tensors_(std::move(tensors)) {
  using namespace user_kernel;
  static std::atomic<std::uint64_t> works = 0;
  serial_ = ++works;
  const InContext in_context(device);
  on_gpu_ = &file_->on(device);
  const Plan& plan = on_gpu_->file.plan;
  std::vector<Size> sizes(tensors_.size());
  std::ranges::transform(tensors_, sizes.begin(), &Tensor::size);
  RunInputs inputs = file_->inputs_for(keywords, version, sizes);
  check_cuda(
      cudaDeviceGetAttribute(&inputs.multiprocessors, cudaDevAttrMultiProcessorCount, device),
      "asking about the GPU");
  schedule_.emplace(plan, inputs);

  const auto place_of = [&](const ks::internal::Buffer* buffer) {
    return static_cast<int>(buffer - plan.buffers.begin());
  };
  places_ = further_inputs(plan);
  places_.insert(places_.begin(), place_of(buffer_for(plan, Use::input)));
  places_.push_back(place_of(output_of(plan)));
  for (int place = 0; place < plan.buffers.count; ++place) {
    if (std::ranges::count(places_, place) > 0 || !schedule_->uses(place)) continue;
    const bool is_kept = is_filled_by_setup(plan, place) && plan.buffers[place].use == Use::scratch;
    (is_kept ? filled_by_setup_ : scratch_).push_back(place);
  }
  alignments_.assign(places_.size(), 1);
  for (const int rung : {every_rung, inputs.rung}) {
    for (const Directive& directive : directives_of(plan, rung)) {
      shares_state_ |= directive.is_setup || directive.verb == Verb::copy;
      waits_ |= directive.verb == Verb::repeat_until_clear;
      for (const int buffer : buffers_of(plan, directive)) {
        setup_reads_arrays_ |= directive.is_setup && is_input(plan.buffers[buffer]);
        const auto tensor = std::ranges::find(places_, buffer);
        if (tensor == places_.end() || directive.verb != Verb::launch) continue;
        std::size_t& alignment = alignments_[tensor - places_.begin()];
        alignment = std::max(alignment, on_gpu_->alignment_for(directive.subject));
      }
    }
  }
}

void UsersWork::run(const Work::Arguments& call) const {
  if (tensors_.front().images == 0) return;
  const InContext in_context(call.place.device);
  const bool is_capturing = (shares_state_ || waits_) && call.place.is_capturing();
  if (is_capturing && waits_)
    throw ArgumentError("this rung repeats until a flag is clear, which a CUDA graph cannot");
  Run run(*this, call);
  if (!shares_state_) return run.launch(on_gpu_->code, false);
  if (is_capturing) {
    // A graph may be replayed at any time, so it shares nothing with other calls.
    run.borrow_for_setup();
    return run.launch(on_gpu_->load_for_good(), true);
  }
  const Turn turn(*on_gpu_, call.place.stream);
  const bool needs_setup = std::exchange(on_gpu_->is_set_up_for, 0) != serial_;
  run.keep_setup_in(on_gpu_->filled_by_setup);
  run.launch(on_gpu_->code, needs_setup);
  on_gpu_->is_set_up_for = serial_;
}

}  // namespace kernelscope::python
