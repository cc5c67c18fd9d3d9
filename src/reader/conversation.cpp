#include "askwell/reader/conversation.hpp"

#include "askwell/text/utf8.hpp"
#include "support/json.hpp"

namespace askwell {
namespace {

constexpr std::string_view kVersionKey = "askwell_conversation";
constexpr std::size_t kConversationVersion = 1;

Turn read_turn(const Json& json) {
  Turn turn{member<std::string>(json, "question"),
            optional_member<std::string>(json, "answer").value_or(""),
            optional_member<std::size_t>(json, "start").value_or(0),
            optional_member<std::string>(json, "source").value_or(""),
            hash_member(json, "passage").value_or(0),
            optional_member<std::size_t>(json, "depth").value_or(0)};
  check_turn(turn);
  return turn;
}

}  // namespace

void check_turn(const Turn& turn) {
  check_utf8(turn.question);
  check_utf8(turn.answer);
  check_utf8(turn.source);
  if (trim(turn.question).empty()) fail(ErrorCode::invalid_argument, "its question is empty");
}

std::string Conversation::save() const {
  Json saved = Json::array();
  for (const Turn& turn : turns) {
    with_place([&] { return fmt::format("turn {}", saved.size() + 1); }, [&] { check_turn(turn); });
    saved.push_back({{"question", turn.question}, {"answer", turn.answer}, {"start", turn.start}});
    if (!turn.source.empty())
      saved.back().update(
          {{"source", turn.source}, {"passage", to_hex(turn.passage)}, {"depth", turn.depth}});
  }
  return Json{{kVersionKey, kConversationVersion}, {"turns", std::move(saved)}}.dump();
}

Conversation Conversation::restore(std::string_view saved, const Limits& limits) {
  check_size("a saved conversation", saved.size(), limits.max_file_bytes, "max_file_bytes");
  const Json json = parse_json(saved, limits);
  const auto version = optional_member<std::size_t>(json, kVersionKey);
  if (!version) fail(ErrorCode::bad_file, "it is not a saved conversation");
  if (*version != kConversationVersion) {
    fail(ErrorCode::unsupported, "the conversation has format {}, which needs a newer askwell",
         *version);
  }
  Conversation conversation;
  for (const Json& turn : array_member(json, "turns")) {
    with_place([&] { return fmt::format("turn {}", conversation.turns.size() + 1); },
               [&] { conversation.turns.push_back(read_turn(turn)); });
  }
  return conversation;
}

}  // namespace askwell
