#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

#include "askwell/model/encoder.hpp"

namespace askwell {

/// The median milliseconds of a warm pass over `sequences` sequences of `tokens` tokens, from as
/// many passes as fit in about `seconds`, and at least five.
inline double time_encoder(Encoder& encoder, std::size_t tokens, std::size_t sequences,
                           double seconds = 1) {
  constexpr std::size_t kMaxRows = 1 << 16;
  if (tokens == 0 || sequences == 0 || tokens > kMaxRows / sequences) {
    fail(ErrorCode::invalid_argument, "a timed pass takes from 1 to {} tokens in all", kMaxRows);
  }
  Batch batch;
  for (std::size_t row = 0; row < tokens * sequences; ++row) {
    // A large prime scatters the ids over the embedding table.
    batch.add(static_cast<TokenId>(row * 7919 % encoder.model().tokenizer().size()));
    if ((row + 1) % tokens == 0) batch.end_sequence();
  }
  encoder.run(batch);
  std::vector<double> times;
  for (double spent = 0; times.size() < 5 || spent < 1000 * seconds; spent += times.back()) {
    const auto start = std::chrono::steady_clock::now();
    encoder.run(batch);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace askwell
