// The link between the program and its child: a socket for messages, shared memory for pixels.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "app/base/descriptor.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::user_kernel {

// Throws an Error from errno if `number` is -1.
Descriptor checked_descriptor(int number);

// The other process is gone.
class HungUp : public Error {
 public:
  HungUp() : Error("the other process is gone") {}
};

// Both ends run the same program, so plain values travel as their bytes.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  template <class... Values>
  void send(const Values&... values) const {
    (send_one(values), ...);
  }

  template <class Value>
  [[nodiscard]] Value receive() const {
    Value value{};
    if constexpr (std::is_trivially_copyable_v<Value>) {
      receive_bytes(&value, sizeof value);
    } else {
      value.resize(receive<std::size_t>());
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        receive_bytes(value.data(), value.size() * sizeof value[0]);
      } else {
        for (auto& item : value) receive_into(item);
      }
    }
    return value;
  }

  template <class... Values>
  void receive_into(Values&... values) const {
    ((values = receive<Values>()), ...);
  }

  // From any thread: ends a send or a receive with HungUp.
  void hang_up() const;

 private:
  // A plain value or a string, or a vector of either.
  template <class Value>
  void send_one(const Value& value) const {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      send_bytes(&value, sizeof value);
    } else {
      send_one(value.size());
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        send_bytes(value.data(), value.size() * sizeof value[0]);
      } else {
        for (const auto& item : value) send_one(item);
      }
    }
  }
  void send_bytes(const void* data, std::size_t bytes) const;
  void receive_bytes(void* data, std::size_t bytes) const;

  Descriptor socket_;
};

class SharedMemory {
 public:
  explicit SharedMemory(Descriptor file) : file_(std::move(file)) {}
  ~SharedMemory() { unmap(); }

  // Each process calls it with the same size. The address holds until the size changes.
  std::byte* map(std::size_t bytes);

  [[nodiscard]] int descriptor() const { return file_.get(); }

 private:
  void unmap();

  Descriptor file_;
  std::byte* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace kernelscope::user_kernel
