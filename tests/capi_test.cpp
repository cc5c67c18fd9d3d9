#include <array>
#include <cstring>

#include "askwell/model/embedder.hpp"
#include "support/c_helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::capi_suite {
namespace {

struct Loaded {
  Loaded() {
    std::vector<askwell_file> files;
    const auto contents = keyword_model().contents();
    files.reserve(contents.size());
    for (const auto& [name, bytes] : contents)
      files.push_back({text(name), bytes.data(), bytes.size()});
    REQUIRE(askwell_model_load_memory(files.data(), files.size(), nullptr, &model, nullptr) ==
            ASKWELL_OK);
    REQUIRE(askwell_reader_create(model, nullptr, &reader, nullptr) == ASKWELL_OK);
    REQUIRE(askwell_embedder_create(model, nullptr, &embedder, nullptr) == ASKWELL_OK);
  }
  Loaded(const Loaded&) = delete;
  Loaded& operator=(const Loaded&) = delete;
  ~Loaded() {
    askwell_model_free(model);
    askwell_reader_free(reader);
    askwell_embedder_free(embedder);
    askwell_answers_free(answers);
  }

  askwell_model* model = nullptr;
  askwell_reader* reader = nullptr;
  askwell_embedder* embedder = nullptr;
  askwell_answers* answers = nullptr;
};

TEST_CASE_FIXTURE(Loaded, "a batch is answered, and handles outlive what they came from") {
  askwell_reader_options options{};
  options.size = sizeof options;
  options.top = 2;
  options.kernel = text("portable");
  options.no_answer = ASKWELL_NO_ANSWER_MARKER;
  askwell_reader* own = nullptr;
  REQUIRE(askwell_reader_create(model, &options, &own, nullptr) == ASKWELL_OK);
  askwell_model_free(std::exchange(model, nullptr));
  const std::array<askwell_query, 2> queries = {
      {{text("?"), text("Gate B12.")}, {text("?"), text("maybe so")}}};
  REQUIRE(askwell_reader_ask_batch(own, queries.data(), 2, nullptr, &answers, nullptr) ==
          ASKWELL_OK);
  askwell_reader_free(own);

  CHECK(askwell_answers_count(answers) == 2);
  const askwell_span* span = askwell_answers_get(answers, 0)->span;
  CHECK(std::strcmp(span->text.data, "B12") == 0);
  CHECK((span->start == 5 && span->end == 8 && span->score > 0.5F));
  CHECK(askwell_answers_get(answers, 1)->span == nullptr);
  CHECK(to_string(askwell_answers_candidate(answers, 1, 0)->text) == "maybe");
  CHECK(askwell_answers_candidate(answers, 1, 2) == nullptr);
  CHECK(askwell_answers_get(answers, 2) == nullptr);
}

TEST_CASE_FIXTURE(Loaded, "tokens, vectors and model details are those of C++") {
  CHECK(to_string(askwell_model_get_info(model)->architecture) == "bert");
  CHECK(askwell_model_get_info(model)->has_span_head == 1);
  CHECK(std::string(askwell_version()) == ASKWELL_VERSION);
  CHECK(askwell_kernel_name(0) != nullptr);
  CHECK(askwell_kernel_name(9) == nullptr);

  askwell_tokenizer* tokenizer = nullptr;
  askwell_tokens* tokens = nullptr;
  REQUIRE(askwell_tokenizer_from_model(model, &tokenizer, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_tokenizer_encode(tokenizer, " B12 ignored", 4, &tokens, nullptr) == ASKWELL_OK);
  REQUIRE(askwell_tokens_count(tokens) == 1);
  const askwell_token token = *askwell_tokens_data(tokens);
  CHECK((token.start == 1 && token.end == 4));
  CHECK(std::string(askwell_tokenizer_token_text(tokenizer, token.id, nullptr)) == "b12");
  CHECK(askwell_tokenizer_token_text(tokenizer, 99999, nullptr) == nullptr);
  askwell_tokenizer_free(tokenizer);
  askwell_tokens_free(tokens);

  const askwell_text input = text("lost card");
  std::vector<float> vector(askwell_embedder_dimensions(embedder));
  std::uint8_t shortened = 1;
  CHECK(askwell_embedder_embed(embedder, &input, 1, nullptr, vector.data(), vector.size(),
                               &shortened, nullptr) == ASKWELL_OK);
  CHECK(vector == Embedder(keyword_model().load()).embed("lost card"));
  CHECK(shortened == 0);
  check_status(ASKWELL_INVALID_ARGUMENT, "capacity", [&](auto error) {
    return askwell_embedder_embed(embedder, &input, 1, nullptr, vector.data(), vector.size() - 1,
                                  nullptr, error);
  });
  double milliseconds = 0;
  CHECK(askwell_embedder_time(embedder, 8, 2, &milliseconds, nullptr) == ASKWELL_OK);
  CHECK(milliseconds > 0);
}

TEST_CASE_FIXTURE(Loaded, "a SQuAD file is scored") {
  const TempDirectory folder;
  const std::string path =
      folder.write("data.json", R"({"data": [{"paragraphs": [{"context": "Gate B12.",
      "qas": [{"id": "a", "question": "?", "answers": [{"text": "gate b12"}]}]}]}]})");
  askwell_reading_scores scores{};
  scores.size = offsetof(askwell_reading_scores, unanswerable_questions);
  scores.unanswerable_questions = 99;
  REQUIRE(askwell_reader_evaluate(reader, path.data(), path.size(), nullptr, &scores, nullptr) ==
          ASKWELL_OK);
  CHECK(scores.questions == 1);
  CHECK(scores.f1 == doctest::Approx(200.0 / 3));
  CHECK(scores.unanswerable_questions == 99);
}

TEST_CASE_FIXTURE(Loaded, "null pointers and bad text give a status and a message") {
  const auto ask = [&](askwell_reader* session, const char* question, std::size_t length,
                       askwell_answers** out) {
    return [=](askwell_error** error) {
      return askwell_reader_ask(session, question, length, "b12", 3, nullptr, out, error);
    };
  };
  check_status(ASKWELL_INVALID_ARGUMENT, "`reader` is null", ask(nullptr, "?", 1, &answers));
  check_status(ASKWELL_INVALID_ARGUMENT, "`question` is null", ask(reader, nullptr, 1, &answers));
  check_status(ASKWELL_INVALID_ARGUMENT, "empty", ask(reader, nullptr, 0, &answers));
  check_status(ASKWELL_INVALID_ARGUMENT, "output", ask(reader, "?", 1, nullptr));
  check_status(ASKWELL_INVALID_TEXT, "byte 1", ask(reader, "a\xff", 2, &answers));
  CHECK(answers == nullptr);

  askwell_model* other = nullptr;
  askwell_tokenizer* tokenizer = nullptr;
  check_status(ASKWELL_NOT_FOUND, "/no/such", [&](auto error) {
    return askwell_model_load("/no/such", 8, nullptr, &other, error);
  });
  check_status(ASKWELL_INVALID_ARGUMENT, "NUL",
               [&](auto error) { return askwell_tokenizer_load("a\0b", 3, &tokenizer, error); });
  check_status(ASKWELL_INVALID_ARGUMENT, "files", [&](auto error) {
    return askwell_model_load_memory(nullptr, 1, nullptr, &other, error);
  });
  CHECK(askwell_model_get_info(nullptr) == nullptr);
  CHECK(askwell_answers_candidate(nullptr, 0, 0) == nullptr);
  CHECK(askwell_tokens_count(nullptr) + askwell_embedder_dimensions(nullptr) == 0);
  CHECK(std::string(askwell_status_message(-4)) == "unknown status");
}

TEST_CASE_FIXTURE(Loaded, "options may be shorter or longer than the library's") {
  struct Longer {
    askwell_reader_options known;
    std::size_t future;
  } options{};
  const auto create = [&](askwell_error** error) {
    askwell_reader_free(std::exchange(reader, nullptr));
    return askwell_reader_create(model, &options.known, &reader, error);
  };
  check_status(ASKWELL_INVALID_ARGUMENT, "sizeof", create);
  options.known.size = sizeof options;
  CHECK(create(nullptr) == ASKWELL_OK);
  options.future = 1;
  check_status(ASKWELL_UNSUPPORTED, "newer", create);
  options.known.size = sizeof options.known;
  options.known.no_answer = 9;
  check_status(ASKWELL_INVALID_ARGUMENT, "9 is not", create);
  options.known.size = offsetof(askwell_reader_options, threshold);
  CHECK(create(nullptr) == ASKWELL_OK);
}

TEST_CASE_FIXTURE(Loaded, "a cancelled call leaves the reader usable") {
  askwell_cancellation* cancellation = nullptr;
  REQUIRE(askwell_cancellation_create(&cancellation, nullptr) == ASKWELL_OK);
  askwell_cancellation_cancel(cancellation);
  CHECK(askwell_reader_ask(reader, "?", 1, "b12", 3, cancellation, &answers, nullptr) ==
        ASKWELL_CANCELLED);
  askwell_cancellation_free(cancellation);
  CHECK(askwell_reader_ask(reader, "?", 1, "b12", 3, nullptr, &answers, nullptr) == ASKWELL_OK);
}

}  // namespace
}  // namespace askwell::test::capi_suite
