#pragma once

#include <string>
#include <vector>

#include "askwell/assistant/assistant.hpp"
#include "studio/store/connection.hpp"

namespace askwell::studio {

enum class Split { train, dev, test };
inline constexpr Names<Split, 3> kSplitNames{"split", {"train", "dev", "test"}};

struct StoredPassage : FixedPassage {
  std::string title{};
  std::string background{};
  Metadata metadata{};
  Split split = Split::train;
};

/// A text is stored once. Returns whether it is new.
bool add_passage(Connection& sql, const StoredPassage& passage);
/// 0 if there is none.
std::size_t find_passage(Connection& sql, std::string_view text);
StoredPassage load_passage(Connection& sql, std::size_t id);
/// Refuses those of dev and test, which nobody is to see.
StoredPassage load_open_passage(Connection& sql, std::size_t id);

}  // namespace askwell::studio
