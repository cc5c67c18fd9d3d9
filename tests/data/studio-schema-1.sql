PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES('faq_stamp','93aad3dd2252bf86');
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
INSERT INTO passages VALUES(1,-5666902760586070262,'train','Title 1?','Background 1','threads.jsonl#1','[]','[]',replace(replace('📦\r\nships Friday','\r',char(13)),'\n',char(10)));
CREATE TABLE data_sets (
  split TEXT NOT NULL,
  name TEXT NOT NULL,
  hash INTEGER NOT NULL,
  content TEXT NOT NULL,
  UNIQUE (split, name) ON CONFLICT REPLACE,
  UNIQUE (split, hash) ON CONFLICT REPLACE);
INSERT INTO data_sets VALUES('dev','dev.json',-9110531616731460100,'{"data": [{"paragraphs": [{"context": "soil B12", "qas": [{"id": "dev.json0", "question": "Where?", "answers": [{"text": "B12", "answer_start": 5}]}]}]}]}');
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
INSERT INTO dialogues VALUES(1,1,'a','b',1799085626.879402399,'left',1,4,NULL);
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
INSERT INTO questions VALUES(1,1,'When does it ship?','when','a',1799085026,'d39e7d2eff890ad1ef2b581c2befcbed',NULL,NULL,0);
INSERT INTO questions VALUES(2,1,'Why?','why','',1799085026,'dfd132f30cc0686b76e4cdf06cb6d0c0','k',NULL,0);
INSERT INTO questions VALUES(3,1,'Title 1?','other','a',1799085026,NULL,NULL,1,0);
INSERT INTO questions VALUES(4,1,'By air?','other','a',1799085026,NULL,NULL,1,1);
CREATE TABLE model_answers (
  question INTEGER PRIMARY KEY REFERENCES questions,
  span_start INTEGER NOT NULL,
  span_end INTEGER NOT NULL,
  affirmation TEXT,
  continuation TEXT,
  score REAL NOT NULL,
  model_version INTEGER NOT NULL);
INSERT INTO model_answers VALUES(1,0,0,'neither','dont_follow_up',2.1447362087201327085e-05,0);
INSERT INTO model_answers VALUES(2,0,0,'neither','dont_follow_up',2.1447362087201327085e-05,0);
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
INSERT INTO user_answers VALUES(1,1,'a','correction',12,18,NULL,NULL,'',0.0,1799085026);
INSERT INTO user_answers VALUES(2,3,'b','expert',6,11,'yes','follow_up','It ships.',NULL,1799085026);
INSERT INTO user_answers VALUES(3,4,'b','expert',0,0,NULL,NULL,'',NULL,1799085026);
INSERT INTO user_answers VALUES(4,1,'c','verification',6,18,NULL,NULL,'',0.66666666666666662965,1799085026);
CREATE TABLE live_questions (
  id INTEGER PRIMARY KEY,
  folded TEXT NOT NULL UNIQUE,
  text TEXT NOT NULL,
  times INTEGER NOT NULL DEFAULT 1,
  time INTEGER NOT NULL DEFAULT (unixepoch()),
  decision TEXT CHECK (decision IN ('assign', 'out_of_scope', 'dismiss')),
  label TEXT);
INSERT INTO live_questions VALUES(1,'late trains','late trains',1,1799085026,'assign','rail');
INSERT INTO live_questions VALUES(2,'sore teeth','sore teeth',1,1799085026,NULL,NULL);
CREATE TABLE faq_entries (
  label TEXT PRIMARY KEY,
  answer TEXT,  -- Null unless it was written in review.
  given TEXT);
INSERT INTO faq_entries VALUES('rail','Walk',NULL);
CREATE TABLE snapshots (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO snapshots VALUES(1,'{"time":1799085026,"responses":0,"corrections":0,"dialogues":0,"verifications":0,"user_model_f1":null,"model_version":0,"dev":{"all":{"questions":1,"f1":100.0,"exact_match":100.0},"by_type":{"where":{"questions":1,"f1":100.0,"exact_match":100.0}}},"test":null}');
INSERT INTO snapshots VALUES(2,'{"time":1799085027,"responses":2,"corrections":1,"dialogues":1,"verifications":1,"user_model_f1":0.0,"model_version":1,"dev":{"all":{"questions":1,"f1":100.0,"exact_match":100.0},"by_type":{"where":{"questions":1,"f1":100.0,"exact_match":100.0}}},"test":null}');
CREATE INDEX passages_by_hash ON passages (hash);
CREATE INDEX passages_with_titles ON passages (id) WHERE split = 'train' AND title <> '';
CREATE INDEX dialogues_by_passage ON dialogues (passage);
CREATE INDEX dialogues_by_asker ON dialogues (asker);
CREATE INDEX dialogues_by_expert ON dialogues (expert);
CREATE INDEX open_dialogues ON dialogues (deadline) WHERE ending IS NULL;
CREATE UNIQUE INDEX questions_by_request ON questions (request_key, asker)
  WHERE request_key IS NOT NULL;
CREATE UNIQUE INDEX questions_by_turn ON questions (dialogue, turn) WHERE dialogue IS NOT NULL;
CREATE UNIQUE INDEX first_answers ON user_answers (question) WHERE kind <> 'verification';
CREATE VIEW collected AS
  SELECT a.question AS id, q.passage, q.text, q.type, q.asker, q.dialogue, q.turn, a.contributor,
         a.span_start, a.span_end, a.affirmation, a.continuation, a.wording
  FROM questions q JOIN user_answers a ON a.question = q.id AND a.kind <> 'verification'
  WHERE q.dialogue IS NULL OR (SELECT counts FROM dialogues WHERE id = q.dialogue);
CREATE INDEX live_questions_by_decision ON live_questions (decision);
COMMIT;
PRAGMA application_id = 0x414B5753;
PRAGMA user_version = 1;
