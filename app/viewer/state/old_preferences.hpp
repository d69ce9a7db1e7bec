// Stored settings of the earlier formats, each turned into the next.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace kernelscope::viewer {

// Format 1 kept a separate chain for each of six operations. The one chain is that of the operation
// that was open, with every value that was changed under any operation. Where two were changed
// differently the open one's stands, or else that of the value's own operation. The old entries
// stay in the result, under "format_1".
nlohmann::json migrate_from_format_1(const nlohmann::json& old);

// Format 2 had one step of each operation, and some of them shared their values.
nlohmann::json migrate_from_format_2(nlohmann::json root);

}  // namespace kernelscope::viewer
