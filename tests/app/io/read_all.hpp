// Reads a batch of files as the commands do.
#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "app/io/frames/sequence.hpp"
#include "app/io/interpret.hpp"
#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {

using Names = std::vector<std::string>;

struct Batch {
  std::vector<Values> frames;
  Values first_values;
  std::string errors;
  Names video_notices;
};

// On three threads, put back in order.
template <class Image = Picture>
Batch read_all(const Names& paths, const ReadOptions& options = {}) {
  FrameStream stream(open_inputs(paths, content_of<Image>, options), options);
  std::map<std::size_t, std::pair<std::string, Values>> results;
  std::mutex mutex;
  const auto work = [&] {
    Image image;
    while (const std::optional<Frame> frame = stream.next(image)) {
      const std::scoped_lock lock(mutex);
      results[frame->order] = {frame->error, frame->error.empty() ? values(image) : Values{}};
    }
  };
  {
    const std::jthread first(work);
    const std::jthread second(work);
    work();
  }
  EXPECT_EQ(results.rbegin()->first + 1, results.size());
  Batch batch;
  for (const auto& [input, notices] : stream.closing_notices()) batch.video_notices = notices;
  for (const auto& [order, result] : results) {
    batch.errors += result.first;
    if (!result.first.empty()) continue;
    batch.frames.push_back(result.second);
    batch.first_values.push_back(result.second[0]);
  }
  return batch;
}

#define EXPECT_SAYS(text, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, text)

}  // namespace kernelscope::io::fixtures
