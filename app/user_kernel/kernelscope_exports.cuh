// Follows a user's file when it is compiled. The program asks NVRTC for the mangled names of
// KERNELSCOPE_DECLARED and of each KERNELSCOPE_KERNEL, and so needs to know no format beforehand.
#if KERNELSCOPE_FORMAT == 2

namespace ks::internal {

constexpr Described described{::describe};

__device__ Plan plan = described.plan;

template <int place>
constexpr auto find_kernel() {
  if constexpr (described.kernels[place] == nullptr) {
    return &declares<>;
  } else {
    return kernel_named(Name<described.kernels[place]>{});
  }
}

}  // namespace ks::internal

#define KERNELSCOPE_DECLARED &ks::internal::plan
#define KERNELSCOPE_KERNEL(place) ks::internal::find_kernel<place>()

#else

#define KERNELSCOPE_DECLARED                                                                       \
  ks::internal::declares<ks::internal::operation<decltype(kernel)>,                                \
                         launch.pixels_per_thread.width, launch.pixels_per_thread.height,          \
                         launch.block.width, launch.block.height, static_cast<int>(launch.blocks), \
                         launch.shared_bytes_per_pixel, launch.shared_halo>
#define KERNELSCOPE_KERNEL(place) kernel

#endif
