// The numbers and buffers of a description in format 2. They have no values while it is compiled:
// arithmetic on them is written into the plan, and the program works it out for each run.
#pragma once

#include "kernelscope_plan.cuh"

namespace ks {

class Operation;

namespace internal {

template <class T, class U>
inline constexpr bool same = false;
template <class T>
inline constexpr bool same<T, T> = true;

template <class T>
inline constexpr bool is_real = same<T, float> || same<T, double>;

template <class T>
concept Plain =
    is_real<T> || __is_enum(T) || (!__is_class(T) && requires(T whole) { whole % whole; });

}  // namespace internal

// Whole or real, as in C++: dividing whole ones rounds toward 0, and a comparison gives 0 or 1.
class Number {
  using Form = internal::Form;

 public:
  template <internal::Plain Value>
  constexpr Number(Value value)
      : term_{.value = static_cast<double>(value), .is_real = internal::is_real<Value>} {}

  friend constexpr Number operator+(Number a, Number b) { return {Form::add, a, b}; }
  friend constexpr Number operator-(Number a, Number b) { return {Form::subtract, a, b}; }
  friend constexpr Number operator-(Number a) { return 0 - a; }
  friend constexpr Number operator*(Number a, Number b) { return {Form::multiply, a, b}; }
  friend constexpr Number operator/(Number a, Number b) { return {Form::divide, a, b}; }
  friend constexpr Number operator%(Number a, Number b) { return {Form::remainder, a, b}; }
  friend constexpr Number operator<<(Number a, Number b) { return {Form::shift, a, b}; }
  friend constexpr Number operator>>(Number a, Number b) { return a << -b; }
  friend constexpr Number ceil_div(Number a, Number b) { return {Form::ceil_div, a, b}; }
  friend constexpr Number min(Number a, Number b) { return {Form::min, a, b}; }
  friend constexpr Number max(Number a, Number b) { return {Form::max, a, b}; }
  friend constexpr Number operator<(Number a, Number b) { return {Form::less, a, b}; }
  friend constexpr Number operator>(Number a, Number b) { return b < a; }
  friend constexpr Number operator<=(Number a, Number b) { return 1 - (b < a); }
  friend constexpr Number operator>=(Number a, Number b) { return 1 - (a < b); }
  friend constexpr Number operator==(Number a, Number b) { return {Form::equal, a, b}; }
  friend constexpr Number operator!=(Number a, Number b) { return 1 - Number(Form::equal, a, b); }
  friend constexpr Number operator!(Number a) { return {Form::equal, a, 0}; }

  template <class Never = void>
  constexpr explicit operator bool() const {
    static_assert(!internal::same<Never, void>,
                  "a size or a parameter has no value yet; use op.when() or op.repeat()");
    return false;
  }

 private:
  friend Operation;

  constexpr Number(internal::Plan& plan, const internal::Term& term)
      : term_(term), plan_(&plan), place_(plan.terms.add(term)) {}

  constexpr Number(Form form, const Number& a, const Number& b)
      : term_{.form = form, .is_real = internal::gives_real(form, a.term_, b.term_)},
        plan_(a.plan_ != nullptr ? a.plan_ : b.plan_) {
    if (plan_ == nullptr) {
      term_ = {.value = internal::combine(term_, a.term_.value, b.term_.value),
               .is_real = term_.is_real};
      return;
    }
    term_.left = a.place_in(*plan_);
    term_.right = b.place_in(*plan_);
    place_ = plan_->terms.add(term_);
  }

  constexpr int place_in(internal::Plan& plan) const {
    if (plan_ != nullptr) return place_;
    return term_.value == 0 && !term_.is_real ? internal::zero : plan.terms.add(term_);
  }

  internal::Term term_;
  internal::Plan* plan_ = nullptr;  // null for a constant
  int place_ = 0;
};

// Templates, or the built-in operators would match a plain operand as well.
template <class A, class B>
  requires internal::same<A, Number> || internal::same<B, Number>
constexpr Number operator||(A a, B b) {
  return 1 - !Number(a) * !Number(b);
}
template <class A, class B>
  requires internal::same<A, Number> || internal::same<B, Number>
constexpr Number operator&&(A a, B b) {
  return !(!Number(a) || !Number(b));
}

struct Extent {
  Number width = 1;
  Number height = 1;
};

// A buffer's address, for a kernel that reads it as another type.
template <class Item>
struct Pointer {
  int place;
};

// Memory on the GPU, which starts on 256 bytes. A kernel takes it as a pointer to its pixels or to
// their channels, or as a ks::Image. An array is one row.
template <class Pixel>
class Buffer : public Extent {
 public:
  Number pitch;  // bytes from one row to the next, which is always whole pixels

  template <class Item>
  constexpr auto as() const {
    if constexpr (internal::same<Pixel, const Pixel>) {
      return Pointer<const Item>{place_};
    } else {
      return Pointer<Item>{place_};
    }
  }

 private:
  friend Operation;

  constexpr Buffer(const Extent& extent, Number pitch, int place)
      : Extent(extent), pitch(pitch), place_(place) {}

  int place_;
};

}  // namespace ks
