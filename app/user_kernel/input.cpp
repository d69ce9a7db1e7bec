#include "app/user_kernel/input.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "app/io/output/stamp.hpp"
#include "app/io/read.hpp"
#include "app/user_kernel/core/errors.hpp"

namespace kernelscope::user_kernel {
namespace {

template <class To>
To held(double value) {
  if constexpr (std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    constexpr double least = sizeof(To) == 4 ? double{INT32_MIN} : Limits::min();
    if (!(value >= least && value <= Limits::max()) || value != std::trunc(value)) {
      throw KernelError(fmt::format(
          "it has the value {:.9g}, and the file's type holds only whole numbers from {} to {}",
          value, +Limits::min(), +Limits::max()));
    }
    return static_cast<To>(static_cast<std::int64_t>(value));
  }
  return static_cast<To>(value);
}

template <class From, class To>
void convert_pixels(const AnyView& from, const AnyView& to) {
  const int has = channel_count(from.channels);
  const int gets = channel_count(to.channels);
  const bool blue_first = from.channels == Channels::bgr || from.channels == Channels::bgra;
  const int green = has > 1 ? 1 : 0;
  const int red = blue_first ? 2 : 0;
  const int blue = 2 * green - red;
  for (int y = 0; y < from.size.height; ++y) {
    const From* pixel = from.view<const From, Memory::host>().row(y);
    To* place = to.view<To, Memory::host>().row(y);
    for (int x = 0; x < from.size.width; ++x, pixel += has, place += gets) {
      if (gets == 1 && has > 1) {
        const double gray =
            (9798.0 * pixel[red] + 19235.0 * pixel[green] + 3735.0 * pixel[blue]) / 32768;
        place[0] = held<To>(std::is_integral_v<From> ? std::floor(gray + 0.5) : gray);
        continue;
      }
      const std::array<From, 4> channels{pixel[red], pixel[green], pixel[blue],
                                         has == 4 ? pixel[3] : static_cast<From>(255)};
      for (int i = 0; i < gets; ++i) {
        if constexpr (std::is_same_v<From, To>) {
          place[i] = channels[i];
        } else {
          place[i] = held<To>(channels[i]);
        }
      }
    }
  }
}

}  // namespace

std::shared_ptr<const FurtherInput> read_further_input(const std::string& path) {
  FurtherInput input{path, io::read_values(path)};
  input.checksum = io::checksum_of({input.values.view()});
  return std::make_shared<const FurtherInput>(std::move(input));
}

void convert_input(const AnyView& from, const AnyView& to, Stream stream) {
  const bool is_copy = from.channels == to.channels && from.sample == to.sample;
  AnyImage downloaded;
  if (is_copy) {
    copy_pixels(from, to, stream);
  } else if (from.memory == Memory::device) {
    downloaded.copy_from(from, stream);
  }
  if (from.memory == Memory::device) synchronise(stream);
  if (is_copy) return;

  const AnyView source = from.memory == Memory::device ? downloaded.view() : from;
  if (channel_count(to.channels) == 4 && channel_count(from.channels) < 4 &&
      from.sample != Sample::u8)
    throw KernelError("it has no fourth channel");
  detail::visit_sample(from.sample, [&]<class From>(From /*type*/) {
    detail::visit_sample(to.sample,
                         [&]<class To>(To /*type*/) { convert_pixels<From, To>(source, to); });
  });
}

}  // namespace kernelscope::user_kernel
