/* askwell's C interface. Plain C99.
 *
 * Status   A call that can fail returns ASKWELL_OK or a code. If `error` is not null, it is set
 *          to null or to a message that the caller frees. A failed call sets its handle to null.
 * Null     Where a pointer is needed, null is ASKWELL_INVALID_ARGUMENT. A call with no status gives
 *          null or 0 for it. `cancellation` may be null, and so may a text or array of length 0.
 * Text     UTF-8, as a pointer and a length in bytes. Text that is returned also ends in a NUL.
 * Options  Zero the struct, set `size` to its sizeof, then set what you need. Zero is the default
 *          of every field, and a null pointer stands for all defaults. Fields are only appended.
 * Results  A struct with a `size` is the caller's: set that, and no more is written. The library
 *          owns the others and may append fields, unless their layout is said to be fixed.
 * Handles  Each has one `_free` function, which accepts null. They may be freed in any order, since
 *          each keeps what it needs of the others. All other arguments are borrowed for the call.
 * Fork     A forked child must make its own pools, learners and guidance. Other idle handles work.
 *
 * Each function's comment starts with [ownership; threads]:
 * new      It makes a handle, which the caller frees.
 * lends    The result belongs to the first argument, and lasts until that is freed.
 * peeks    The result belongs to the first argument, and lasts until the next call on that.
 * static   The result lasts as long as the library is loaded.
 * plain    Nothing changes hands. Any results are values, or go to the caller's memory.
 * frees    It ends the handle, and all that the handle has lent.
 * shared   Any thread may call it, while other shared calls use the same handles.
 * sole     Any thread may call it, while no other call uses the arguments that are named.
 */
#ifndef ASKWELL_H
#define ASKWELL_H

#include <stddef.h>
#include <stdint.h>

#define ASKWELL_VERSION "0.1.0"
/* The model name of the default reader. */
#define ASKWELL_DEFAULT_READER "askwell:reader"

#ifdef __GNUC__
#define ASKWELL_API __attribute__((visibility("default")))
#else
#define ASKWELL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and common types ---- */

typedef int32_t askwell_status;
enum {
  ASKWELL_OK = 0,
  ASKWELL_INVALID_ARGUMENT = 1,
  ASKWELL_INVALID_TEXT = 2,
  ASKWELL_NOT_FOUND = 3,
  ASKWELL_BAD_FILE = 4,
  ASKWELL_UNSUPPORTED = 5,
  ASKWELL_LIMIT_EXCEEDED = 6,
  ASKWELL_IO = 7,
  ASKWELL_CANCELLED = 8,
  ASKWELL_OUT_OF_MEMORY = 9,
  ASKWELL_INTERNAL = 10,
  ASKWELL_BUSY = 11
};

/* Its layout is fixed. */
typedef struct askwell_text {
  const char* data;
  size_t length;
} askwell_text;

/* Its layout is fixed. */
typedef struct askwell_text_pair {
  askwell_text first;
  askwell_text second;
} askwell_text_pair;

typedef struct askwell_error askwell_error;

/* [static; shared] The version of the library that is loaded. */
ASKWELL_API const char* askwell_version(void);
/* [static; shared] A description of any status. */
ASKWELL_API const char* askwell_status_message(askwell_status status);
/* [lends; shared] The file, place and cause. Empty for a null error. */
ASKWELL_API const char* askwell_error_message(const askwell_error* error);
/* [frees; sole error] */
ASKWELL_API void askwell_error_free(askwell_error* error);

/* Once cancelled, it stops every call that it is passed to, between encoder layers, with
 * ASKWELL_CANCELLED. The session stays usable. */
typedef struct askwell_cancellation askwell_cancellation;

/* [new; shared] */
ASKWELL_API askwell_status askwell_cancellation_create(askwell_cancellation** cancellation,
                                                       askwell_error** error);
/* [plain; shared] Safe in a signal handler too. */
ASKWELL_API void askwell_cancellation_cancel(askwell_cancellation* cancellation);
/* [frees; sole cancellation] */
ASKWELL_API void askwell_cancellation_free(askwell_cancellation* cancellation);

/* Called on the caller's thread. It must return normally. A builder or a review queue calls it
 * with its context until the handle is freed. */
typedef void (*askwell_progress)(void* context, const char* stage, size_t done, size_t total);

/* A text that the caller owns. */
typedef struct askwell_string askwell_string;

/* [lends; shared] */
ASKWELL_API askwell_text askwell_string_get(const askwell_string* string);
/* [frees; sole string] */
ASKWELL_API void askwell_string_free(askwell_string* string);

/* Where training runs. The default is CUDA if it is present. */
enum { ASKWELL_DEVICE_AUTO = 0, ASKWELL_DEVICE_CPU = 1, ASKWELL_DEVICE_CUDA = 2 };

/* [static; shared] The name of a kernel that this CPU runs, fastest first. Null past the last. */
ASKWELL_API const char* askwell_kernel_name(size_t index);

/* ---- Models ---- */

typedef struct askwell_model askwell_model;

enum { ASKWELL_PRECISION_INT8 = 0, ASKWELL_PRECISION_FP32 = 1 };

typedef struct askwell_model_options {
  size_t size;
  int32_t precision;
  int32_t no_cache;             /* Nonzero: neither read nor write packed weights on disk. */
  askwell_text cache_directory; /* Default: $ASKWELL_CACHE, else ~/.cache/askwell. */
} askwell_model_options;

/* One file of a model, such as "config.json" or "1_Pooling/config.json". Its layout is fixed. */
typedef struct askwell_file {
  askwell_text name;
  const void* bytes;
  size_t size;
} askwell_file;

typedef struct askwell_model_info {
  askwell_text architecture;
  size_t layers;
  size_t hidden_size;
  size_t vocabulary_size;
  size_t max_tokens;
  int32_t precision;
  int32_t has_span_head;
  int32_t reads_history; /* If 0, each question of a conversation stands alone. */
  int32_t pooling;
  int32_t no_answer;
  int32_t has_affirmation_head;
  int32_t has_continuation_head;
  askwell_text name; /* An absolute path, or a name with its commit: it loads the same files. */
} askwell_model_info;

/* [new; shared] `name` is a folder, or a Hugging Face name that `askwell pull` or another client
 * has put in the Hub's cache. The library never downloads, but see askwell_set_downloader. */
ASKWELL_API askwell_status askwell_model_load(const char* name, size_t name_length,
                                              const askwell_model_options* options,
                                              askwell_model** model, askwell_error** error);
/* [new; shared] The buffers can be freed when it returns. */
ASKWELL_API askwell_status askwell_model_load_memory(const askwell_file* files, size_t count,
                                                     const askwell_model_options* options,
                                                     askwell_model** model, askwell_error** error);
/* [new; shared] The name of the model that an adapter needs beside it, which may be missing. Empty
 * if `name` is a whole model. It reads no weights. */
ASKWELL_API askwell_status askwell_model_base(const char* name, size_t name_length,
                                              askwell_string** base, askwell_error** error);
/* [lends; shared] */
ASKWELL_API const askwell_model_info* askwell_model_get_info(const askwell_model* model);
/* [frees; sole model] */
ASKWELL_API void askwell_model_free(askwell_model* model);

/* ---- Tokens ---- */

typedef struct askwell_tokenizer askwell_tokenizer;
typedef struct askwell_tokens askwell_tokens;

/* Its layout is fixed. [start, end) are bytes of the original text. */
typedef struct askwell_token {
  uint32_t id;
  uint32_t start;
  uint32_t end;
} askwell_token;

/* [new; shared] Takes a name as askwell_model_load does, and reads no weights. */
ASKWELL_API askwell_status askwell_tokenizer_load(const char* name, size_t name_length,
                                                  askwell_tokenizer** tokenizer,
                                                  askwell_error** error);
/* [new; shared] */
ASKWELL_API askwell_status askwell_tokenizer_from_model(const askwell_model* model,
                                                        askwell_tokenizer** tokenizer,
                                                        askwell_error** error);
/* [new; shared] Adds no [CLS] or [SEP]. */
ASKWELL_API askwell_status askwell_tokenizer_encode(const askwell_tokenizer* tokenizer,
                                                    const char* text, size_t length,
                                                    askwell_tokens** tokens, askwell_error** error);
/* [lends; shared] The vocabulary's entry, or null if there is none. `length` may be null. */
ASKWELL_API const char* askwell_tokenizer_token_text(const askwell_tokenizer* tokenizer,
                                                     uint32_t id, size_t* length);
/* [frees; sole tokenizer] */
ASKWELL_API void askwell_tokenizer_free(askwell_tokenizer* tokenizer);

/* [plain; shared] */
ASKWELL_API size_t askwell_tokens_count(const askwell_tokens* tokens);
/* [lends; shared] */
ASKWELL_API const askwell_token* askwell_tokens_data(const askwell_tokens* tokens);
/* [frees; sole tokens] */
ASKWELL_API void askwell_tokens_free(askwell_tokens* tokens);

/* ---- Reading: answers from a passage ---- */

typedef struct askwell_reader askwell_reader;
typedef struct askwell_answers askwell_answers;

enum {
  ASKWELL_NO_ANSWER_FROM_MODEL = 0,
  ASKWELL_NO_ANSWER_THRESHOLD = 1, /* SQuAD 1.1 models. */
  ASKWELL_NO_ANSWER_NULL = 2,      /* SQuAD 2.0 models. */
  ASKWELL_NO_ANSWER_MARKER = 3     /* QuAC models. */
};

enum {
  ASKWELL_PASSAGE_AUTO = 0, /* A transcript if its lines are `Name: text`. */
  ASKWELL_PASSAGE_TEXT = 1,
  ASKWELL_PASSAGE_TRANSCRIPT = 2
};

/* Both are 0 from a model without that head. */
enum { ASKWELL_YES = 1, ASKWELL_NO = 2, ASKWELL_NEITHER = 3 };
enum { ASKWELL_FOLLOW_UP = 1, ASKWELL_MAYBE_FOLLOW_UP = 2, ASKWELL_DONT_FOLLOW_UP = 3 };

#define ASKWELL_NO_UTTERANCE ((size_t)-1)

typedef struct askwell_reader_options {
  size_t size;
  size_t threads;             /* Default: the cores that the process may use. */
  askwell_text kernel;        /* Default: $ASKWELL_KERNEL, else the fastest. */
  size_t top;                 /* Candidates for each question. Default: 1. */
  size_t window;              /* Tokens in one model input. Default: 384. */
  size_t step;                /* Tokens between windows. Default: an overlap of 128. */
  size_t max_question_tokens; /* Default: 64. */
  size_t max_answer_tokens;   /* Default: the model's, else 30, or 64 with the marker. */
  size_t max_passage_bytes;   /* Default: 16 MiB. */
  size_t max_question_bytes;  /* Default: 64 KiB. */
  size_t max_file_bytes;      /* Default: 4 GiB. */
  size_t max_nesting;         /* Default: 128. */
  float threshold;            /* The score that an answer needs. Default: 0.5. Negative: none. */
  int32_t no_answer;
  int32_t passage_format;
  int32_t use_cuda;    /* Nonzero: run on a GPU through libtorch, for large batches. */
  int32_t all_windows; /* Nonzero: read every window and token in full. */
  int32_t reserved;
} askwell_reader_options;

/* Its layout is fixed. */
typedef struct askwell_query {
  askwell_text question;
  askwell_text passage;
} askwell_query;

typedef struct askwell_span {
  askwell_text text; /* A copy of bytes [start, end) of the passage. */
  size_t start;
  size_t end;
  float score;      /* From 0 to 1, comparable across passages. */
  size_t utterance; /* From 0 in a transcript, else ASKWELL_NO_UTTERANCE. */
} askwell_span;

typedef struct askwell_answer {
  const askwell_span* span; /* Null if the passage holds no answer. */
  size_t candidate_count;   /* At least 1, answer or not. */
  int32_t question_shortened;
  int32_t affirmation;
  int32_t continuation;
} askwell_answer;

/* [new; shared] */
ASKWELL_API askwell_status askwell_reader_create(const askwell_model* model,
                                                 const askwell_reader_options* options,
                                                 askwell_reader** reader, askwell_error** error);
/* [new; sole reader] Gives one answer. */
ASKWELL_API askwell_status askwell_reader_ask(askwell_reader* reader, const char* question,
                                              size_t question_length, const char* passage,
                                              size_t passage_length,
                                              const askwell_cancellation* cancellation,
                                              askwell_answers** answers, askwell_error** error);
/* [new; sole reader] Gives an answer for each query, in order. */
ASKWELL_API askwell_status askwell_reader_ask_batch(askwell_reader* reader,
                                                    const askwell_query* queries, size_t count,
                                                    const askwell_cancellation* cancellation,
                                                    askwell_answers** answers,
                                                    askwell_error** error);
/* [frees; sole reader] */
ASKWELL_API void askwell_reader_free(askwell_reader* reader);

/* [plain; shared] */
ASKWELL_API size_t askwell_answers_count(const askwell_answers* answers);
/* [lends; shared] Null past the end. */
ASKWELL_API const askwell_answer* askwell_answers_get(const askwell_answers* answers, size_t index);
/* [lends; shared] Rank 0 is the best. Null past the end. */
ASKWELL_API const askwell_span* askwell_answers_candidate(const askwell_answers* answers,
                                                          size_t index, size_t rank);
/* [frees; sole answers] */
ASKWELL_API void askwell_answers_free(askwell_answers* answers);

/* ---- Reading: conversations ---- */

/* The turns so far. One thread uses it at a time, with any reader. */
typedef struct askwell_conversation askwell_conversation;

typedef struct askwell_turn {
  askwell_text question;
  askwell_text answer; /* Empty if there was none. */
  size_t start;        /* The byte of the passage that the answer starts at. */
} askwell_turn;

/* [new; shared] */
ASKWELL_API askwell_status askwell_conversation_create(askwell_conversation** conversation,
                                                       askwell_error** error);
/* [new; sole conversation, reader] Answers in the light of the earlier turns, and adds this one. A
 * failed call adds nothing. */
ASKWELL_API askwell_status askwell_conversation_ask(
    askwell_conversation* conversation, askwell_reader* reader, const char* question,
    size_t question_length, const char* passage, size_t passage_length,
    const askwell_cancellation* cancellation, askwell_answers** answers, askwell_error** error);
/* [plain; sole conversation] Adds a turn that was answered elsewhere, such as by a person. */
ASKWELL_API askwell_status askwell_conversation_add(askwell_conversation* conversation,
                                                    const char* question, size_t question_length,
                                                    const char* answer, size_t answer_length,
                                                    size_t start, askwell_error** error);
/* [plain; shared] */
ASKWELL_API size_t askwell_conversation_count(const askwell_conversation* conversation);
/* [peeks; sole conversation] Null past the last turn. */
ASKWELL_API const askwell_turn* askwell_conversation_get(askwell_conversation* conversation,
                                                         size_t index);
/* [peeks; sole conversation] As JSON, which every later release restores. */
ASKWELL_API askwell_status askwell_conversation_save(askwell_conversation* conversation,
                                                     askwell_text* saved, askwell_error** error);
/* [new; shared] */
ASKWELL_API askwell_status askwell_conversation_restore(const char* saved, size_t length,
                                                        askwell_conversation** conversation,
                                                        askwell_error** error);
/* [plain; sole conversation] */
ASKWELL_API void askwell_conversation_reset(askwell_conversation* conversation);
/* [frees; sole conversation] */
ASKWELL_API void askwell_conversation_free(askwell_conversation* conversation);

/* ---- Reading: passages and data sets ---- */

/* A text and, if it is a transcript, its utterances. */
typedef struct askwell_passage askwell_passage;

typedef struct askwell_read_options {
  size_t size;
  askwell_text encoding; /* Of a file, as an iconv name. Default: detected. */
  size_t max_passage_bytes;
  size_t max_file_bytes;
  size_t max_nesting;
  int32_t passage_format;
  int32_t reserved;
} askwell_read_options;

/* Bytes of the passage's text. A stage direction has an empty speaker. */
typedef struct askwell_utterance {
  size_t speaker_start;
  size_t speaker_end;
  size_t start;
  size_t end;
} askwell_utterance;

/* [new; shared] FriendsQA scenes as JSON become `Name: text` lines. Any other text stays as it
 * is. */
ASKWELL_API askwell_status askwell_passage_parse(const char* text, size_t length,
                                                 const askwell_read_options* options,
                                                 askwell_passage** passage, askwell_error** error);
/* [new; shared] As askwell_passage_parse, from a file in any encoding, plain or gzipped. */
ASKWELL_API askwell_status askwell_passage_read(const char* path, size_t path_length,
                                                const askwell_read_options* options,
                                                askwell_passage** passage, askwell_error** error);
/* [lends; shared] */
ASKWELL_API askwell_text askwell_passage_text(const askwell_passage* passage);
/* [lends; shared] What the `utterance` of a span counts. Null past the last. */
ASKWELL_API const askwell_utterance* askwell_passage_utterance(const askwell_passage* passage,
                                                               size_t index);
/* [frees; sole passage] */
ASKWELL_API void askwell_passage_free(askwell_passage* passage);

enum {
  ASKWELL_FORMAT_SQUAD = 0,
  ASKWELL_FORMAT_QUAC = 1, /* Also DoQA's. */
  ASKWELL_FORMAT_FRIENDSQA = 2,
  ASKWELL_FORMAT_CSV = 3
};

/* The caller sets `size`. */
typedef struct askwell_data_statistics {
  size_t size;
  size_t passages;
  size_t questions;
  size_t dialogues; /* Of two turns or more. */
  double questions_per_dialogue;
  double words_per_question;
  double words_per_answer;
  double extractive; /* The percentage of answers that were not reworded. */
  double yes_no;     /* These two: percentages of the questions. */
  double unanswered;
} askwell_data_statistics;

/* [plain; shared] Reads a SQuAD, QuAC, DoQA, FriendsQA or CSV file, plain or gzipped. */
ASKWELL_API askwell_status askwell_data_set_describe(const char* path, size_t path_length,
                                                     const askwell_read_options* options,
                                                     askwell_data_statistics* statistics,
                                                     askwell_error** error);
/* [new; shared] The text of that file in another format. docs/data-sets.md says what each leaves
 * out. */
ASKWELL_API askwell_status askwell_data_set_convert(const char* path, size_t path_length,
                                                    const askwell_read_options* options,
                                                    int32_t format, askwell_string** converted,
                                                    askwell_error** error);
/* [plain; shared] The span F1 of two answers to one question, from 0 to 1. An empty one is "no
 * answer". */
ASKWELL_API askwell_status askwell_answer_agreement(const char* first, size_t first_length,
                                                    const char* second, size_t second_length,
                                                    double* agreement, askwell_error** error);

/* ---- Reading: evaluation ---- */

/* The caller sets `size`. Scores are percentages, and 0 where the data's format has no such one. */
typedef struct askwell_reading_scores {
  size_t size;
  size_t questions;
  double exact_match;
  double f1;
  size_t unanswerable_questions;
  double answerable_f1;
  double unanswerable_f1;
  double unfiltered_f1; /* This and the next eight: QuAC and DoQA. */
  double heq_q;
  double heq_d;
  double yes_no_accuracy;
  double yes_no_macro_f1;
  double follow_up_accuracy;
  double follow_up_macro_f1;
  double no_answer_precision;
  double no_answer_recall;
  double utterance_match; /* FriendsQA. */
  double recall_at_1;     /* These two: with an index. */
  double recall_at_5;
  double answerable_exact_match;
  size_t unanswered;
  size_t missing; /* The questions that a file of answers lacks. */
} askwell_reading_scores;

enum { ASKWELL_HISTORY_OWN = 0, ASKWELL_HISTORY_GOLD = 1, ASKWELL_HISTORY_NONE = 2 };

typedef struct askwell_evaluate_options {
  size_t size;
  askwell_text predictions; /* A file to write the answers to. */
  askwell_text score;       /* A file of answers to score. The reader may then be null. */
  askwell_progress progress;
  void* progress_context;
  int32_t history;
  int32_t reserved;      /* Zero. It keeps later fields out of padding. */
  askwell_text encoding; /* An iconv name. Default: detected. */
  size_t max_file_bytes; /* These two default to the reader's. */
  size_t max_nesting;
} askwell_evaluate_options;

/* [plain; sole reader] Scores the reader on a SQuAD, QuAC, DoQA, FriendsQA or CSV file, plain or
 * gzipped. */
ASKWELL_API askwell_status askwell_reader_evaluate(askwell_reader* reader, const char* path,
                                                   size_t path_length,
                                                   const askwell_cancellation* cancellation,
                                                   askwell_reading_scores* scores,
                                                   askwell_error** error);
/* [plain; sole reader] As askwell_reader_evaluate, with options. */
ASKWELL_API askwell_status askwell_reader_evaluate_with(askwell_reader* reader, const char* path,
                                                        size_t path_length,
                                                        const askwell_evaluate_options* options,
                                                        const askwell_cancellation* cancellation,
                                                        askwell_reading_scores* scores,
                                                        askwell_error** error);

typedef struct askwell_reading_report askwell_reading_report;

/* Scores are percentages. */
typedef struct askwell_type_scores {
  askwell_text type; /* FriendsQA's kind of question, such as "who". */
  size_t questions;
  double exact_match;
  double f1;
  double utterance_match;
} askwell_type_scores;

/* [new; sole reader] As askwell_reader_evaluate_with, but it also gives FriendsQA's scores by
 * type. */
ASKWELL_API askwell_status askwell_reader_report(
    askwell_reader* reader, const char* path, size_t path_length,
    const askwell_evaluate_options* options, const askwell_cancellation* cancellation,
    askwell_reading_scores* scores, askwell_reading_report** report, askwell_error** error);
/* [lends; shared] In alphabetical order. Null past the last, and for other formats. */
ASKWELL_API const askwell_type_scores* askwell_reading_report_type(
    const askwell_reading_report* report, size_t index);
/* [frees; sole report] */
ASKWELL_API void askwell_reading_report_free(askwell_reading_report* report);

/* ---- Reading: training ---- */

/* docs/training.md gives the defaults. */
typedef struct askwell_train_options {
  size_t size;
  askwell_text model;      /* To start from. Default: ASKWELL_DEFAULT_READER. */
  const askwell_text* dev; /* Files that choose the best model. Default: part of the data. */
  size_t dev_count;
  const double* weights; /* Null, or for each data file what its epochs are multiplied by. */
  double epochs;
  double learning_rate;
  double dropout;  /* Negative: none. */
  double hold_out; /* Negative: none. */
  size_t rank;
  size_t batch;
  size_t checks;
  uint64_t seed;
  int32_t full;      /* Nonzero: tune every weight, not an adapter. */
  int32_t precision; /* Of an adapter's frozen layers. */
  int32_t device;
  int32_t overwrite; /* Nonzero: replace what another run left in the folder. */
  size_t threads;
  askwell_text kernel;
  double checkpoint_seconds;
  askwell_progress progress;
  void* progress_context;
  size_t max_passage_bytes;
  size_t max_question_bytes;
  size_t max_file_bytes;
  size_t max_nesting;
  askwell_text encoding; /* Of the files, as an iconv name. Default: detected. */
} askwell_train_options;

/* The caller sets `size`. */
typedef struct askwell_train_report {
  size_t size;
  size_t steps;
  size_t best_step;
  size_t resumed_from;
  size_t tokens;
  size_t skipped; /* Questions whose passage does not hold their answer's text. */
  double dev_f1;
} askwell_train_report;

/* [plain; shared] Trains a reader on SQuAD, QuAC, DoQA, FriendsQA or CSV files, and leaves the best
 * model in the folder `out`. After a kill or a cancellation, the same call goes on from the last
 * checkpoint. It loads libtorch, or fails with ASKWELL_UNSUPPORTED. `report` may be null. */
ASKWELL_API askwell_status askwell_train(const askwell_text* paths, size_t count, const char* out,
                                         size_t out_length, const askwell_train_options* options,
                                         const askwell_cancellation* cancellation,
                                         askwell_train_report* report, askwell_error** error);

/* ---- Embedding: vectors for texts ---- */

typedef struct askwell_embedder askwell_embedder;

enum {
  ASKWELL_POOLING_FROM_MODEL = 0,
  ASKWELL_POOLING_MEAN = 1,
  ASKWELL_POOLING_CLS = 2,
  ASKWELL_POOLING_MAX = 3,
  ASKWELL_POOLING_MEAN_SQRT_LENGTH = 4
};

typedef struct askwell_embedder_options {
  size_t size;
  size_t threads;
  askwell_text kernel;
  size_t max_passage_bytes; /* For each text. */
  int32_t pooling;
  int32_t normalize; /* Positive: to length 1. Negative: not. Default: as the model's files say. */
} askwell_embedder_options;

/* [new; shared] */
ASKWELL_API askwell_status askwell_embedder_create(const askwell_model* model,
                                                   const askwell_embedder_options* options,
                                                   askwell_embedder** embedder,
                                                   askwell_error** error);
/* [plain; shared] */
ASKWELL_API size_t askwell_embedder_dimensions(const askwell_embedder* embedder);
/* [plain; sole embedder] Writes a row for each text to `vectors`, which has room for `capacity`
 * floats. `shortened` is null, or gets a flag for each text: whether only its start fitted in the
 * model. */
ASKWELL_API askwell_status askwell_embedder_embed(askwell_embedder* embedder,
                                                  const askwell_text* texts, size_t count,
                                                  const askwell_cancellation* cancellation,
                                                  float* vectors, size_t capacity,
                                                  uint8_t* shortened, askwell_error** error);
/* [plain; sole embedder] Writes a row of the model's `hidden_size` floats for each of `*rows`
 * tokens: the start token, any prompt, as much of the text as fits, and the end token. Room for
 * `max_tokens` rows always suffices. */
ASKWELL_API askwell_status askwell_embedder_token_vectors(askwell_embedder* embedder,
                                                          const char* text, size_t length,
                                                          const askwell_cancellation* cancellation,
                                                          float* vectors, size_t capacity,
                                                          size_t* rows, askwell_error** error);
/* [plain; sole embedder] Times warm encoder passes over `sequences` sequences of `tokens` tokens,
 * for about a second. */
ASKWELL_API askwell_status askwell_embedder_time(askwell_embedder* embedder, size_t tokens,
                                                 size_t sequences, double* median_ms,
                                                 askwell_error** error);
/* [frees; sole embedder] */
ASKWELL_API void askwell_embedder_free(askwell_embedder* embedder);

/* ---- FAQ: data ---- */

/* Entries to train on or to test with. It may be shared while nothing adds to it. */
typedef struct askwell_faq_data askwell_faq_data;

typedef struct askwell_faq_read_options {
  size_t size;
  askwell_text encoding;        /* An iconv name. Default: detected. */
  askwell_text question_column; /* These three: a header, or a number from 1. Default: detected. */
  askwell_text answer_column;
  askwell_text label_column;
  size_t max_file_bytes;
  size_t max_nesting;
} askwell_faq_read_options;

/* [new; shared] Empty data. */
ASKWELL_API askwell_status askwell_faq_data_create(askwell_faq_data** data, askwell_error** error);
/* [new; shared] Reads files, folders and zip archives as one FAQ. */
ASKWELL_API askwell_status askwell_faq_data_read(const askwell_text* paths, size_t count,
                                                 const askwell_faq_read_options* options,
                                                 askwell_faq_data** data, askwell_error** error);
/* [plain; sole data] Adds an entry, whose answer may be empty. The label "out_of_scope" adds
 * examples to reject. */
ASKWELL_API askwell_status askwell_faq_data_add(askwell_faq_data* data, const char* label,
                                                size_t label_length, const char* answer,
                                                size_t answer_length, const askwell_text* questions,
                                                size_t count, askwell_error** error);
/* [plain; sole data] Replaces these fields of the last entry. askwell_faq_entry explains them. */
ASKWELL_API askwell_status
askwell_faq_data_set_details(askwell_faq_data* data, const askwell_text_pair* metadata,
                             size_t metadata_count, const askwell_text_pair* follow_ups,
                             size_t follow_up_count, int32_t follow_up_only, askwell_error** error);
/* [lends; shared] What was odd in the files, with its file and line. Null past the last. */
ASKWELL_API const char* askwell_faq_data_warning(const askwell_faq_data* data, size_t index);
/* [frees; sole data] */
ASKWELL_API void askwell_faq_data_free(askwell_faq_data* data);

/* ---- FAQ: training ---- */

typedef struct askwell_faq_model askwell_faq_model;
typedef struct askwell_faq_comparison askwell_faq_comparison;

enum {
  ASKWELL_VECTORISER_HYBRID = 0,
  ASKWELL_VECTORISER_EMBEDDING = 1,
  ASKWELL_VECTORISER_BERT = 2,
  ASKWELL_VECTORISER_TFIDF = 3,
  ASKWELL_VECTORISER_BAG_OF_WORDS = 4
};
enum {
  ASKWELL_CLASSIFIER_MLP = 0,
  ASKWELL_CLASSIFIER_SVM = 1,
  ASKWELL_CLASSIFIER_KNN = 2,
  ASKWELL_CLASSIFIER_LFDA = 3
};

/* An update keeps its model's recipe, and reads only the fields before `encoder`. */
typedef struct askwell_faq_train_options {
  size_t size;
  size_t threads;
  askwell_text kernel;
  size_t max_question_bytes;
  size_t max_faq_entries; /* Default: 10,000. */
  askwell_progress progress;
  void* progress_context;
  const askwell_model* encoder; /* Default: the vectoriser's own, from the Hub's cache. */
  uint64_t seed;
  int32_t vectoriser;
  int32_t classifier;
  int32_t search;      /* Nonzero: choose the hyperparameters by cross-validation. */
  float threshold;     /* Default: chosen from the data. Negative: always answer. */
  size_t hidden_units; /* docs/faq.md gives the hyperparameters' defaults. */
  size_t epochs;
  size_t neighbours;
  size_t dimensions;
  float dropout; /* Negative: none. */
  float cost;
  double shrinkage;
  int32_t tune; /* Nonzero: tune the encoder too, which loads libtorch. */
  int32_t device;
  size_t tune_steps;
  double tune_learning_rate;
} askwell_faq_train_options;

typedef struct askwell_faq_entry {
  askwell_text label;
  askwell_text answer; /* Empty if the data had only labels. */
  const askwell_text* questions;
  size_t question_count;
  const askwell_text_pair* metadata; /* Names and values. */
  size_t metadata_count;
  const askwell_text_pair* follow_ups; /* Prompts, and the labels that they lead to. */
  size_t follow_up_count;
  int32_t follow_up_only; /* Never the answer to a question. */
} askwell_faq_entry;

typedef struct askwell_faq_info {
  size_t entries;
  size_t embedded; /* The texts that this training or update had to embed. */
  size_t held_out; /* The wordings that cross-validation tested. May be 0. */
  double held_out_accuracy;
  int32_t vectoriser;
  int32_t classifier;
  float threshold;
  int32_t tuned;
  const askwell_text* out_of_scope; /* The examples to reject. */
  size_t out_of_scope_count;
  size_t examples;     /* The distinct wordings, and the answers and labels that help them. */
  size_t hidden_units; /* This and what follows: after a search, the values that won. */
  size_t epochs;
  size_t neighbours;
  size_t dimensions;
  float dropout;
  float cost;
  float shrinkage;
} askwell_faq_info;

/* [new; shared] */
ASKWELL_API askwell_status askwell_faq_model_train(const askwell_faq_data* data,
                                                   const askwell_faq_train_options* options,
                                                   const askwell_cancellation* cancellation,
                                                   askwell_faq_model** model,
                                                   askwell_error** error);
/* [new; shared] A new model, without the labels, answers or questions in `remove`, and then with
 * `changes`, which may be null. A known entry gains their wordings and takes their answer. Only new
 * texts are embedded. */
ASKWELL_API askwell_status askwell_faq_model_update(
    const askwell_faq_model* model, const askwell_faq_data* changes, const askwell_text* remove,
    size_t remove_count, const askwell_faq_train_options* options,
    const askwell_cancellation* cancellation, askwell_faq_model** updated, askwell_error** error);
/* [new; shared] As askwell_faq_model_update, but `data` is the whole new FAQ. */
ASKWELL_API askwell_status askwell_faq_model_replace(const askwell_faq_model* model,
                                                     const askwell_faq_data* data,
                                                     const askwell_faq_train_options* options,
                                                     const askwell_cancellation* cancellation,
                                                     askwell_faq_model** updated,
                                                     askwell_error** error);
/* [new; shared] A new model with no retraining. 0: the threshold chosen from the data. Negative:
 * always answer. */
ASKWELL_API askwell_status askwell_faq_model_with_threshold(const askwell_faq_model* model,
                                                            float threshold,
                                                            askwell_faq_model** updated,
                                                            askwell_error** error);
/* [plain; shared] */
ASKWELL_API askwell_status askwell_faq_model_save(const askwell_faq_model* model, const char* path,
                                                  size_t path_length, askwell_error** error);
/* [new; shared] If `encoder` is null, the one that it was trained with is loaded by name. */
ASKWELL_API askwell_status askwell_faq_model_load(const char* path, size_t path_length,
                                                  const askwell_model* encoder,
                                                  askwell_faq_model** model, askwell_error** error);
/* [lends; shared] */
ASKWELL_API const askwell_faq_info* askwell_faq_model_get_info(const askwell_faq_model* model);
/* [lends; shared] Null past the end. */
ASKWELL_API const askwell_faq_entry* askwell_faq_model_entry(const askwell_faq_model* model,
                                                             size_t index);
/* [frees; sole model] */
ASKWELL_API void askwell_faq_model_free(askwell_faq_model* model);

typedef struct askwell_faq_comparison_row {
  int32_t vectoriser;
  int32_t classifier;
  size_t held_out;
  double accuracy;
} askwell_faq_comparison_row;

/* [new; shared] Cross-validates a grid. The masks have a bit (1 << constant) for each choice, or
 * are 0 for all. Of the recipe in `options`, it reads `encoder`, `seed` and `search`. */
ASKWELL_API askwell_status askwell_faq_compare(const askwell_faq_data* data, uint32_t vectorisers,
                                               uint32_t classifiers,
                                               const askwell_faq_train_options* options,
                                               const askwell_cancellation* cancellation,
                                               askwell_faq_comparison** comparison,
                                               askwell_error** error);
/* [lends; shared] Best first. Null past the end. */
ASKWELL_API const askwell_faq_comparison_row* askwell_faq_comparison_get(
    const askwell_faq_comparison* comparison, size_t index);
/* [frees; sole comparison] */
ASKWELL_API void askwell_faq_comparison_free(askwell_faq_comparison* comparison);

/* ---- FAQ: answering ---- */

typedef struct askwell_faq askwell_faq;
typedef struct askwell_faq_answers askwell_faq_answers;
typedef struct askwell_faq_report askwell_faq_report;

enum {
  ASKWELL_FAQ_ANSWERED = 0,
  ASKWELL_FAQ_AMBIGUOUS = 1,   /* Between the first two candidates. */
  ASKWELL_FAQ_UNSUPPORTED = 2, /* On the FAQ's subject, but no entry answers it. */
  ASKWELL_FAQ_OUT_OF_DOMAIN = 3,
  ASKWELL_FAQ_NOT_A_QUESTION = 4
};

typedef struct askwell_faq_options {
  size_t size;
  size_t threads;
  askwell_text kernel;
  size_t top; /* Candidates for each question. Default: 3. */
  size_t max_question_bytes;
  double threshold;      /* Default: the model's. Negative: always answer. */
  int32_t always_encode; /* Nonzero: also where the question's words leave no doubt. */
  int32_t reserved;
} askwell_faq_options;

typedef struct askwell_faq_candidate {
  const askwell_faq_entry* entry;
  float score; /* The probability of this entry, if the question is in scope. */
} askwell_faq_candidate;

typedef struct askwell_faq_answer {
  const askwell_faq_entry* entry; /* Null if the question is rejected. */
  size_t candidate_count;         /* At least 1, rejected or not. */
  float confidence;               /* That the question is in scope and the first candidate right. */
  int32_t reason;
  int32_t needs_review; /* Rejected, or answered but unsure. */
} askwell_faq_answer;

/* [new; shared] */
ASKWELL_API askwell_status askwell_faq_create(const askwell_faq_model* model,
                                              const askwell_faq_options* options, askwell_faq** faq,
                                              askwell_error** error);
/* [new; sole faq] Gives one answer. */
ASKWELL_API askwell_status askwell_faq_ask(askwell_faq* faq, const char* question, size_t length,
                                           const askwell_cancellation* cancellation,
                                           askwell_faq_answers** answers, askwell_error** error);
/* [new; sole faq] Gives an answer for each question, in order. */
ASKWELL_API askwell_status askwell_faq_ask_batch(askwell_faq* faq, const askwell_text* questions,
                                                 size_t count,
                                                 const askwell_cancellation* cancellation,
                                                 askwell_faq_answers** answers,
                                                 askwell_error** error);
/* [frees; sole faq] */
ASKWELL_API void askwell_faq_free(askwell_faq* faq);

/* [lends; shared] Null past the end. */
ASKWELL_API const askwell_faq_answer* askwell_faq_answers_get(const askwell_faq_answers* answers,
                                                              size_t index);
/* [lends; shared] Rank 0 is the best. Null past the end. */
ASKWELL_API const askwell_faq_candidate* askwell_faq_answers_candidate(
    const askwell_faq_answers* answers, size_t index, size_t rank);
/* [frees; sole answers] */
ASKWELL_API void askwell_faq_answers_free(askwell_faq_answers* answers);

/* docs/faq.md defines the scores. All but `calibration_error` and `auroc` are percentages. */
typedef struct askwell_faq_triggering {
  double threshold;
  double answered_correctly;
  double answered_wrongly;
  double rejected_out_of_scope;
} askwell_faq_triggering;

typedef struct askwell_faq_scores {
  size_t in_scope;
  size_t out_of_scope;
  size_t unknown_labels; /* Labels that the model lacks. Their questions count as out of scope. */
  const askwell_faq_triggering* at_threshold;
  double accuracy;
  double macro_f1;
  double calibration_error;
  double auroc; /* NaN unless there are questions both in and out of scope. */
  const askwell_text* unknown_label_names;
} askwell_faq_scores;

typedef struct askwell_faq_entry_scores {
  askwell_text label;
  size_t questions;
  double precision;
  double recall;
  double f1;
} askwell_faq_entry_scores;

typedef struct askwell_faq_confusion {
  askwell_text expected;
  askwell_text predicted;
  size_t questions;
} askwell_faq_confusion;

/* [new; sole faq] */
ASKWELL_API askwell_status askwell_faq_evaluate(askwell_faq* faq, const askwell_faq_data* test,
                                                const askwell_cancellation* cancellation,
                                                askwell_faq_report** report, askwell_error** error);
/* [lends; shared] */
ASKWELL_API const askwell_faq_scores* askwell_faq_report_scores(const askwell_faq_report* report);
/* [lends; shared] Worst first. Null past the end. */
ASKWELL_API const askwell_faq_entry_scores* askwell_faq_report_entry(
    const askwell_faq_report* report, size_t index);
/* [lends; shared] Commonest first. Null past the end. */
ASKWELL_API const askwell_faq_confusion* askwell_faq_report_confusion(
    const askwell_faq_report* report, size_t index);
/* [lends; shared] The thresholds rise from 0 to 1. Null past the end. */
ASKWELL_API const askwell_faq_triggering* askwell_faq_report_curve(const askwell_faq_report* report,
                                                                   size_t index);
/* [plain; shared] Writes a self-contained HTML page. */
ASKWELL_API askwell_status askwell_faq_report_save(const askwell_faq_report* report,
                                                   const char* path, size_t path_length,
                                                   askwell_error** error);
/* [frees; sole report] */
ASKWELL_API void askwell_faq_report_free(askwell_faq_report* report);

/* ---- Indexes: making one ---- */

typedef struct askwell_index_builder askwell_index_builder;

typedef struct askwell_index_options {
  size_t size;
  size_t threads;
  askwell_text kernel;
  const askwell_model* encoder; /* Default: that of the index at the path, else a FAQ's. */
  int32_t keep_others; /* Nonzero: keep that index's documents, unless added again or removed. */
  int32_t no_titles;   /* This and what follows are for files. */
  askwell_text encoding;
  askwell_text site; /* The host of a Stack Exchange dump. */
  askwell_progress progress;
  void* progress_context;
  size_t max_passage_bytes;
  size_t max_file_bytes;
  size_t max_nesting;
  size_t max_question_bytes; /* Of a document's source with its metadata. */
} askwell_index_options;

/* Filled in as options are. */
typedef struct askwell_document {
  size_t size;
  askwell_text source; /* What citations call it. */
  askwell_text text;
  askwell_text title;
  const askwell_text_pair* metadata; /* Names and values. */
  size_t metadata_count;
} askwell_document;

/* The caller sets `size`. */
typedef struct askwell_index_summary {
  size_t size;
  size_t documents;
  size_t passages;
  size_t embedded;
  size_t removed;
} askwell_index_summary;

/* [new; shared] An index at `path` spares the embedding of what it has, and stays whole until
 * `finish` replaces it. `cancellation` serves every call on the builder. */
ASKWELL_API askwell_status askwell_index_builder_create(const char* path, size_t path_length,
                                                        const askwell_index_options* options,
                                                        const askwell_cancellation* cancellation,
                                                        askwell_index_builder** builder,
                                                        askwell_error** error);
/* [plain; sole builder] */
ASKWELL_API askwell_status askwell_index_builder_add_text(askwell_index_builder* builder,
                                                          const askwell_document* document,
                                                          askwell_error** error);
/* [plain; sole builder] Files and folders. If it fails, some may have been added. */
ASKWELL_API askwell_status askwell_index_builder_add_files(askwell_index_builder* builder,
                                                           const askwell_text* paths, size_t count,
                                                           askwell_error** error);
/* [lends; shared] The path of a file that was skipped, and the reason. Both are null past the
 * last. */
ASKWELL_API askwell_text_pair askwell_index_builder_skipped(const askwell_index_builder* builder,
                                                            size_t index);
/* [plain; sole builder] Drops a source, the records of a file, or the files under a folder. */
ASKWELL_API askwell_status askwell_index_builder_remove(askwell_index_builder* builder,
                                                        const char* source, size_t length,
                                                        askwell_error** error);
/* [plain; sole builder] `summary` may be null. */
ASKWELL_API askwell_status askwell_index_builder_finish(askwell_index_builder* builder,
                                                        askwell_index_summary* summary,
                                                        askwell_error** error);
/* [frees; sole builder] */
ASKWELL_API void askwell_index_builder_free(askwell_index_builder* builder);

/* ---- Indexes: searching ---- */

/* An index can be shared. A searcher is a session. */
typedef struct askwell_index askwell_index;
typedef struct askwell_searcher askwell_searcher;
typedef struct askwell_hits askwell_hits;

typedef struct askwell_searcher_options {
  size_t size;
  size_t threads;
  askwell_text kernel;
  size_t max_question_bytes;
} askwell_searcher_options;

typedef struct askwell_citation {
  askwell_text source;
  askwell_text title;
  askwell_text heading;
  size_t start; /* Bytes of the file as UTF-8, or of the text of a record or a string. */
  size_t end;
  size_t line;      /* From 1, or 0 if there is no file. */
  size_t utterance; /* Or ASKWELL_NO_UTTERANCE. */
  const askwell_text_pair* metadata;
  size_t metadata_count;
} askwell_citation;

/* A passage, or a quotation from one. */
typedef struct askwell_hit {
  askwell_text text;
  const askwell_citation* citation;
  float score;  /* From 0 to 1. */
  float cosine; /* These two: of a passage, the scores by meaning and by words. */
  float lexical;
  askwell_text before; /* These two: of a quotation, the rest of its sentence. */
  askwell_text after;
} askwell_hit;

/* [new; shared] With a null `encoder`, it loads the one that the index was made with. */
ASKWELL_API askwell_status askwell_index_open(const char* path, size_t path_length,
                                              const askwell_model* encoder, askwell_index** index,
                                              askwell_error** error);
/* [plain; shared] */
ASKWELL_API size_t askwell_index_passages(const askwell_index* index);
/* [frees; sole index] */
ASKWELL_API void askwell_index_free(askwell_index* index);

/* [new; shared] */
ASKWELL_API askwell_status askwell_searcher_create(const askwell_index* index,
                                                   const askwell_searcher_options* options,
                                                   askwell_searcher** searcher,
                                                   askwell_error** error);
/* [new; sole searcher] A `top` of 0 is 5. A passage must have one of the filter's values for each
 * of its names. */
ASKWELL_API askwell_status askwell_searcher_search(askwell_searcher* searcher, const char* question,
                                                   size_t length, size_t top,
                                                   const askwell_text_pair* filter,
                                                   size_t filter_count,
                                                   const askwell_cancellation* cancellation,
                                                   askwell_hits** hits, askwell_error** error);
/* [frees; sole searcher] */
ASKWELL_API void askwell_searcher_free(askwell_searcher* searcher);

/* [lends; shared] Null past the end. Rank 0 is the best. */
ASKWELL_API const askwell_hit* askwell_hits_get(const askwell_hits* hits, size_t rank);
/* [frees; sole hits] */
ASKWELL_API void askwell_hits_free(askwell_hits* hits);

/* ---- The assistant: a FAQ and documents together ---- */

typedef struct askwell_assistant askwell_assistant;
typedef struct askwell_reply askwell_reply;

/* It needs a FAQ, an index or a passage, and takes only one of the last two. */
typedef struct askwell_assistant_options {
  size_t size;
  const askwell_index* index;
  const askwell_faq_model* faq;
  askwell_text passage; /* A text, a transcript, or a FriendsQA scene as JSON. It is copied. */
  const askwell_model* reader;                  /* Default: ASKWELL_DEFAULT_READER. */
  const askwell_reader_options* reader_options; /* Its threads and limits serve every part. */
  size_t passages;                              /* The most to read for a question. Default: 3. */
} askwell_assistant_options;

enum { ASKWELL_REPLY_NONE = 0, ASKWELL_REPLY_QUOTE = 1, ASKWELL_REPLY_FAQ = 2 };

typedef struct askwell_reply_info {
  askwell_text text;                /* Empty for no answer. */
  const askwell_citation* citation; /* Null unless it is a quote. */
  const askwell_faq_entry* entry;   /* Null unless it is from the FAQ. */
  float score;
  int32_t kind;
  int32_t affirmation;
  int32_t continuation;
  int32_t question_shortened;
} askwell_reply_info;

/* [new; shared] */
ASKWELL_API askwell_status askwell_assistant_create(const askwell_assistant_options* options,
                                                    askwell_assistant** assistant,
                                                    askwell_error** error);
/* [new; sole assistant, conversation] Adds the turn to `conversation`, which is null for a question
 * that stands alone. */
ASKWELL_API askwell_status askwell_assistant_ask(
    askwell_assistant* assistant, askwell_conversation* conversation, const char* question,
    size_t length, const askwell_text_pair* filter, size_t filter_count,
    const askwell_cancellation* cancellation, askwell_reply** reply, askwell_error** error);
/* [plain; sole assistant] As askwell_reader_evaluate_with, but it must find each passage in its
 * index. */
ASKWELL_API askwell_status askwell_assistant_evaluate(askwell_assistant* assistant,
                                                      const char* path, size_t path_length,
                                                      const askwell_evaluate_options* options,
                                                      const askwell_cancellation* cancellation,
                                                      askwell_reading_scores* scores,
                                                      askwell_error** error);
/* [frees; sole assistant] */
ASKWELL_API void askwell_assistant_free(askwell_assistant* assistant);

/* [lends; shared] */
ASKWELL_API const askwell_reply_info* askwell_reply_get(const askwell_reply* reply);
/* [lends; shared] The best quotations. Null past the end. */
ASKWELL_API const askwell_hit* askwell_reply_candidate(const askwell_reply* reply, size_t rank);
/* [lends; shared] The nearest passages. Null past the end. */
ASKWELL_API const askwell_hit* askwell_reply_nearest(const askwell_reply* reply, size_t rank);
/* [frees; sole reply] */
ASKWELL_API void askwell_reply_free(askwell_reply* reply);

/* ---- Serving: a pool that many threads answer from ---- */

typedef struct askwell_pool askwell_pool;

typedef struct askwell_pool_options {
  size_t size;
  size_t workers; /* The calls that run at once. Default: the threads, and at least 2. */
  size_t queue;   /* The calls that may wait. Default: 256. One more fails with ASKWELL_BUSY. */
} askwell_pool_options;

/* The caller sets `size`. */
typedef struct askwell_pool_load {
  size_t size;
  size_t running;
  size_t waiting;
  size_t refused;
} askwell_pool_load;

/* [new; shared] `knowledge` may also be a reader alone. Its threads are for the whole pool. */
ASKWELL_API askwell_status askwell_pool_create(const askwell_assistant_options* knowledge,
                                               const askwell_pool_options* options,
                                               askwell_pool** pool, askwell_error** error);
/* [new; sole conversation] As askwell_assistant_ask. */
ASKWELL_API askwell_status askwell_pool_ask(askwell_pool* pool, askwell_conversation* conversation,
                                            const char* question, size_t length,
                                            const askwell_text_pair* filter, size_t filter_count,
                                            const askwell_cancellation* cancellation,
                                            askwell_reply** reply, askwell_error** error);
/* [new; sole conversation] As askwell_pool_ask, but from this passage alone. */
ASKWELL_API askwell_status askwell_pool_read(askwell_pool* pool, askwell_conversation* conversation,
                                             const char* question, size_t question_length,
                                             const char* passage, size_t passage_length,
                                             const askwell_cancellation* cancellation,
                                             askwell_reply** reply, askwell_error** error);
/* [new; shared] As askwell_faq_ask. */
ASKWELL_API askwell_status askwell_pool_ask_faq(askwell_pool* pool, const char* question,
                                                size_t length,
                                                const askwell_cancellation* cancellation,
                                                askwell_faq_answers** answers,
                                                askwell_error** error);
/* [new; shared] As askwell_searcher_search. */
ASKWELL_API askwell_status askwell_pool_search(askwell_pool* pool, const char* question,
                                               size_t length, size_t top,
                                               const askwell_text_pair* filter, size_t filter_count,
                                               const askwell_cancellation* cancellation,
                                               askwell_hits** hits, askwell_error** error);
/* [plain; shared] Swaps in each part that is not null. Calls that are running finish on the old
 * ones. */
ASKWELL_API askwell_status askwell_pool_replace(askwell_pool* pool, const askwell_model* reader,
                                                const askwell_faq_model* faq,
                                                const askwell_index* index, askwell_error** error);
/* [plain; shared] */
ASKWELL_API askwell_status askwell_pool_get_load(const askwell_pool* pool, askwell_pool_load* load,
                                                 askwell_error** error);
/* [frees; sole pool] */
ASKWELL_API void askwell_pool_free(askwell_pool* pool);

/* ---- Learning: what people should ask next ---- */

typedef struct askwell_guidance askwell_guidance;

enum {
  ASKWELL_TYPE_WHAT = 0,
  ASKWELL_TYPE_WHERE = 1,
  ASKWELL_TYPE_WHEN = 2,
  ASKWELL_TYPE_WHO = 3,
  ASKWELL_TYPE_WHY = 4,
  ASKWELL_TYPE_HOW = 5,
  ASKWELL_TYPE_OTHER = 6
};

/* [plain; shared] The first English question word decides. */
ASKWELL_API askwell_status askwell_question_type(const char* question, size_t length, int32_t* type,
                                                 askwell_error** error);

/* [new; shared] */
ASKWELL_API askwell_status askwell_guidance_create(uint64_t seed, askwell_guidance** guidance,
                                                   askwell_error** error);
/* [plain; shared] The ids are the host's own. Leave out the passages of dev and test. */
ASKWELL_API askwell_status askwell_guidance_add_passage(askwell_guidance* guidance,
                                                        uint64_t passage, askwell_error** error);
/* [plain; shared] */
ASKWELL_API void askwell_guidance_remove_passage(askwell_guidance* guidance, uint64_t passage);
/* [plain; shared] */
ASKWELL_API askwell_status askwell_guidance_count_annotations(askwell_guidance* guidance,
                                                              uint64_t passage, int32_t type,
                                                              size_t count, askwell_error** error);
/* [plain; shared] Both scores are from 0 to 1, and 0 until they are set. */
ASKWELL_API askwell_status askwell_guidance_set_dev_score(askwell_guidance* guidance, int32_t type,
                                                          double exact_match, double f1,
                                                          askwell_error** error);
/* [plain; shared] What the type is drawn by. 0 for a type that is never drawn. */
ASKWELL_API double askwell_guidance_weight(const askwell_guidance* guidance, int32_t type);
/* [plain; shared] Draws one of the least annotated passages, and a type. `skip` is null, or a
 * passage to avoid. With no passages it fails with ASKWELL_NOT_FOUND. */
ASKWELL_API askwell_status askwell_guidance_next(askwell_guidance* guidance, const uint64_t* skip,
                                                 uint64_t* passage, int32_t* type,
                                                 askwell_error** error);
/* [frees; sole guidance] */
ASKWELL_API void askwell_guidance_free(askwell_guidance* guidance);

/* ---- Learning: which live questions a person should label next ---- */

/* A session. */
typedef struct askwell_review askwell_review;
typedef struct askwell_review_groups askwell_review_groups;

/* A question and its near-duplicates. */
typedef struct askwell_review_group {
  const size_t* questions; /* Indexes into the waiting questions, the representative first. */
  size_t count;
} askwell_review_group;

/* [new; shared] It reads the options up to `encoder`, which serves while there is no FAQ.
 * `cancellation` serves every call on the queue. */
ASKWELL_API askwell_status askwell_review_create(const askwell_faq_train_options* options,
                                                 const askwell_cancellation* cancellation,
                                                 askwell_review** review, askwell_error** error);
/* [new; sole review] Up to `wanted` groups, the most informative first. `faq` is null if there are
 * no labels yet. `times` is null, or how often each question was asked. */
ASKWELL_API askwell_status askwell_review_next(askwell_review* review, const askwell_faq_model* faq,
                                               const askwell_text* waiting, const size_t* times,
                                               size_t count, size_t wanted,
                                               askwell_review_groups** groups,
                                               askwell_error** error);
/* [frees; sole review] */
ASKWELL_API void askwell_review_free(askwell_review* review);

/* [lends; shared] Null past the end. */
ASKWELL_API const askwell_review_group* askwell_review_groups_get(
    const askwell_review_groups* groups, size_t index);
/* [lends; shared] The FAQ's answer to each group's representative, and none with no FAQ. */
ASKWELL_API const askwell_faq_answers* askwell_review_groups_answers(
    const askwell_review_groups* groups);
/* [frees; sole groups] */
ASKWELL_API void askwell_review_groups_free(askwell_review_groups* groups);

/* ---- Learning: training on people's answers while serving ---- */

typedef struct askwell_learner askwell_learner;

/* docs/studio.md gives the rules and the defaults. The files are data sets in any format. */
typedef struct askwell_learner_options {
  size_t size;
  askwell_text model;   /* Default: the folder's current version, else ASKWELL_DEFAULT_READER. */
  askwell_text answers; /* All so far. Each run reads it, and the host replaces it by renaming. */
  const askwell_text* older; /* Replayed beside new answers. */
  size_t older_count;
  const askwell_text* dev; /* Default: the answers about a fifth of the passages. */
  size_t dev_count;
  const askwell_text* test; /* Their passages are kept out of training. */
  size_t test_count;
  askwell_pool* pool; /* If not null, it is given the current version now and at each change. */
  const askwell_reader_options* reader_options; /* Training takes its threads and limits. */
  size_t batch;
  double replay; /* Negative: none. */
  double epochs;
  double learning_rate;
  uint64_t seed;
  int32_t precision;
  int32_t device;
} askwell_learner_options;

#define ASKWELL_NO_VERSION ((size_t)-1)

/* The caller sets `size`. */
typedef struct askwell_model_version {
  size_t size;
  size_t number;
  size_t parent;     /* ASKWELL_NO_VERSION for a model that was given, not trained. */
  size_t answers;    /* Those that it was trained on and its parent was not. */
  int64_t time;      /* In seconds since 1970. */
  double dev_before; /* The parent's F1, as a percentage. */
  double dev_after;
  int32_t accepted; /* If 0, only this record was kept. */
  int32_t reserved;
} askwell_model_version;

/* The caller sets `size`. */
typedef struct askwell_learner_state {
  size_t size;
  size_t current;
  size_t versions; /* Their numbers count from 0. */
  size_t tried;    /* The answers that some run has seen. */
  size_t done;     /* These two: the steps of a run. */
  size_t total;
  int32_t training;
  int32_t reserved;
} askwell_learner_state;

/* [new; shared] The folder holds the versions, for one learner at a time. */
ASKWELL_API askwell_status askwell_learner_create(const char* folder, size_t folder_length,
                                                  const askwell_learner_options* options,
                                                  askwell_learner** learner, askwell_error** error);
/* [plain; shared] Makes one run, if a batch of new answers has gathered or `now` is nonzero. It
 * loads libtorch. `version` may be null. With no run, its number is ASKWELL_NO_VERSION. */
ASKWELL_API askwell_status askwell_learner_learn(askwell_learner* learner, int32_t now,
                                                 const askwell_cancellation* cancellation,
                                                 askwell_model_version* version,
                                                 askwell_error** error);
/* [plain; shared] Calls askwell_learner_learn on a thread of its own, at a low priority, every
 * `seconds`. With 0, only on request. */
ASKWELL_API askwell_status askwell_learner_start(askwell_learner* learner, double seconds,
                                                 askwell_error** error);
/* [plain; shared] After a start, asks for a run without waiting for the time or the batch. */
ASKWELL_API askwell_status askwell_learner_learn_soon(askwell_learner* learner,
                                                      askwell_error** error);
/* [plain; shared] Undoes a start. It waits for a run in the background to save its checkpoint. */
ASKWELL_API askwell_status askwell_learner_stop(askwell_learner* learner, askwell_error** error);
/* [plain; shared] Makes an accepted version current. ASKWELL_NO_VERSION stands for the one before
 * the current. */
ASKWELL_API askwell_status askwell_learner_roll_back(askwell_learner* learner, size_t version,
                                                     askwell_error** error);
/* [new; shared] The current version. */
ASKWELL_API askwell_status askwell_learner_model(const askwell_learner* learner,
                                                 askwell_model** model, askwell_error** error);
/* [new; shared] `failure` may be null. It gets null, or why the last run in the background failed,
 * which the caller frees. */
ASKWELL_API askwell_status askwell_learner_get_state(const askwell_learner* learner,
                                                     askwell_learner_state* state,
                                                     askwell_error** failure,
                                                     askwell_error** error);
/* [plain; shared] */
ASKWELL_API askwell_status askwell_learner_get_version(const askwell_learner* learner,
                                                       size_t number,
                                                       askwell_model_version* version,
                                                       askwell_error** error);
/* [plain; shared] Gives `guidance` the current version's scores on dev. */
ASKWELL_API askwell_status askwell_learner_guide(askwell_learner* learner,
                                                 askwell_guidance* guidance,
                                                 const askwell_cancellation* cancellation,
                                                 askwell_error** error);
/* [plain; shared] Nonzero if the passage's answers stand in for dev, so that people should not be
 * guided to it. */
ASKWELL_API int32_t askwell_learner_holds_out(const askwell_learner* learner, const char* passage,
                                              size_t length);
/* [frees; sole learner] Waits for a run in the background to save its checkpoint. */
ASKWELL_API void askwell_learner_free(askwell_learner* learner);

/* ---- Forum dumps ---- */

typedef struct askwell_forum_options {
  size_t size;
  askwell_text out;         /* A JSON Lines file for the kept threads. Default: only count them. */
  askwell_text site;        /* The host for links. Default: from the dump's path. */
  size_t max_passage_bytes; /* Of one row. */
  size_t max_file_bytes;    /* Only of a dump that is gzipped or comes through a pipe. */
  size_t max_nesting;
  askwell_progress progress;
  void* progress_context;
} askwell_forum_options;

/* The caller's. Set `size` to its sizeof. The rules apply in this order, and a question counts
 * under the first that removes it. */
typedef struct askwell_forum_report {
  size_t size;
  size_t questions;
  size_t no_accepted_answer;
  size_t low_score;            /* The question's is not above 0. */
  size_t several_questions;    /* More than one question mark in the title. */
  size_t wrong_length;         /* The answer is not over 50 and under 250 words. */
  size_t links_images_or_code; /* In the answer. */
  size_t kept;
} askwell_forum_report;

/* [plain; shared] Selects the threads of a Stack Exchange Posts.xml that are fit for collecting
 * dialogues. `report` may be null. */
ASKWELL_API askwell_status askwell_forum_select(const char* path, size_t path_length,
                                                const askwell_forum_options* options,
                                                const askwell_cancellation* cancellation,
                                                askwell_forum_report* report,
                                                askwell_error** error);

/* ---- Reading as transformers did ---- */

/* The names are those of its question-answering pipeline. */
typedef struct askwell_pipeline_options {
  size_t size;
  size_t top_k;                     /* Default: 1. */
  size_t max_seq_len;               /* Default: 384. */
  size_t max_question_len;          /* Default: all that fits. */
  size_t max_answer_len;            /* Default: 15. */
  int64_t doc_stride;               /* The overlap of windows. Default: 128. Negative: none. */
  int32_t handle_impossible_answer; /* Nonzero: rank "no answer" too, as an empty span. */
  int32_t no_word_alignment;
} askwell_pipeline_options;

/* [new; sole reader] As askwell_reader_ask_batch, but decodes as that pipeline of transformers 5.2
 * did, so a score may exceed 1. Of the reader's own options, only its threads, kernel and limits
 * apply. */
ASKWELL_API askwell_status askwell_reader_ask_pipeline(askwell_reader* reader,
                                                       const askwell_query* queries, size_t count,
                                                       const askwell_pipeline_options* options,
                                                       const askwell_cancellation* cancellation,
                                                       askwell_answers** answers,
                                                       askwell_error** error);

/* ---- Downloads by the host ---- */

/* Puts a file of a Hugging Face model in the Hub's cache at `cache`. The strings are borrowed for
 * the call. It returns ASKWELL_OK, ASKWELL_NOT_FOUND if the model has no such file, or any other
 * status to give up: loading then goes on with what the cache has. */
typedef askwell_status (*askwell_downloader)(void* context, const char* repository,
                                             const char* revision, const char* file,
                                             const char* cache);

/* [plain; shared] From now on, calls on this thread ask `downloader` for the models that they need
 * and the cache lacks: those named, defaults, an adapter's base, and the encoder of a FAQ or an
 * index. Null stops that. Other threads are not affected. The caller keeps `context` alive until
 * then. */
ASKWELL_API void askwell_set_downloader(askwell_downloader downloader, void* context);

#ifdef __cplusplus
}
#endif

#endif /* ASKWELL_H */
