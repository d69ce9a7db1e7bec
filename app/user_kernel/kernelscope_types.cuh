// What format 2 needs to know about C++ types: pixels, kernels and their parameters.
#pragma once

#include "kernelscope_number.cuh"

namespace ks::internal {

struct Described;

template <class Pixel>
struct Channel {
  using Is = Pixel;
};

#define KERNELSCOPE_VECTORS(name, scalar) \
  template <>                             \
  struct Channel<name##3> {               \
    using Is = scalar;                    \
  };                                      \
  template <>                             \
  struct Channel<name##4> {               \
    using Is = scalar;                    \
  };
KERNELSCOPE_VECTORS(uchar, u8)
KERNELSCOPE_VECTORS(ushort, u16)
KERNELSCOPE_VECTORS(uint, u32)
KERNELSCOPE_VECTORS(int, int)
KERNELSCOPE_VECTORS(float, float)
#undef KERNELSCOPE_VECTORS

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (same<T, bool>) {
    return Scalar::boolean;
  } else if constexpr (is_real<T>) {
    return Scalar::real;
  } else if constexpr (__is_enum(T)) {
    return Scalar::integer;
  } else if constexpr (Plain<T>) {
    return static_cast<T>(-1) < T{1} ? Scalar::integer : Scalar::natural;
  } else {
    return Scalar::other;
  }
}

template <class Pixel>
inline constexpr int bytes_of = sizeof(Pixel);

template <class Pixel, class Scalar = typename Channel<Pixel>::Is>
inline constexpr Type type_of{scalar_of<Scalar>(), bytes_of<Pixel> / bytes_of<Scalar>,
                              bytes_of<Pixel>};
template <class Pixel, class Scalar>
inline constexpr Type type_of<const Pixel, Scalar> = type_of<Pixel>;

template <class Pixel, class... Allowed>
inline constexpr bool is_one_of = (same<Pixel, Allowed> || ...);

template <class Pixel>
constexpr void check_pixel() {
  static_assert(is_one_of<typename Channel<Pixel>::Is, u8, u16, u32, int, float>,
                "a pixel is unsigned char, unsigned short, unsigned, int or float, or three or "
                "four of one, as in uchar3 and float4");
}

template <class Pixel, bool has_tolerance>
constexpr void check_output() {
  check_pixel<Pixel>();
  static_assert(has_tolerance || !same<typename Channel<Pixel>::Is, float>,
                "floats need a tolerance after their size, such as {.absolute = 1e-5}");
}

template <class Variable, class Item>
inline constexpr bool is_array_of = same<Variable, Item> || same<const Variable, Item>;
template <class Element, u64 length, class Item>
inline constexpr bool is_array_of<Element[length], Item> = is_array_of<Element, Item>;

// Whether a kernel may see a buffer of `Pixel` as `Seen`.
template <class Seen, class Pixel>
inline constexpr bool sees =
    same<Seen, Pixel> || same<Seen, typename Channel<Pixel>::Is> || same<Seen, void>;
template <class Seen, class Pixel>
inline constexpr bool sees<const Seen, Pixel> = sees<Seen, Pixel>;
template <class Seen, class Pixel>
inline constexpr bool sees<Seen, const Pixel> = false;
template <class Seen, class Pixel>
inline constexpr bool sees<const Seen, const Pixel> = sees<Seen, Pixel>;

template <class Parameter, class Pixel>
inline constexpr bool is_pointer_to = false;
template <class Seen, class Pixel>
inline constexpr bool is_pointer_to<Seen*, Pixel> = sees<Seen, Pixel>;
template <class Seen, class Pixel>
inline constexpr bool is_pointer_to<volatile Seen*, Pixel> = sees<Seen, Pixel>;

template <class Parameter>
inline constexpr bool may_write = true;
template <class Seen>
inline constexpr bool may_write<const Seen*> = false;
template <class Seen>
inline constexpr bool may_write<Image<const Seen>> = false;

template <class Parameter, class Pixel, bool has_size>
constexpr Passed passed_as() {
  constexpr bool is_image =
      has_size && (same<Parameter, Image<Pixel>> || same<Parameter, Image<const Pixel>>);
  static_assert(is_image || is_pointer_to<Parameter, Pixel>,
                "a kernel takes a buffer as a pointer to its pixels or to their channels, or as a "
                "ks::Image of its pixels, and the input as const; buffer.as<T>() gives a T*");
  return is_image ? Passed::image : Passed::pointer;
}

// Kernels differ in type, so a list can hold only the address of each one's `name`. Naming it also
// defines the friend that leads from that address back to the kernel. The same serves for the
// addresses of __constant__ arrays.
template <const char* name>
struct Name {
  friend constexpr auto kernel_named(Name /*name*/);
};

template <auto kernel>
inline constexpr char name_of = 0;

// NVRTC 12.0 to 12.4 at least need the friend declared, by this base, before it is defined.
template <auto kernel>
struct Named : Name<&name_of<kernel>> {
  static constexpr const char* name = &name_of<kernel>;
  friend constexpr auto kernel_named(Name<name> /*name*/) { return kernel; }
};

}  // namespace ks::internal
