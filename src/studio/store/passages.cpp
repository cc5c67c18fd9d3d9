#include "studio/store/passages.hpp"

#include "askwell/support/hash.hpp"
#include "support/json.hpp"

namespace askwell::studio {
namespace {

using UtteranceOffsets = std::vector<std::array<std::size_t, 4>>;

std::string to_stored_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::size_t find_passage(Connection& sql, std::string_view text) {
  return sql.value<std::size_t>("SELECT id FROM passages WHERE hash = ? AND text = ?",
                                {hash_bytes(text), text});
}

bool add_passage(Connection& sql, const StoredPassage& passage) {
  if (find_passage(sql, passage.text) != 0) return false;
  UtteranceOffsets utterances;
  utterances.reserve(passage.utterances.size());
  for (const auto& [speaker, speech] : passage.utterances)
    utterances.push_back({speaker.start, speaker.end, speech.start, speech.end});
  Json metadata = Json::array();
  for (const auto& [name, value] : passage.metadata) metadata.push_back(Json::array({name, value}));
  sql.run(
      "INSERT INTO passages (hash, title, background, source, metadata, utterances, "
      "text) VALUES (?, ?, ?, ?, ?, ?, ?)",
      {hash_bytes(passage.text), trim(passage.title), passage.background, passage.source,
       to_stored_json(metadata), to_stored_json(utterances), passage.text});
  return true;
}

StoredPassage load_passage(Connection& sql, std::size_t id) {
  Rows row = sql.rows(
      "SELECT source, text, title, background, metadata, split, utterances "
      "FROM passages WHERE id = ?",
      {id});
  if (!row.next()) fail(ErrorCode::not_found, "there is no passage {}", id);
  StoredPassage passage{{row.take<std::string>(), row.take<std::string>()},
                        row.take<std::string>(),
                        row.take<std::string>(),
                        Json::parse(row.take<std::string>()).get<Metadata>(),
                        kSplitNames.parse(row.take<std::string>())};
  for (const auto& at : Json::parse(row.take<std::string>()).get<UtteranceOffsets>())
    passage.utterances.push_back({{at[0], at[1]}, {at[2], at[3]}});
  return passage;
}

StoredPassage load_open_passage(Connection& sql, std::size_t id) {
  StoredPassage passage = load_passage(sql, id);
  if (passage.split != Split::train)
    fail(ErrorCode::not_found, "passage {} is kept for {}", id, kSplitNames[passage.split]);
  return passage;
}

}  // namespace askwell::studio
