/* askwell's C interface. Plain C99.
 *
 * Status   A call that can fail returns ASKWELL_OK or a code. If `error` is not null, *error is set
 *          to null or to a message that the caller frees. A failed call sets its handle to null.
 * Text     UTF-8, as a pointer and a length in bytes, borrowed for the call. Text that the library
 *          returns also ends in a NUL, and lasts as long as the handle that it came from.
 * Options  Zero the struct, set `size` to its sizeof, then set what you need. Zero is the default
 *          of every field, and a null pointer stands for all defaults. Fields are only appended.
 * Results  The library owns result structs and may append fields, so they are never in arrays.
 * Handles  Each has one _free function, which accepts null. They may be freed in any order.
 * Threads  Models, tokenizers, cancellations and results can be shared. A session (a reader, an
 *          embedder) is used by one thread at a time. All of them work in a forked child.
 */
#ifndef ASKWELL_H
#define ASKWELL_H

#include <stddef.h>
#include <stdint.h>

#define ASKWELL_VERSION "0.1.0"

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
  ASKWELL_INTERNAL = 10
};

typedef struct askwell_text {
  const char* data;
  size_t length;
} askwell_text;

typedef struct askwell_error askwell_error;

/* The version of the library that is loaded. Static. */
ASKWELL_API const char* askwell_version(void);
/* A static description of any status. */
ASKWELL_API const char* askwell_status_message(askwell_status status);
/* The file, place and cause. Empty for a null error. */
ASKWELL_API const char* askwell_error_message(const askwell_error* error);
ASKWELL_API void askwell_error_free(askwell_error* error);

/* Once cancelled, it stops every call that it is passed to, between encoder layers, with
 * ASKWELL_CANCELLED. The session stays usable. Free it only after those calls have returned. */
typedef struct askwell_cancellation askwell_cancellation;

ASKWELL_API askwell_status askwell_cancellation_create(askwell_cancellation** cancellation,
                                                       askwell_error** error);
/* Safe from any thread and from a signal handler. */
ASKWELL_API void askwell_cancellation_cancel(askwell_cancellation* cancellation);
ASKWELL_API void askwell_cancellation_free(askwell_cancellation* cancellation);

/* The static name of a kernel that this CPU runs, fastest first. Null past the last. */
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

/* One file of a model, such as "config.json" or "1_Pooling/config.json". */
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
} askwell_model_info;

/* `name` is a folder, or a Hugging Face name that `askwell pull` or another client has put in the
 * Hub's cache. The library never downloads. */
ASKWELL_API askwell_status askwell_model_load(const char* name, size_t name_length,
                                              const askwell_model_options* options,
                                              askwell_model** model, askwell_error** error);
/* The buffers can be freed when it returns. */
ASKWELL_API askwell_status askwell_model_load_memory(const askwell_file* files, size_t count,
                                                     const askwell_model_options* options,
                                                     askwell_model** model, askwell_error** error);
/* Null for a null model. */
ASKWELL_API const askwell_model_info* askwell_model_get_info(const askwell_model* model);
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

/* Takes a name as askwell_model_load does, and reads no weights. */
ASKWELL_API askwell_status askwell_tokenizer_load(const char* name, size_t name_length,
                                                  askwell_tokenizer** tokenizer,
                                                  askwell_error** error);
ASKWELL_API askwell_status askwell_tokenizer_from_model(const askwell_model* model,
                                                        askwell_tokenizer** tokenizer,
                                                        askwell_error** error);
/* Adds no [CLS] or [SEP]. */
ASKWELL_API askwell_status askwell_tokenizer_encode(const askwell_tokenizer* tokenizer,
                                                    const char* text, size_t length,
                                                    askwell_tokens** tokens, askwell_error** error);
/* The vocabulary's entry, or null if there is none. `length` may be null. */
ASKWELL_API const char* askwell_tokenizer_token_text(const askwell_tokenizer* tokenizer,
                                                     uint32_t id, size_t* length);
ASKWELL_API void askwell_tokenizer_free(askwell_tokenizer* tokenizer);

ASKWELL_API size_t askwell_tokens_count(const askwell_tokens* tokens);
ASKWELL_API const askwell_token* askwell_tokens_data(const askwell_tokens* tokens);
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

typedef struct askwell_reader_options {
  size_t size;
  size_t threads;             /* Default: the cores that the process may use. */
  askwell_text kernel;        /* Default: $ASKWELL_KERNEL, else the fastest. */
  size_t top;                 /* Candidates for each question. Default: 1. */
  size_t window;              /* Tokens in one model input. Default: 384. */
  size_t step;                /* Tokens between windows. Default: an overlap of 128. */
  size_t max_question_tokens; /* Default: 64. */
  size_t max_answer_tokens;   /* Default: 30, or 64 with the marker. */
  size_t max_passage_bytes;   /* Default: 16 MiB. */
  size_t max_question_bytes;  /* Default: 64 KiB. */
  size_t max_file_bytes;      /* Default: 4 GiB. */
  size_t max_nesting;         /* Default: 128. */
  float threshold;            /* The score that an answer needs. Default: 0.5. Negative: none. */
  int32_t no_answer;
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
  float score; /* From 0 to 1, comparable across passages. */
} askwell_span;

typedef struct askwell_answer {
  const askwell_span* span; /* Null if the passage holds no answer. */
  size_t candidate_count;   /* At least 1, answer or not. */
  int32_t question_shortened;
} askwell_answer;

ASKWELL_API askwell_status askwell_reader_create(const askwell_model* model,
                                                 const askwell_reader_options* options,
                                                 askwell_reader** reader, askwell_error** error);
/* Gives one answer. `cancellation` may be null, here and everywhere. */
ASKWELL_API askwell_status askwell_reader_ask(askwell_reader* reader, const char* question,
                                              size_t question_length, const char* passage,
                                              size_t passage_length,
                                              const askwell_cancellation* cancellation,
                                              askwell_answers** answers, askwell_error** error);
/* Gives an answer for each query, in order. */
ASKWELL_API askwell_status askwell_reader_ask_batch(askwell_reader* reader,
                                                    const askwell_query* queries, size_t count,
                                                    const askwell_cancellation* cancellation,
                                                    askwell_answers** answers,
                                                    askwell_error** error);
ASKWELL_API void askwell_reader_free(askwell_reader* reader);

ASKWELL_API size_t askwell_answers_count(const askwell_answers* answers);
/* Both give null past the end. Rank 0 is the best. */
ASKWELL_API const askwell_answer* askwell_answers_get(const askwell_answers* answers, size_t index);
ASKWELL_API const askwell_span* askwell_answers_candidate(const askwell_answers* answers,
                                                          size_t index, size_t rank);
ASKWELL_API void askwell_answers_free(askwell_answers* answers);

/* The caller sets `size`. Scores are percentages. */
typedef struct askwell_reading_scores {
  size_t size;
  size_t questions;
  double exact_match;
  double f1;
  size_t unanswerable_questions;
  double answerable_f1;
  double unanswerable_f1;
} askwell_reading_scores;

/* Scores the reader on a SQuAD 1.1 or 2.0 file, plain or gzipped. */
ASKWELL_API askwell_status askwell_reader_evaluate(askwell_reader* reader, const char* path,
                                                   size_t path_length,
                                                   const askwell_cancellation* cancellation,
                                                   askwell_reading_scores* scores,
                                                   askwell_error** error);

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

ASKWELL_API askwell_status askwell_embedder_create(const askwell_model* model,
                                                   const askwell_embedder_options* options,
                                                   askwell_embedder** embedder,
                                                   askwell_error** error);
/* 0 for a null embedder. */
ASKWELL_API size_t askwell_embedder_dimensions(const askwell_embedder* embedder);
/* Writes a row for each text to `vectors`, which has room for `capacity` floats. `shortened` is
 * null, or gets a flag for each text: whether only its start fitted in the model. */
ASKWELL_API askwell_status askwell_embedder_embed(askwell_embedder* embedder,
                                                  const askwell_text* texts, size_t count,
                                                  const askwell_cancellation* cancellation,
                                                  float* vectors, size_t capacity,
                                                  uint8_t* shortened, askwell_error** error);
/* Times warm encoder passes over `sequences` sequences of `tokens` tokens, for about a second. */
ASKWELL_API askwell_status askwell_embedder_time(askwell_embedder* embedder, size_t tokens,
                                                 size_t sequences, double* median_ms,
                                                 askwell_error** error);
ASKWELL_API void askwell_embedder_free(askwell_embedder* embedder);

#ifdef __cplusplus
}
#endif

#endif /* ASKWELL_H */
