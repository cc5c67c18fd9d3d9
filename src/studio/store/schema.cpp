#include "studio/store/schema.hpp"

#include <array>

#include "askwell/support/error.hpp"

namespace askwell::studio {
namespace {

constexpr std::size_t kApplicationId = 0x414B5753;  // "AKWS"

/// Step n takes a database from version n to n + 1. A released step never changes.
constexpr std::array kSchemaSteps = {R"sql(
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Times are seconds since 1970. Offsets are UTF-8 bytes, and "no answer" is the empty span.
CREATE TABLE passages (
  id INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  split TEXT NOT NULL DEFAULT 'train',  -- Or 'dev' or 'test', while such a set has this text.
  title TEXT NOT NULL,
  background TEXT NOT NULL,
  source TEXT NOT NULL,
  metadata TEXT NOT NULL,    -- JSON: [name, value] pairs.
  utterances TEXT NOT NULL,  -- JSON: the start and end of each speaker and speech.
  text TEXT NOT NULL);
CREATE INDEX passages_by_hash ON passages (hash);
CREATE INDEX passages_with_titles ON passages (id) WHERE split = 'train' AND title <> '';

-- Imported files with labelled questions, whole.
CREATE TABLE data_sets (
  split TEXT NOT NULL,
  name TEXT NOT NULL,
  hash INTEGER NOT NULL,
  content TEXT NOT NULL,
  UNIQUE (split, name) ON CONFLICT REPLACE,
  UNIQUE (split, hash) ON CONFLICT REPLACE);

CREATE TABLE dialogues (
  id INTEGER PRIMARY KEY,
  passage INTEGER NOT NULL REFERENCES passages,
  asker TEXT NOT NULL,
  expert TEXT NOT NULL,
  deadline REAL NOT NULL,
  ending TEXT,
  counts INTEGER NOT NULL DEFAULT 0,
  asker_rating INTEGER,
  expert_rating INTEGER);
CREATE INDEX dialogues_by_passage ON dialogues (passage);
CREATE INDEX dialogues_by_asker ON dialogues (asker);
CREATE INDEX dialogues_by_expert ON dialogues (expert);
CREATE INDEX open_dialogues ON dialogues (deadline) WHERE ending IS NULL;

-- Each has a token, if it was put to the model, or else a dialogue.
CREATE TABLE questions (
  id INTEGER PRIMARY KEY,
  passage INTEGER NOT NULL REFERENCES passages,
  text TEXT NOT NULL,
  type TEXT NOT NULL,
  asker TEXT NOT NULL,
  time INTEGER NOT NULL DEFAULT (unixepoch()),
  token TEXT UNIQUE,
  request_key TEXT,
  dialogue INTEGER REFERENCES dialogues,
  turn INTEGER NOT NULL DEFAULT 0);
CREATE UNIQUE INDEX questions_by_request ON questions (request_key, asker)
  WHERE request_key IS NOT NULL;
CREATE UNIQUE INDEX questions_by_turn ON questions (dialogue, turn) WHERE dialogue IS NOT NULL;

CREATE TABLE model_answers (
  question INTEGER PRIMARY KEY REFERENCES questions,
  span_start INTEGER NOT NULL,
  span_end INTEGER NOT NULL,
  affirmation TEXT,
  continuation TEXT,
  score REAL NOT NULL,
  model_version INTEGER NOT NULL);

CREATE TABLE user_answers (
  id INTEGER PRIMARY KEY,
  question INTEGER NOT NULL REFERENCES questions,
  contributor TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('correction', 'expert', 'verification')),
  span_start INTEGER NOT NULL,
  span_end INTEGER NOT NULL,
  affirmation TEXT,
  continuation TEXT,
  wording TEXT NOT NULL,
  agreement REAL,  -- F1: a correction's with the model, a verification's with the first answer.
  time INTEGER NOT NULL DEFAULT (unixepoch()),
  UNIQUE (question, contributor));
CREATE UNIQUE INDEX first_answers ON user_answers (question) WHERE kind <> 'verification';

-- The questions that make the data set, with their first answers.
CREATE VIEW collected AS
  SELECT a.question AS id, q.passage, q.text, q.type, q.asker, q.dialogue, q.turn, a.contributor,
         a.span_start, a.span_end, a.affirmation, a.continuation, a.wording
  FROM questions q JOIN user_answers a ON a.question = q.id AND a.kind <> 'verification'
  WHERE q.dialogue IS NULL OR (SELECT counts FROM dialogues WHERE id = q.dialogue);

CREATE TABLE live_questions (
  id INTEGER PRIMARY KEY,
  folded TEXT NOT NULL UNIQUE,
  text TEXT NOT NULL,
  times INTEGER NOT NULL DEFAULT 1,
  time INTEGER NOT NULL DEFAULT (unixepoch()),
  decision TEXT CHECK (decision IN ('assign', 'out_of_scope', 'dismiss')),
  label TEXT);
CREATE INDEX live_questions_by_decision ON live_questions (decision);

-- The entries that review has touched.
CREATE TABLE faq_entries (
  label TEXT PRIMARY KEY,
  answer TEXT,  -- Null unless it was written in review.
  given TEXT);  -- JSON: the entry as the given FAQ had it. Null if it was made in review.

CREATE TABLE snapshots (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
)sql"};

}  // namespace

void check_schema(Connection& sql, const std::filesystem::path& file) {
  if (sql.value<std::size_t>("PRAGMA application_id") != kApplicationId &&
      sql.value<std::size_t>("SELECT count(*) FROM sqlite_schema") != 0)
    fail(ErrorCode::bad_file, "{}: it is not a studio's database", file.string());
  const auto version = sql.value<std::size_t>("PRAGMA user_version");
  if (version > kSchemaSteps.size()) {
    fail(ErrorCode::unsupported, "{}: it has schema {}, which needs a newer askwell", file.string(),
         version);
  }
}

void upgrade_schema(Connection& sql) {
  for (auto step = sql.value<std::size_t>("PRAGMA user_version"); step < kSchemaSteps.size();
       ++step) {
    sql.run_script(kSchemaSteps[step]);
    sql.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                               kApplicationId, step + 1)
                       .c_str());
  }
}

}  // namespace askwell::studio
