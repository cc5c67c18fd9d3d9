#include "askwell/model/embedder.hpp"
#include "askwell/support/hash.hpp"
#include "support/helpers.hpp"
#include "support/json.hpp"
#include "support/tiny_model.hpp"

namespace askwell::test::adapter_suite {
namespace {

/// A rank-3 adapter as PEFT saves it, and the model that merging it by hand gives.
struct Adapted {
  Adapted() {
    base.write(folder.path() / "base");
    std::mt19937 random(1);
    const auto values = [&](std::size_t count) {
      std::vector<float> result(count);
      for (float& value : result) value = static_cast<float>(random() % 200) / 500 - 0.2F;
      return result;
    };
    for (const char* part : {"attention.self.value", "attention.output.dense", "output.dense"}) {
      const std::string layer = base.name(1, part);
      TestTensor& weight = merged.tensors[layer + ".weight"];
      const std::size_t inputs = weight.shape[1];
      const auto& down = tensors["base_model.model.bert." + layer + ".lora_A.weight"] = {
          {3, inputs}, values(3 * inputs)};
      const auto& up = tensors["base_model.model.bert." + layer + ".lora_B.weight"] = {
          {weight.shape[0], 3}, values(3 * weight.shape[0])};
      for (std::size_t i = 0; i < weight.values.size(); ++i) {
        for (std::size_t k = 0; k < 3; ++k)
          weight.values[i] +=
              2 * up.values[i / inputs * 3 + k] * down.values[k * inputs + i % inputs];
      }
    }
    tensors["base_model.model.qa_outputs.bias"] = merged.tensors["qa_outputs.bias"] = {{2}, {3, 4}};
  }

  std::shared_ptr<const Model> load(Precision precision = Precision::fp32) const {
    folder.write("adapter/adapter_config.json", config.dump());
    folder.write("adapter/adapter_model.safetensors", to_safetensors(tensors));
    return Model::load((folder.path() / "adapter").string(),
                       {precision, true, folder.path() / "cache"});
  }

  TempDirectory folder;
  TinyModel base;
  TinyModel merged = base;
  Tensors tensors;
  Json config = {{"peft_type", "LORA"},
                 {"base_model_name_or_path", "../base"},
                 {"r", 3},
                 {"lora_alpha", 6},
                 {"use_dora", false},
                 {"rank_pattern", Json::object()},
                 {"revision", nullptr}};
};

float distance(const std::shared_ptr<const Model>& a, const std::shared_ptr<const Model>& b) {
  const std::vector<float> left = Embedder(a).embed("some words");
  const std::vector<float> right = Embedder(b).embed("some words");
  float largest = 0;
  for (std::size_t i = 0; i < left.size(); ++i)
    largest = std::max(largest, std::abs(left[i] - right[i]));
  return largest;
}

TEST_CASE_FIXTURE(Adapted, "an adapter is merged into its base") {
  const auto model = load();
  CHECK(distance(model, merged.load(Precision::fp32)) < 1e-4);
  CHECK(distance(model, base.load(Precision::fp32)) > 0.05);
  CHECK(model->weights().span_head[2 * base.shape.hidden + 1] == 4);
  CHECK(model->identity() != base.load()->identity());

  config["use_rslora"] = true;
  config["lora_alpha"] = 2 * std::sqrt(3.0);
  CHECK(distance(load(), model) < 1e-4);
}

TEST_CASE_FIXTURE(Adapted, "the weight cache tells adapters apart, and keeps only the latest") {
  const auto first = load(Precision::int8);
  for (int alpha = 7; alpha < 27; ++alpha) {
    config["lora_alpha"] = alpha;
    CHECK(distance(load(Precision::int8), first) > 0.01);
  }
  const std::filesystem::directory_iterator cached(folder.path() / "cache");
  CHECK(std::distance(begin(cached), end(cached)) == 16);
}

TEST_CASE_FIXTURE(Adapted, "an adapter that cannot be applied rightly is refused") {
  const auto refuses = [&](const char* key, const Json& value, ErrorCode code,
                           std::string_view cause) {
    const Json before = config;
    config[key] = value;
    check_error(code, {cause}, [&] { return load(); });
    config = before;
  };
  refuses("peft_type", "IA3", ErrorCode::unsupported, "IA3");
  refuses("use_dora", true, ErrorCode::unsupported, "use_dora");
  refuses("rank_pattern", {{"value", 2}}, ErrorCode::unsupported, "rank_pattern");
  refuses("init_lora_weights", "pissa", ErrorCode::unsupported, "pissa");
  refuses("r", 4, ErrorCode::bad_file, "lora_A");
  refuses("base_model_name_or_path", "../gone", ErrorCode::not_found, "the base model of");
  tensors["base_model.model.bert.embeddings.word_embeddings.lora_embedding_A"] = {{1}, {0}};
  refuses("r", 3, ErrorCode::bad_file, "no such tensor");
}

TEST_CASE_FIXTURE(Adapted, "askwell's own files notice another base, and damage") {
  Json settings = parse_json(talking_model().files["askwell.json"]);
  const std::string own = to_safetensors({});
  folder.write("adapter/askwell.safetensors", own);
  const auto save = [&] { folder.write("adapter/askwell.json", settings.dump()); };
  settings["base_checksum"] =
      fmt::format("{:016x}", hash_bytes(base.contents()["model.safetensors"]));
  settings["checksums"] = {
      {"adapter_model.safetensors", fmt::format("{:016x}", hash_bytes(to_safetensors(tensors)))}};
  save();
  CHECK(load(Precision::int8)->config().reader.max_answer_tokens == 1);
  merged.write(folder.path() / "base");
  check_error(ErrorCode::bad_file, {"trained on other weights"},
              [&] { return load(Precision::int8); });
  tensors.begin()->second.values[0] += 1;
  check_error(ErrorCode::bad_file, {"adapter_model.safetensors is damaged"},
              [&] { return load(); });
  settings["format"] = 2;
  save();
  check_error(ErrorCode::unsupported, {"askwell.json", "version is 2"}, [&] { return load(); });
}

TEST_CASE_FIXTURE(Adapted, "mutated adapter files load or are refused") {
  std::map<std::string, std::string> contents = base.contents();
  contents["adapter_config.json"] = config.dump();
  contents["adapter_model.safetensors"] = to_safetensors(tensors);
  contents["askwell.json"] = talking_model().files["askwell.json"];
  contents["askwell.safetensors"] =
      to_safetensors({{"marks", {{32, 40}, std::vector<float>(1280)}}});
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    // These four come first by name. Only a header is worth mutating.
    const auto& [name, bytes] = *std::next(contents.begin(), round % 4);
    const std::size_t head = std::min<std::size_t>(bytes.size(), 900);
    const std::string mutated = mutate(bytes.substr(0, head), random) + bytes.substr(head);
    ModelFiles files;
    for (const auto& [file, original] : contents) files.add(file, original);
    files.add(name, mutated);
    try {
      Model::load(files, {.precision = Precision::fp32});
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK((refused > 100 && refused < 400));
}

}  // namespace
}  // namespace askwell::test::adapter_suite
