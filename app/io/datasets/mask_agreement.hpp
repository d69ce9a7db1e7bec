// Notices when the masks of one run give an id different meanings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "app/io/image.hpp"
#include "kernelscope/kernelscope.hpp"

namespace kernelscope::io {

class MaskAgreement {
 public:
  // Takes the masks in order. Returns a notice for the first that disagrees with an earlier one.
  std::optional<std::string> check(const std::string& path, const IdCoding& coding,
                                   std::span<const Box> boxes);

 private:
  struct Use {
    std::uint32_t value;
    std::string path;
  };

  std::optional<std::string> check_kind(const std::string& path, IdCoding::Kind kind);
  std::optional<std::string> check_entry(const std::string& path, const IdCoding& coding,
                                         std::uint32_t index);

  std::map<IdCoding::Kind, std::string> first_of_kind_;
  std::map<std::uint32_t, Use> color_of_index_;
  std::map<std::uint32_t, Use> index_of_color_;
  bool has_told_ = false;
};

}  // namespace kernelscope::io
