// Follows a user's file when it is compiled. The program asks NVRTC for the mangled names of
// KERNELSCOPE_DECLARED and of each KERNELSCOPE_SYMBOL, and so needs to know no format beforehand.
// The symbols are the kernels, and after their last place the __constant__ arrays.
#if KERNELSCOPE_FORMAT == 2

namespace ks::internal {

constexpr Described described{::describe};

__device__ Plan plan = described.plan;

template <int place>
constexpr auto find_symbol() {
  if constexpr (described.names[place] == nullptr) {
    return &declares<>;
  } else {
    return kernel_named(Name<described.names[place]>{});
  }
}

}  // namespace ks::internal

#define KERNELSCOPE_DECLARED &ks::internal::plan
#define KERNELSCOPE_SYMBOL(place) ks::internal::find_symbol<place>()

#else

#define KERNELSCOPE_DECLARED                                                                       \
  ks::internal::declares<ks::internal::operation<decltype(kernel)>,                                \
                         launch.pixels_per_thread.width, launch.pixels_per_thread.height,          \
                         launch.block.width, launch.block.height, static_cast<int>(launch.blocks), \
                         launch.shared_bytes_per_pixel, launch.shared_halo>
#define KERNELSCOPE_SYMBOL(place) kernel

#endif
