// The types of samples.
#include "kernelscope/any_view.hpp"

#include "gpu/runtime/text.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope {

int bytes_of(Sample sample) {
  if (sample == Sample::u8 || sample == Sample::i8) return 1;
  if (sample == Sample::u64 || sample == Sample::f64) return 8;
  return sample == Sample::u32 || sample == Sample::i32 || sample == Sample::f32 ? 4 : 2;
}

bool is_real(Sample sample) {
  return sample == Sample::f16 || sample == Sample::bf16 || sample == Sample::f32 ||
         sample == Sample::f64;
}

bool is_signed(Sample sample) {
  return sample == Sample::i8 || sample == Sample::i16 || sample == Sample::i32;
}

Sample integer_sample(int bytes, bool is_signed) {
  if (bytes == 1) return is_signed ? Sample::i8 : Sample::u8;
  if (bytes == 2) return is_signed ? Sample::i16 : Sample::u16;
  if (bytes == 4) return is_signed ? Sample::i32 : Sample::u32;
  throw ArgumentError(detail::concat("ids are ", bytes, " bytes wide; they must be 1, 2 or 4"));
}

}  // namespace kernelscope
