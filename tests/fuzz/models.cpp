// A model's files, its weight cache, and the text that a model reads.

#include "askwell/model/embedder.hpp"
#include "askwell/reader/reader.hpp"
#include "askwell/search/passages.hpp"
#include "askwell/support/hash.hpp"
#include "askwell/text/question_type.hpp"
#include "fuzz/targets.hpp"
#include "fuzz/workspace.hpp"
#include "support/tiny_model.hpp"

namespace askwell::fuzz {
namespace {

constexpr std::string_view kSample =
    "Ann: The Café card <mask> costs $3.40, 苏州.\nBo: [UNK] cards?";

test::TinyModel small_model(Architecture architecture) {
  return test::TinyModel({architecture, 8, 2, 8, 1, 40}, architecture == Architecture::roberta
                                                             ? Seeds{" card", "the"}
                                                             : Seeds{"card", "##rd", "the"});
}

/// An input lays its files over those of the model that its file "base" names.
const std::map<std::string, Files>& bases() {
  static const auto all = [] {
    std::map<std::string, Files> models;
    for (const std::string_view name : kArchitectureNames.names)
      models[std::string(name)] = small_model(kArchitectureNames.parse(name)).contents();
    return models;
  }();
  return all;
}

/// In an input, a safetensors header may be a line, so that edits need not mend its length.
std::string with_header_length(const std::string& file) {
  const std::size_t end = file.find('\n');
  if (!file.starts_with("{\"") || end == std::string::npos) return file;
  std::string sealed = std::string(8, '\0') + file.substr(0, end) + file.substr(end + 1);
  put_number(sealed, 0, end);
  return sealed;
}

std::string with_header_line(std::string file) {
  return file.insert(8 + number_at(file, 0), "\n").substr(8);
}

void check_tokens(const Tokenizer& tokenizer, std::string_view text) {
  std::vector<Token> tokens = tokenizer.encode(text);
  tokenizer.encode(text, tokens, Accents::composed);
  for (const Token& token : tokens) {
    promise(token.id < tokenizer.size() && token.begin <= token.end && token.end <= text.size(),
            "a token lies in the vocabulary and in the text");
  }
}

void check_quotes(const Answer& answer, std::string_view passage) {
  promise(!answer.candidates.empty(), "an answer has a candidate");
  for (const Span& span : answer.candidates) {
    promise(span.text == passage.substr(span.start, span.end - span.start), "an answer is a quote");
    must("a quote is UTF-8", [&] { check_utf8(span.text); });
  }
}

void use_model(const std::shared_ptr<const Model>& model) {
  attempt([&] { (void)Embedder(model, {kOneThread}).embed(kSample); });
  Reader reader(model, {.session = kOneThread, .top = 3, .threshold = 0});
  Conversation conversation;
  for (const char* question : {"what card?", "and?"})
    check_quotes(reader.ask(conversation, question, kSample), kSample);
}

/// A model in a folder, and the cache file that loading it wrote.
struct Cached {
  Cached() {
    small_model(Architecture::mpnet).write(folder);
    (void)Model::load(folder.string(), options);
    file = std::filesystem::directory_iterator(options.cache_directory)->path();
    bytes = map_file(file).view;
  }

  std::filesystem::path folder = lasting_folder() / "cached";
  ModelOptions options{.cache_directory = lasting_folder() / "cache"};
  std::filesystem::path file;
  std::string bytes;
};

void use_cache(std::string bytes) {
  constexpr std::size_t kStamp = 16;
  constexpr std::size_t kChecksum = 56;
  static const Cached cached;
  if (bytes.size() >= kCacheLine) {
    put_number(bytes, kStamp, number_at(cached.bytes, kStamp));
    put_number(bytes, kChecksum,
               hash_bytes(bytes.substr(kCacheLine), hash_bytes(bytes.substr(0, kChecksum))));
  }
  write_plain(cached.file, bytes);
  use_model(must("a bad cache is replaced",
                 [] { return Model::load(cached.folder.string(), cached.options); }));
}

std::string tensors_of(
    std::initializer_list<std::pair<std::string, std::vector<std::size_t>>> all) {
  test::Tensors tensors;
  for (const auto& [name, shape] : all)
    tensors[name] = {shape, std::vector(shape[0] * (shape.size() > 1 ? shape[1] : 1), 0.25F)};
  return with_header_line(test::to_safetensors(tensors));
}

}  // namespace

void fuzz_model(std::string_view input) {
  Files given = split_files(input);
  if (given.contains("cache")) return use_cache(given["cache"]);
  const auto base = bases().find(given["base"]);
  ModelFiles files;
  for (const auto& [name, bytes] : (base == bases().end() ? bases().at("bert") : base->second)) {
    if (!given.contains("vocab.json") || name != "vocab.txt") files.add(name, bytes);
  }
  for (auto& [name, bytes] : given) {
    if (name.ends_with(".safetensors")) bytes = with_header_length(bytes);
    files.add(name, bytes);
  }
  const Tokenizer tokenizer = load_tokenizer(files);
  check_tokens(tokenizer, kSample);
  attempt([&] { check_tokens(tokenizer, given["text"]); });
  use_model(Model::load(files, {input.size() % 2 == 0 ? Precision::int8 : Precision::fp32}));
}

void seed_model(Seeds& seeds) {
  for (const auto& [base, files] : bases()) {
    for (const auto& [name, bytes] : files) {
      if (name != kWeightsFile) seeds.push_back(join_files({{"base", base}, {name, bytes}}));
    }
  }
  for (const char* type : {"F32", "F16", "BF16"}) {
    const std::string file = test::to_safetensors(small_model(Architecture::bert).tensors, type);
    seeds.push_back(join_files({{"model.safetensors", with_header_line(file)}}));
    seeds.push_back(join_files({{"model.safetensors", file}}));
  }
  const std::string layer = "base_model.model.bert.encoder.layer.0.output.dense";
  seeds.push_back(join_files(
      {{"adapter_config.json", R"({"peft_type": "LORA", "base_model_name_or_path": "base", "r": 2,
            "lora_alpha": 4, "use_rslora": false, "use_dora": false, "rank_pattern": {}})"},
       {"adapter_model.safetensors", tensors_of({{layer + ".lora_A.weight", {2, 8}},
                                                 {layer + ".lora_B.weight", {8, 2}},
                                                 {"base_model.model.qa_outputs.bias", {2}}})}}));
  seeds.push_back(join_files(
      {{"modules.json",
        R"([{"type": "m.Transformer", "path": ""}, {"type": "m.Pooling", "path": "p"},
            {"type": "m.Dense", "path": "d"}, {"type": "m.Normalize", "path": "n"}])"},
       {"p/config.json", R"({"pooling_mode_max_tokens": true, "include_prompt": true})"},
       {"d/config.json", R"({"out_features": 3, "bias": true, "activation_function": "t.Tanh"})"},
       {"d/model.safetensors", tensors_of({{"linear.weight", {3, 8}}, {"linear.bias", {3}}})},
       {"sentence_bert_config.json", R"({"max_seq_length": 12})"},
       {"config_sentence_transformers.json",
        R"({"default_prompt_name": "q", "prompts": {"q": "query: "}})"}}));
  Files talking = test::talking_model().files;
  seeds.push_back(
      join_files({{"askwell.json", talking["askwell.json"]},
                  {"askwell.safetensors", with_header_line(talking["askwell.safetensors"])}}));
  seeds.push_back(join_files({{"cache", Cached().bytes}}));
}

void fuzz_text(std::string_view input) {
  static const std::array models = {test::talking_model().load(),
                                    small_model(Architecture::roberta).load()};
  // The first line is the question, and all of it the passage.
  const std::string_view question = input.substr(0, input.find('\n'));
  for (const auto& model : models) attempt([&] { check_tokens(model->tokenizer(), input); });
  check_utf8(input);
  std::size_t reached = 0;
  for (const Utterance& said : find_utterances(input, PassageFormat::transcript)) {
    promise(reached <= said.text.start && said.text.start <= said.text.end &&
                said.text.end <= input.size(),
            "utterances are in order");
    reached = said.text.end;
  }
  (void)question_type(question);
  attempt([&] {
    for (const SourcePassage& passage : split_into_passages(text_document("a", std::string(input))))
      promise(input.substr(passage.offset).starts_with(passage.text()), "a passage is a quote");
  });
  Reader reader(models.at(input.size() % 2),
                {.session = kOneThread,
                 .top = 3,
                 .threshold = 0,
                 .format = static_cast<PassageFormat>(input.size() % 3)});
  Conversation conversation;
  for (int turn = 0; turn < 2; ++turn)
    check_quotes(reader.ask(conversation, question, input), input);
}

}  // namespace askwell::fuzz
