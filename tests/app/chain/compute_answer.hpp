// Runs settings into a poisoned output, and downloads the answer.
#pragma once

#include "app/chain/compare.hpp"

namespace kernelscope {

inline Answer compute_answer(Chain& chain, const Settings& settings,
                             LaunchObserver* observer = nullptr) {
  chain.prepare(settings);
  chain.poison_output();
  chain.run_last(observer);
  return download_answer(chain);
}

}  // namespace kernelscope
