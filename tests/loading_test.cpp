#include <algorithm>

#include "askwell/model/embedder.hpp"
#include "askwell/model/hub.hpp"
#include "askwell/reader/reader.hpp"
#include "support/helpers.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::loading_suite {
namespace {

namespace fs = std::filesystem;

std::vector<float> embed(const std::shared_ptr<const Model>& model) {
  return Embedder(model, {.session = {.threads = 1}}).embed("lost card");
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

TEST_CASE("a folder and buffers load the same model") {
  const TempDirectory folder;
  const TinyModel model;
  model.write(folder.path());
  const auto loaded = Model::load(folder.path().string(), {.use_cache = false});
  CHECK(embed(loaded) == embed(model.load()));
  CHECK(loaded->identity() == model.load(Precision::fp32)->identity());
  CHECK(loaded->identity() != TinyModel({.layers = 1}).load()->identity());
}

TEST_CASE("a model's identity, which saved files hold, never changes") {
  CHECK(keyword_model().load()->identity() == 5056155973322322210U);
}

TEST_CASE("prefixes and the old gamma and beta names load") {
  const TinyModel plain;
  TinyModel old = plain;
  old.tensors.clear();
  for (const auto& [name, tensor] : plain.tensors) {
    const std::string renamed =
        replaced(replaced(name, "Norm.weight", "Norm.gamma"), "Norm.bias", "Norm.beta");
    old.tensors[name.starts_with("qa_") ? name : "bert." + renamed] = tensor;
  }
  CHECK(embed(old.load()) == embed(plain.load()));
  CHECK(old.load()->has_span_head());
}

TEST_CASE("half-precision weights load") {
  TinyModel model;
  const std::vector<float> exact = embed(model.load(Precision::fp32));
  for (const auto& [type, tolerance] : {std::pair{"F16", 0.005F}, {"BF16", 0.04F}}) {
    model.files["model.safetensors"] = to_safetensors(model.tensors, type);
    const std::vector<float> rounded = embed(model.load(Precision::fp32));
    for (std::size_t i = 0; i < exact.size(); ++i)
      REQUIRE(std::abs(rounded[i] - exact[i]) < tolerance);
  }
}

TEST_CASE("what cannot be run is refused by name") {
  const auto refuses = [](std::string_view from, std::string_view to, ErrorCode code,
                          std::initializer_list<std::string_view> parts) {
    TinyModel model;
    model.files["config.json"] = replaced(model.files["config.json"], from, to);
    check_error(code, parts, [&] { return model.load(); });
  };
  refuses("\"bert\"", "\"albert\"", ErrorCode::unsupported, {"config.json", "albert"});
  refuses("\"gelu\"", "\"silu\"", ErrorCode::unsupported, {"silu"});
  refuses("{", R"({"position_embedding_type": "relative_key",)", ErrorCode::unsupported,
          {"relative_key"});
  refuses("\"hidden_size\":40", "\"hidden_size\":48", ErrorCode::bad_file,
          {"model.safetensors", "word_embeddings", "48"});
  refuses("\"hidden_size\":40", R"("hidden_size":"40")", ErrorCode::bad_file,
          {"config.json", "hidden_size"});
  refuses("heads\":2", "heads\":3", ErrorCode::bad_file, {"3 heads"});
  refuses("heads\":2", "heads\":0", ErrorCode::bad_file, {"num_attention_heads"});
  refuses("layers\":2", "layers\":4000000", ErrorCode::bad_file, {"layer.2", "missing"});
  refuses("layers\":2", "layers\":1", ErrorCode::bad_file, {"only 1 layers"});
  refuses("\"vocab_size\":94", "\"vocab_size\":9", ErrorCode::bad_file,
          {"vocab_size", "94 tokens"});
  refuses("}", "", ErrorCode::bad_file, {"config.json", "line 1"});

  TinyModel model;
  model.tensors.erase("qa_outputs.weight");
  check_error(ErrorCode::unsupported, {"no span head"}, [&] { return Reader(model.load()); });
  model.tensors["encoder.layer.1.output.dense.bias"].values[3] = NAN;
  check_error(ErrorCode::bad_file, {"layer.1.output.dense.bias", "not a number"},
              [&] { return model.load(); });
  model.files["model.safetensors"] = to_safetensors(model.tensors, "I32");
  check_error(ErrorCode::unsupported, {"I32"}, [&] { return model.load(); });
  check_error(ErrorCode::not_found, {"/no/such", "not a folder"},
              [] { return Model::load("/no/such"); });
}

TEST_CASE("a truncated file is refused at any length") {
  TinyModel model = keyword_model();
  const std::string whole = to_safetensors(model.tensors);
  for (std::size_t length = 0; length < whole.size(); length += 1 + length / 3) {
    model.files["model.safetensors"] = whole.substr(0, length);
    check_error(ErrorCode::bad_file, {"model.safetensors", "truncated"},
                [&] { return model.load(); });
  }
}

TEST_CASE("a damaged header or configuration works or is refused") {
  const TinyModel intact({.hidden = 8, .intermediate = 8, .layers = 1, .positions = 16});
  const std::string weights = to_safetensors(intact.tensors);
  const std::size_t header = weights.find("}}", weights.find("qa_outputs.weight")) + 2;
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    TinyModel model = intact;
    if (round % 3 == 0) {
      model.files["config.json"] = mutate(model.files["config.json"], random);
    } else {
      model.files["model.safetensors"] =
          mutate(weights.substr(0, header), random) + weights.substr(header);
    }
    try {
      REQUIRE(std::isfinite(embed(model.load())[0]));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 300 && refused < 600));
}

TEST_CASE("the no-answer convention comes from config.json, the card or the name") {
  TinyModel model;
  CHECK(model.load()->config().no_answer == NoAnswer::threshold);
  const TempDirectory folder;
  model.write(folder.path() / "bert-squad2");
  CHECK(Model::load((folder.path() / "bert-squad2/.").string(), {.use_cache = false})
            ->config()
            .no_answer == NoAnswer::null_span);
  model.files["README.md"] =
      "---\ndatasets:\n- squad\nmetrics:\n- squad_v2\n---\nBetter than on QuAC.";
  CHECK(model.load()->config().no_answer == NoAnswer::threshold);
  model.files["README.md"] = "---\r\ndatasets:\r\n- rajpurkar/squad_v2\r\n---";
  CHECK(model.load()->config().no_answer == NoAnswer::null_span);
  model.files["README.md"] = "---\ndatasets: [squad_v2, allenai/quac]\n---";
  CHECK(model.load()->config().no_answer == NoAnswer::marker);
  model.files["config.json"] =
      replaced(model.files["config.json"], "{", R"({"askwell": {"no_answer": "null"},)");
  CHECK(model.load()->config().no_answer == NoAnswer::null_span);
}

TEST_CASE("the packed cache is reused, and rebuilt when stale or damaged") {
  const TempDirectory folder;
  const TempDirectory cache;
  TinyModel model;
  model.write(folder.path());
  const auto load = [&] {
    return Model::load(folder.path().string(), {.cache_directory = cache.path()});
  };
  const std::vector<float> expected = embed(model.load());
  CHECK(embed(load()) == expected);
  const fs::path packed = fs::directory_iterator(cache.path())->path();
  const std::string stamp = file_stamp(packed);
  CHECK(embed(load()) == expected);
  CHECK(load()->has_span_head());
  CHECK(file_stamp(packed) == stamp);

  const std::string good(map_file(packed).view);
  for (const std::size_t at : {std::size_t{0}, std::size_t{8}, std::size_t{32}, good.size() / 4}) {
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ 1);
    for (const std::string& damaged : {flipped, good.substr(0, at)}) {
      write_file(packed, {damaged});
      CHECK(embed(load()) == expected);
      CHECK((map_file(packed).view == good));
    }
  }

  write_file(packed, {good.substr(0, good.size() - 1)});
  CHECK(embed(load()) == expected);
  CHECK((map_file(packed).view == good));

  // The word table ends the file, and its rows are checked as they are used.
  const EncoderConfig config = load()->config().encoder;
  std::string without_words = good;
  std::fill_n(without_words.rbegin(), config.vocabulary * config.embedding * 2, 1);
  write_file(packed, {without_words});
  CHECK(embed(load()) == expected);  // Finds the damage.
  CHECK(embed(load()) == expected);
  CHECK((map_file(packed).view == good));

  const fs::path weights = folder.path() / "model.safetensors";
  write_file(packed, {without_words});
  check_error(ErrorCode::not_found, {"was damaged", "model.safetensors"}, [&] {
    const auto orphaned = load();
    fs::rename(weights, folder.path() / "away");
    return embed(orphaned);
  });
  fs::rename(folder.path() / "away", weights);
  const auto modified = fs::last_write_time(weights);
  model.tensors["embeddings.LayerNorm.bias"].values[0] += 1;
  write_file(weights, {to_safetensors(model.tensors)});
  fs::last_write_time(weights, modified);
  CHECK(embed(load()) == embed(model.load()));
  CHECK(embed(load()) != expected);
  CHECK(std::distance(fs::directory_iterator(cache.path()), {}) == 1);

  CHECK(embed(Model::load(folder.path().string(), {.cache_directory = packed / "not-a-folder"})) ==
        embed(load()));
}

TEST_CASE("a Hugging Face name is found in the Hub's cache") {
  const TempDirectory cache;
  const ScopedVariable variable("HF_HUB_CACHE", cache.path().string());
  check_error(ErrorCode::not_found, {"askwell pull acme/tiny"},
              [] { return Model::load("acme/tiny"); });
  const std::string commit(kCommitDigits, 'a');
  TinyModel().write(cache.path() / "models--acme--tiny/snapshots" / commit);
  cache.write("models--acme--tiny/refs/main", commit);
  CHECK(Model::load("acme/tiny", {.use_cache = false})->name() == "acme/tiny");
  CHECK(ModelFiles("acme/tiny").lasting_name() == "acme/tiny@" + commit);
  CHECK(Model::load("acme/tiny@" + commit, {.use_cache = false})->has_span_head());
  for (const char* name : {"../x", "a/../b", "a/b/c", "/a", "a/", "a/b@../c", "a b", "a?x", "a--b"})
    CHECK_FALSE(HubModel::parse(name));
  CHECK(HubModel::parse(kDefaultReaderBase)->pin != nullptr);
  CHECK(HubModel::parse(ModelFiles::base_of(kDefaultReader).value())->pin != nullptr);
  CHECK(HubModel::parse(std::string(kDefaultReaderBase) + "@main")->pin == nullptr);
}

}  // namespace
}  // namespace askwell::test::loading_suite
