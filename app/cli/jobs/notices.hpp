// Says each notice once, however many files or frames have it, and at the end how many did.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace kernelscope::cli {

class Notices {
 public:
  using Say = std::function<void(const std::string&)>;

  // `unit` is what is counted, such as "frame".
  Notices(std::string_view unit, Say say) : unit_(unit), say_(std::move(say)) {}

  void add(const std::string& path, const std::string& notice);
  void sum_up() const;

 private:
  std::string_view unit_;
  Say say_;
  std::map<std::string, std::size_t> counts_;
};

}  // namespace kernelscope::cli
