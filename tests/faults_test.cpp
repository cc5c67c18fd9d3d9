// Each capability of the C ABI, when memory runs out and when the disk is full.

#include <array>

#include "support/fault_sweep.hpp"
#include "support/gzip.hpp"
#include "support/toy_dialogues.hpp"
#include "support/zip.hpp"

namespace askwell::test::faults_suite {
namespace {

/// The points of each scenario that are tried unless ASKWELL_FAULTS is "all".
constexpr std::size_t kSample = 60;
constexpr std::string_view kPosts = R"(<posts>
<row Id="1" PostTypeId="1" AcceptedAnswerId="2" Score="3" Title="Why?" Body="&lt;p&gt;Q" />
<row Id="2" PostTypeId="2" ParentId="1" Body="&lt;p&gt;{}" /></posts>)";

template <class Options>
Options sized() {
  Options options{};
  options.size = sizeof options;
  return options;
}

/// What scenarios start from, made with no fault.
struct Stock {
  Stock() {
    talking_model().write(reader_path);
    topic_model().write(encoder_path);
    faults::plan(faults::Kind::memory, SIZE_MAX, false);
    reader = load(made, reader_path);
    faq_options.encoder = index_options.encoder = encoder = load(made, encoder_path);
    faq_options.threads = index_options.threads = 1;
    faq_options.vectoriser = ASKWELL_VECTORISER_EMBEDDING;
    faq_options.classifier = ASKWELL_CLASSIFIER_KNN;
    faq_options.hidden_units = 4;
    reader_options.threads = 2;
    data =
        read_faq(made, folder.write("faq.csv", "q,a\ntrains,Rail\nlate trains,Rail\nteeth,Gum\n"));
    faq = made.make(askwell_faq_model_free, askwell_faq_model_train, data, &faq_options, nullptr);
    auto* builder = start_index(made, index_path);
    add_text(made, builder, "rail", "trains B12");
    add_text(made, builder, "dentist", "teeth Okafor");
    made.call(askwell_index_builder_finish, builder, nullptr);
    index = open_index(made, index_path);
  }
  Stock(const Stock&) = delete;
  Stock& operator=(const Stock&) = delete;
  ~Stock() { made.free_handles(); }

  static askwell_model* load(Trial& trial, const std::string& path, const std::string& cache = "") {
    auto options = sized<askwell_model_options>();
    options.cache_directory = text(cache);
    options.no_cache = cache.empty() ? 1 : 0;
    return trial.make(askwell_model_free, askwell_model_load, path.data(), path.size(), &options);
  }
  static askwell_faq_data* read_faq(Trial& trial, const std::string& path) {
    const askwell_text file = text(path);
    return trial.make(askwell_faq_data_free, askwell_faq_data_read, &file, 1, nullptr);
  }
  askwell_index_builder* start_index(Trial& trial, const std::string& path) const {
    return trial.make(askwell_index_builder_free, askwell_index_builder_create, path.data(),
                      path.size(), &index_options, nullptr);
  }
  static void add_text(Trial& trial, askwell_index_builder* builder, std::string_view source,
                       std::string_view words) {
    auto document = sized<askwell_document>();
    document.source = text(source);
    document.text = text(words);
    trial.call(askwell_index_builder_add_text, builder, &document);
  }
  askwell_index* open_index(Trial& trial, const std::string& path) const {
    return trial.make(askwell_index_free, askwell_index_open, path.data(), path.size(), encoder);
  }
  askwell_reader* start_reader(Trial& trial, const askwell_model* model) const {
    return trial.make(askwell_reader_free, askwell_reader_create, model, &reader_options);
  }
  void ask(Trial& trial, const askwell_model* model) const {
    const auto* answers = trial.make(askwell_answers_free, askwell_reader_ask,
                                     start_reader(trial, model), "who?", 4, "B12 soil", 8, nullptr);
    trial.note(askwell_answers_candidate(answers, 0, 0)->score);
  }
  static void ask_faq(Trial& trial, const askwell_faq_model* model) {
    auto* session = trial.make(askwell_faq_free, askwell_faq_create, model, nullptr);
    const auto* answers =
        trial.make(askwell_faq_answers_free, askwell_faq_ask, session, "teeth", 5, nullptr);
    trial.note(askwell_faq_answers_candidate(answers, 0, 0)->entry->answer);
    trial.note(askwell_faq_answers_get(answers, 0)->confidence);
  }
  [[nodiscard]] askwell_assistant_options knowledge() const {
    return {sizeof(askwell_assistant_options), index, faq, {}, reader, &reader_options, 0};
  }

  void starve(const Sweep::Scenario& scenario, std::size_t sample = kSample) const {
    Sweep(out.path(), scenario).run(faults::Kind::memory, sample);
  }
  void fill_disk(const Sweep::Scenario& scenario, std::size_t sample = kSample) const {
    Sweep(out.path(), scenario).run(faults::Kind::disk, sample);
  }
  void sweep(const Sweep::Scenario& scenario) const {
    starve(scenario);
    fill_disk(scenario);
  }

  TempDirectory folder;
  TempDirectory out;
  ScopedVariable cache{"ASKWELL_CACHE", folder.path() / "cache"};
  Trial made{out.path(), nullptr};
  std::string reader_path = folder.path() / "reader";
  std::string encoder_path = folder.path() / "encoder";
  std::string index_path = folder.path() / "kb.akw";
  askwell_reader_options reader_options = sized<askwell_reader_options>();
  askwell_faq_train_options faq_options = sized<askwell_faq_train_options>();
  askwell_index_options index_options = sized<askwell_index_options>();
  askwell_model* reader;
  askwell_model* encoder;
  askwell_faq_data* data;
  askwell_faq_model* faq;
  askwell_index* index;
};

TEST_CASE_FIXTURE(Stock, "load") {
  sweep([&](Trial& trial) { ask(trial, load(trial, reader_path, trial.out / "cache")); });
}

TEST_CASE_FIXTURE(Stock, "load an adapter") {
  const std::string layer = "base_model.model.encoder.layer.0.output.dense";
  const std::vector ones(8, 1.0F);
  folder.write("adapter/adapter_config.json", R"({"peft_type": "LORA", "r": 1, "lora_alpha": 1,
                                                  "base_model_name_or_path": "../reader"})");
  folder.write("adapter/adapter_model.safetensors",
               to_safetensors({{layer + ".lora_A.weight", {{1, 8}, ones}},
                               {layer + ".lora_B.weight", {{8, 1}, ones}}}));
  starve([&](Trial& trial) { ask(trial, load(trial, folder.path() / "adapter")); });
}

TEST_CASE_FIXTURE(Stock, "tokenize") {
  TinyModel({.architecture = Architecture::roberta}, {"aa"}).write(folder.path() / "bpe");
  const std::string path = folder.path() / "bpe";
  starve([&](Trial& trial) {
    auto* loaded =
        trial.make(askwell_tokenizer_free, askwell_tokenizer_load, path.data(), path.size());
    trial.note(askwell_tokens_count(
        trial.make(askwell_tokens_free, askwell_tokenizer_encode, loaded, "aaaaa", 5)));
  });
}

TEST_CASE_FIXTURE(Stock, "embed") {
  starve([&](Trial& trial) {
    auto* embedder = trial.make(askwell_embedder_free, askwell_embedder_create, encoder, nullptr);
    const std::array texts{text("trains"), text("Téeth soil")};
    std::array<float, 16> vectors{};
    trial.call(askwell_embedder_embed, embedder, texts.data(), 2, nullptr, vectors.data(), 16,
               nullptr);
    for (const float value : vectors) trial.note(value);
  });
}

TEST_CASE_FIXTURE(Stock, "conversation") {
  starve([&](Trial& trial) {
    auto* session = start_reader(trial, reader);
    auto* talk = trial.make(askwell_conversation_free, askwell_conversation_create);
    trial.call(askwell_conversation_add, talk, "what is the first?", 18, "", 0, 0);
    askwell_text saved{};
    for (int turn = 0; turn < 2; ++turn) {
      const std::string_view passage = "Ann: B12 soil\nBo: cafe\nAnn: soil";
      trial.make(askwell_answers_free, askwell_conversation_ask, talk, session, "and?", 4,
                 passage.data(), passage.size(), nullptr);
      trial.call(askwell_conversation_save, talk, &saved);
      talk = trial.make(askwell_conversation_free, askwell_conversation_restore, saved.data,
                        saved.length);
    }
    trial.note(saved);
  });
}

TEST_CASE_FIXTURE(Stock, "evaluate") {
  for (const std::string& set :
       {folder.write("set.json", toy_dialogues(1, 1)),
        write_gzipped(folder, "set.csv.gz", "passage,question,answer\nsoil B12,Where?,B12\n")}) {
    sweep([&](Trial& trial) {
      const std::string predictions = trial.out / "predictions.json";
      auto* session = start_reader(trial, reader);
      for (const auto use :
           {&askwell_evaluate_options::predictions, &askwell_evaluate_options::score}) {
        auto options = sized<askwell_evaluate_options>();
        options.*use = text(predictions);
        auto scores = sized<askwell_reading_scores>();
        trial.call(askwell_reader_evaluate_with, session, set.data(), set.size(), &options, nullptr,
                   &scores);
        trial.note(scores.f1);
      }
    });
  }
}

TEST_CASE_FIXTURE(Stock, "FAQ import") {
  for (const auto& [name, bytes] :
       Snapshot{{"a.csv", "q,a\nÉ?,Él.\nWhy?,So.\n"},
                {"latin/a.csv", "q,a\nO\xF9 est le caf\xE9?,Il est l\xE0.\nWhy?,So.\n"},
                {"a.yml", "- &a {q: Why?, a: So.}\n- *a\n"},
                {"a.md", "# Why?\nSo [it](is).\n"},
                {"a.zip", zipped({{"a.json", R"({"Why?": "So."})"}})}}) {
    const std::filesystem::path file = folder.write(name, bytes);
    const bool guessed = name.starts_with("latin");
    const std::string path = guessed ? file.parent_path() : file;
    INFO(path);
    starve([&](Trial& trial) {
      trial.may_leak = guessed || path.ends_with(".zip");  // Inside uchardet and libzip.
      const auto* read = read_faq(trial, path);
      askwell_faq_model* model = nullptr;
      if (askwell_faq_model_train(read, &faq_options, nullptr, &model, nullptr) != ASKWELL_OK)
        return;
      for (std::size_t i = 0; const auto* entry = askwell_faq_model_entry(model, i); ++i)
        trial.note(entry->answer);
      askwell_faq_model_free(model);
    });
  }
}

TEST_CASE_FIXTURE(Stock, "FAQ training") {
  for (const int classifier :
       {ASKWELL_CLASSIFIER_MLP, ASKWELL_CLASSIFIER_SVM, ASKWELL_CLASSIFIER_LFDA}) {
    auto options = faq_options;
    options.classifier = classifier;
    options.threads = classifier == ASKWELL_CLASSIFIER_LFDA ? 2 : 1;
    if (classifier == ASKWELL_CLASSIFIER_SVM) options.vectoriser = ASKWELL_VECTORISER_HYBRID;
    starve(
        [&](Trial& trial) {
          ask_faq(trial, trial.make(askwell_faq_model_free, askwell_faq_model_train, data, &options,
                                    nullptr));
        },
        classifier == ASKWELL_CLASSIFIER_MLP ? 8 : kSample);
  }
}

TEST_CASE_FIXTURE(Stock, "FAQ files and updates") {
  sweep([&](Trial& trial) {
    const std::string path = trial.out / "faq.akw";
    const std::string page = trial.out / "report.html";
    trial.call(askwell_faq_model_save, faq, path.data(), path.size());
    auto* loaded = trial.make(askwell_faq_model_free, askwell_faq_model_load, path.data(),
                              path.size(), encoder);
    auto* changes = trial.make(askwell_faq_data_free, askwell_faq_data_create);
    const askwell_text question = text("soil");
    trial.call(askwell_faq_data_add, changes, "dig", 3, "Dig", 3, &question, 1);
    auto* updated = trial.make(askwell_faq_model_free, askwell_faq_model_update, loaded, changes,
                               nullptr, 0, &faq_options, nullptr);
    trial.call(askwell_faq_model_save, updated, path.data(), path.size());
    auto* session = trial.make(askwell_faq_free, askwell_faq_create, updated, nullptr);
    auto* report =
        trial.make(askwell_faq_report_free, askwell_faq_evaluate, session, data, nullptr);
    trial.call(askwell_faq_report_save, report, page.data(), page.size());
  });
}

TEST_CASE_FIXTURE(Stock, "index from files") {
  folder.write("docs/a.md", "---\ntitle: Rail\n---\n# Late &amp; slow\ntrains\n");
  folder.write("docs/in/b.html", "<h1>Gum</h1><p>teeth");
  folder.write("docs/c.jsonl", R"({"text": "soil", "year": 2})");
  folder.write("docs/Posts.xml", fmt::format(kPosts, "trains"));
  const std::string docs = folder.path() / "docs";
  sweep([&](Trial& trial) {
    trial.start_again_on_failure = true;
    auto* builder = start_index(trial, trial.out / "kb.akw");
    const askwell_text path = text(docs);
    trial.call(askwell_index_builder_add_files, builder, &path, 1);
    trial.call(askwell_index_builder_finish, builder, nullptr);
  });
}

TEST_CASE_FIXTURE(Stock, "index update and search") {
  index_options.keep_others = 1;
  sweep([&](Trial& trial) {
    const std::string path = trial.out / "kb.akw";
    // A second start finds the old index as the failure left it.
    if (!std::filesystem::exists(path)) std::filesystem::copy(index_path, path);
    auto* builder = start_index(trial, path);
    add_text(trial, builder, "garden", "soil cafe");
    trial.call(askwell_index_builder_remove, builder, "rail", 4);
    trial.start_again_on_failure = true;
    trial.call(askwell_index_builder_finish, builder, nullptr);
    trial.start_again_on_failure = false;
    auto* searcher = trial.make(askwell_searcher_free, askwell_searcher_create,
                                open_index(trial, path), nullptr);
    const auto* hits = trial.make(askwell_hits_free, askwell_searcher_search, searcher, "teeth", 5,
                                  2, nullptr, 0, nullptr);
    trial.note(askwell_hits_get(hits, 0)->text);
  });
}

TEST_CASE_FIXTURE(Stock, "forum") {
  std::string words;
  while (words.size() < 300) words += "soil ";
  const std::string dump = write_gzipped(folder, "Posts.xml.gz", fmt::format(kPosts, words));
  sweep([&](Trial& trial) {
    const std::string threads = trial.out / "threads.jsonl";
    auto options = sized<askwell_forum_options>();
    options.out = text(threads);
    auto report = sized<askwell_forum_report>();
    trial.call(askwell_forum_select, dump.data(), dump.size(), &options, nullptr, &report);
    trial.note(report.kept);
  });
}

TEST_CASE_FIXTURE(Stock, "assistant") {
  const askwell_assistant_options options = knowledge();
  starve([&](Trial& trial) {
    auto* assistant = trial.make(askwell_assistant_free, askwell_assistant_create, &options);
    auto* talk = trial.make(askwell_conversation_free, askwell_conversation_create);
    for (const std::string_view question : {"teeth", "who has soil B12?", "and?"}) {
      trial.make(askwell_reply_free, askwell_assistant_ask, assistant, talk, question.data(),
                 question.size(), nullptr, 0, nullptr);
    }
    askwell_text saved{};
    trial.call(askwell_conversation_save, talk, &saved);
    trial.note(saved);
  });
}

TEST_CASE_FIXTURE(Stock, "pool") {
  const askwell_assistant_options options = knowledge();
  starve([&](Trial& trial) {
    auto* pool = trial.make(askwell_pool_free, askwell_pool_create, &options, nullptr);
    auto* talk = trial.make(askwell_conversation_free, askwell_conversation_create);
    trial.make(askwell_reply_free, askwell_pool_ask, pool, talk, "teeth", 5, nullptr, 0, nullptr);
    trial.call(askwell_pool_replace, pool, reader, nullptr, nullptr);
    trial.note(askwell_reply_get(trial.make(askwell_reply_free, askwell_pool_read, pool, talk,
                                            "who?", 4, "B12 soil", 8, nullptr))
                   ->text);
    trial.make(askwell_faq_answers_free, askwell_pool_ask_faq, pool, "teeth", 5, nullptr);
    trial.make(askwell_hits_free, askwell_pool_search, pool, "teeth", 5, 1, nullptr, 0, nullptr);
    auto busy = sized<askwell_pool_load>();
    trial.call(askwell_pool_get_load, pool, &busy);
    trial.note(busy.running + busy.waiting);
    trial.note(askwell_conversation_count(talk));
  });
}

TEST_CASE_FIXTURE(Stock, "guidance and review") {
  starve([&](Trial& trial) {
    auto* guidance = trial.make(askwell_guidance_free, askwell_guidance_create, 0);
    for (const std::uint64_t passage : {1, 2})
      trial.call(askwell_guidance_add_passage, guidance, passage);
    std::int32_t type = 0;
    trial.call(askwell_question_type, "and where?", 10, &type);
    trial.call(askwell_guidance_count_annotations, guidance, 1, type, 3);
    std::uint64_t next = 0;
    trial.call(askwell_guidance_next, guidance, nullptr, &next, &type);
    trial.note(next);

    auto* review = trial.make(askwell_review_free, askwell_review_create, &faq_options, nullptr);
    const std::array waiting{text("late trains"), text("soil"), text("Late trains")};
    const auto* groups = trial.make(askwell_review_groups_free, askwell_review_next, review, faq,
                                    waiting.data(), nullptr, 3, 5);
    for (std::size_t i = 0; const auto* group = askwell_review_groups_get(groups, i); ++i)
      trial.note(group->count);
  });
}

TEST_CASE_FIXTURE(Stock, "the learner's log and rollback") {
  const std::string other = folder.path() / "other";
  keyword_model().write(other);
  auto options = sized<askwell_learner_options>();
  options.answers = text("absent.csv");
  options.model = text(other);
  const std::string first = folder.path() / "first";
  askwell_learner* earlier = nullptr;
  REQUIRE(askwell_learner_create(first.data(), first.size(), &options, &earlier, nullptr) ==
          ASKWELL_OK);
  askwell_learner_free(earlier);
  options.model = text(reader_path);
  sweep([&](Trial& trial) {
    std::filesystem::copy(first, trial.out);
    const std::string path = trial.out;
    auto* learner = trial.make(askwell_learner_free, askwell_learner_create, path.data(),
                               path.size(), &options);
    trial.call(askwell_learner_roll_back, learner, 0);
    trial.call(askwell_learner_start, learner, 0);
    auto state = sized<askwell_learner_state>();
    trial.call(askwell_learner_get_state, learner, &state, nullptr);
    trial.note(state.current);
  });
}

#ifdef ASKWELL_TEST_TRAINING
// libtorch and OpenMP end the process when some allocations fail, so only the disk is tried.
TEST_CASE_FIXTURE(Stock, "a training run's files") {
  const std::string set = folder.write("set.json", toy_dialogues(2, 1));
  const askwell_text path = text(set);
  auto options = sized<askwell_train_options>();
  options.model = text(reader_path);
  options.dev = &path;
  options.dev_count = options.threads = options.rank = 1;
  options.epochs = 1;
  options.batch = 4;
  options.checks = 2;
  options.checkpoint_seconds = 1e-9;
  fill_disk(
      [&](Trial& trial) {
        trial.saves_in_steps = true;
        const std::string run = trial.out / "run";
        trial.call(askwell_train, &path, 1, run.data(), run.size(), &options, nullptr, nullptr);
      },
      10);
}
#endif

}  // namespace
}  // namespace askwell::test::faults_suite
