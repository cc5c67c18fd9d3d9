#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "askwell/formats/text_file.hpp"
#include "askwell/text/transcript.hpp"

namespace askwell {

struct Passage {
  std::string text;
  std::vector<Utterance> utterances{};  ///< Empty unless the file itself lists them.
};

/// FriendsQA JSON (a scene, a list of scenes or a whole file) becomes `Name: text` lines, with
/// their utterances. Any other text stays as it is.
Passage parse_conversation_passage(std::string text, const Limits& limits = {});
Passage read_conversation_passage(const std::filesystem::path& path,
                                  const ReadOptions& options = {});

}  // namespace askwell
