// The files that askwell writes. Checksums are mended, so that damage reaches what lies behind
// them.

#include "askwell/assistant/assistant.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/search/index_builder.hpp"
#include "faq/trained.hpp"
#include "fuzz/targets.hpp"
#include "fuzz/workspace.hpp"
#include "learn/version_log.hpp"
#include "search/index_format.hpp"
#include "support/json.hpp"
#include "support/tiny_model.hpp"
#include "train/run_folder.hpp"

namespace askwell::fuzz {
namespace {

/// FAQ files and checkpoints: a magic word, a version, two numbers, and then the body.
constexpr std::size_t kFaqHeader = 32;
constexpr std::size_t kCheckpointHeader = 40;
constexpr std::uint64_t kRun = 7;

const EncoderSource& topics() {
  static const EncoderSource source = [] {
    // In a folder, since a tuned FAQ merges its adapter into the files.
    test::topic_model().write(lasting_folder() / "topics");
    return use_encoder(Model::load((lasting_folder() / "topics").string(), {.use_cache = false}));
  }();
  return source;
}

std::string contents_of(const std::filesystem::path& file) {
  return std::string(map_file(file).view);
}

void converse(const Index& index, Conversation conversation) {
  static const auto reader = test::talking_model().load();
  Assistant assistant({.index = index, .reader = reader}, {.reader = {.session = kOneThread}});
  for (const char* question : {"who drives trains?", "and what else?"})
    (void)assistant.ask(conversation, question);
}

std::filesystem::path build_index(const std::filesystem::path& path) {
  IndexBuilder builder(path, {.encoder = topics(), .session = kOneThread});
  builder.add({"a/b.html",
               {{"Okafor drives trains.", "Rail", {{0, 3, 9, 1}, {6, 12, 27, 2}}}},
               "Title",
               "Ground",
               {{"year", "2"}}});
  builder.add(text_document("c.jsonl#7", "Ann: Mind your teeth.\nBo: At the cafe?\nAnn: Yes."));
  builder.finish();
  return path;
}

std::string sealed_index(std::string file) {
  constexpr std::size_t kTrailer = sizeof(search::IndexTrailer);
  if (file.size() < kTrailer) return file;
  const std::size_t end = file.size() - kTrailer;
  const std::size_t size = number_at(file, end);
  if (size > end) return file;
  // Inputs are shorter than a block, whose checksum ends the directory.
  if (size >= 8) put_number(file, end - 8, hash_bytes(file.substr(0, end - size)));
  put_number(file, end + 8, hash_bytes(file.substr(end - size, size)));
  return file;
}

/// Reads a checkpoint as the libtorch module does, which is not built under the sanitizers.
class TensorReader final : public train::Network {
 public:
  double learn_spans(const Batch&, std::span<const train::ReaderTarget>, double,
                     std::uint64_t) override {
    return 0;
  }
  double learn_groups(const Batch&, std::span<const std::size_t>, Pooling, double,
                      std::uint64_t) override {
    return 0;
  }
  void update(std::size_t, double) override {}
  void run(const Batch&, float*, std::size_t) override {}
  [[nodiscard]] std::size_t preferred_rows() const override { return 1; }
  [[nodiscard]] Arrays state(bool) const override { return {{"w", {{2, 2}, {1, 2, 3, 4}}}}; }
  void restore(const Safetensors& saved) override { (void)saved.require("w", {2, 2}).read(); }
};

void use_conversation(const std::string& saved) {
  static const Index index = Index::open(build_index(lasting_folder() / "index.akw"), topics());
  const Conversation conversation = Conversation::restore(saved);
  const std::string again = must("a conversation saves", [&] { return conversation.save(); });
  promise(Conversation::restore(again).save() == again, "a conversation survives saving");
  converse(index, conversation);
}

void use_version_log(std::string text) {
  attempt([&] {
    Json json = parse_json(text);
    if (!json.is_object() || json.erase("checksum") == 0) return;
    json["checksum"] = to_hex(hash_bytes(json.dump()));
    text = json.dump();
  });
  const auto file = lay_out({{"versions.json", text}}) / "versions.json";
  const auto log = learn::VersionLog::read(file);
  log.write(file);
  const auto again = must("a log reads back", [&] { return learn::VersionLog::read(file); });
  promise(again.learnt() == log.learnt() && again.tried == log.tried, "a log survives saving");
}

void use_run_folder(Files files) {
  if (std::string& file = files["checkpoint.akw"]; file.size() >= kCheckpointHeader)
    put_number(file, 32, hash_bytes(file.substr(kCheckpointHeader), number_at(file, 24)));
  TensorReader network;
  const train::RunFolder folder(lay_out(files), kRun, files.contains("overwrite"));
  (void)folder.resume(network);
}

}  // namespace

void fuzz_faq_file(std::string_view input) {
  std::string file(input);
  if (file.size() >= kFaqHeader) {
    put_number(file, 16, file.size() - kFaqHeader);
    put_number(file, 24, hash_bytes(input.substr(kFaqHeader)));
  }
  const FaqModel model = FaqModel::load(lay_out({{"faq.akw", file}}) / "faq.akw", topics());
  Faq faq(model, {.session = kOneThread});
  for (const char* question : {"late trains?", "my teeth", "hello"}) {
    for (const FaqCandidate& candidate : faq.ask(question).candidates) {
      const std::vector<FaqEntry>& entries = model.data().entries;
      promise(candidate.entry >= entries.data() && candidate.entry <= &entries.back(),
              "a candidate is an entry");
    }
  }
  // Training is slow, so only some inputs go on to it.
  if (hash_bytes(input) % 16 == 0)
    (void)update_faq(model, model.data(), {.encoder = topics(), .session = kOneThread});
}

void seed_faq_file(Seeds& seeds) {
  const FaqData data{{{"rail", "Yes.", {"trains?", "late trains"}, {{"k", "v"}}, {{"Eh?", "gum"}}},
                      {"gum", "No.", {"teeth", "my teeth"}}},
                     {"soil"}};
  const auto file = lasting_folder() / "seed.akw";
  for (const auto vectoriser :
       {Vectoriser::embedding, Vectoriser::bag_of_words, Vectoriser::hybrid}) {
    for (const std::string_view classifier : kClassifierNames.names) {
      const FaqRecipe recipe{vectoriser, kClassifierNames.parse(classifier), {.hidden_units = 4}};
      train_faq(data, recipe, {.encoder = topics(), .session = kOneThread}).save(file);
      seeds.push_back(contents_of(file));
    }
  }
  // Version 2 ends with an adapter's two files.
  const std::string layer = "base_model.model.encoder.layer.0.output.dense";
  std::string config = R"({"peft_type": "LORA", "r": 1, "lora_alpha": 1})";
  std::string weights =
      test::to_safetensors({{layer + ".lora_A.weight", {{1, 8}, std::vector(8, 1.F)}},
                            {layer + ".lora_B.weight", {{8, 1}, std::vector(8, 1.F)}}});
  Archive adapter;
  adapter(config, weights);
  std::string tuned = seeds.at(seeds.size() - 12) + adapter.written();
  put_number(tuned, 8, 2);
  seeds.push_back(tuned);
  // Version 3 ends with a first stage, for which a lexical model's own parts will do.
  const FaqModel lexical =
      train_faq(data, {Vectoriser::bag_of_words, Classifier::mlp, {.hidden_units = 4}});
  lexical.save(file);
  const faq::Trained& parts = lexical.trained();
  faq::Features features = parts.vectors.features;
  faq::Calibration calibration = parts.calibration;
  float gate = 0.5F;
  Archive stage;
  stage(features, calibration, gate);
  parts.scorer->transfer(stage, features.shape(), data.entries.size());
  seeds.push_back(contents_of(file) + stage.written());
  put_number(seeds.back(), 8, 3);
}

void fuzz_index_file(std::string_view input) {
  const auto path = lay_out({{"index.akw", sealed_index(std::string(input))}}) / "index.akw";
  const Index index = Index::open(path, topics());
  attempt([&] {
    Searcher searcher(index, {.session = kOneThread});
    for (const Filter& filter : {Filter{}, Filter{{"year", "2"}}, Filter{{"source", "a"}}}) {
      for (const Hit& hit : searcher.search("Who drives trains?", 3, filter)) {
        (void)cite(hit.passage, {0, hit.passage.text().size()});
        (void)index.find(hit.passage.key(), hit.passage.source);
      }
    }
  });
  attempt([&] { converse(index, {}); });
  IndexBuilder builder(path, {.encoder = topics(), .keep_others = true, .session = kOneThread});
  builder.remove("c.jsonl");
  builder.add(text_document("d.txt", "Soil."));
  builder.finish();
}

void seed_index_file(Seeds& seeds) {
  seeds.push_back(contents_of(build_index(lasting_folder() / "seed.akw")));
  seeds.push_back(contents_of(ASKWELL_TEST_DATA "/index-format-1.akw"));
  promise(sealed_index(seeds.back()) == seeds.back(), "sealing keeps a sound index");
}

void fuzz_state(std::string_view input) {
  Files files = split_files(input);
  if (files.contains("conversation.json")) return use_conversation(files["conversation.json"]);
  if (files.contains("versions.json")) return use_version_log(files["versions.json"]);
  use_run_folder(files);
}

void seed_state(Seeds& seeds) {
  const SourcePassage passage =
      Index::open(build_index(lasting_folder() / "seed.akw"), topics()).passage(0);
  const Conversation conversation{
      {{"Why?"}, {"Who?", "Okafor", 0, passage.source, passage.key(), 1}}};
  seeds.push_back(join_files({{"conversation.json", conversation.save()}}));
  seeds.push_back(
      join_files({{"versions.json", contents_of(ASKWELL_TEST_DATA "/versions-format-1.json")}}));

  const auto path = lay_out({});
  train::RunFolder folder(path, kRun, false);
  folder.save_checkpoint(TensorReader(), 3);
  folder.save_best({{"askwell.json", ""}, {"askwell.safetensors", ""}, {"model.safetensors", ""}},
                   {3, 9, 0.5, 60, {{"dev", 4, 60}}});
  Files files;
  for (const auto& file : std::filesystem::directory_iterator(path))
    files[file.path().filename()] = contents_of(file);
  seeds.push_back(join_files(files));
  files["overwrite"];
  seeds.push_back(join_files(files));
}

}  // namespace askwell::fuzz
