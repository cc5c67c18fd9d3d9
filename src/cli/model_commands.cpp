#include <fmt/format.h>

#include <algorithm>

#include "askwell/eval/encoder_timing.hpp"
#include "askwell/model/embedder.hpp"
#include "askwell/version.hpp"
#include "cli/commands.hpp"
#include "cli/download/pull.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace askwell::cli {
namespace {

ModelFiles fetch(std::string_view chosen, std::string_view fallback, Contents contents) {
  const std::string_view name = chosen.empty() ? fallback : chosen;
  download_if_missing(name, contents);
  if (const auto base = ModelFiles::base_of(name)) download_if_missing(*base, contents);
  return ModelFiles(name);
}

Record to_record(const Tokenizer& tokenizer, std::span<const Token> tokens) {
  Record::array_t ids;
  Record::array_t texts;
  Record::array_t offsets;
  for (const Token& token : tokens) {
    ids.emplace_back(token.id);
    texts.emplace_back(tokenizer.text(token.id));
    offsets.emplace_back(Record::array_t{token.begin, token.end});
  }
  return {{"ids", std::move(ids)}, {"tokens", std::move(texts)}, {"offsets", std::move(offsets)}};
}

}  // namespace

ModelFiles fetch_model(const Arguments& arguments, std::string_view fallback) {
  return fetch(arguments.model, fallback, Contents::everything);
}

ModelFiles fetch_model(std::string_view name) { return fetch(name, {}, Contents::everything); }

std::shared_ptr<const Model> load_model(const Arguments& arguments, std::string_view fallback) {
  return Model::load(fetch_model(arguments, fallback), arguments.loading);
}

EncoderSource encoder_source(const Arguments& arguments, const std::string& chosen) {
  return [&](const std::string& name) {
    return Model::load(fetch(chosen, name, Contents::everything), arguments.loading);
  };
}

void tokenize(const Arguments& arguments) {
  const Tokenizer tokenizer =
      load_tokenizer(fetch(arguments.model, kDefaultReader, Contents::no_weights));
  const InputRules rules{arguments.input.limits.max_passage_bytes, "max_passage_bytes", true};
  for_each_batch(arguments, rules, [&](std::span<const std::string_view> texts) {
    std::vector<std::vector<Token>> results;
    for (const std::string_view text : texts) {
      check_size("it", text.size(), rules.limit, rules.limit_name);
      results.push_back(tokenizer.encode(text));
    }
    for (const std::vector<Token>& tokens : results) {
      if (arguments.json) {
        print_json(to_record(tokenizer, tokens));
        continue;
      }
      std::string line;
      for (const Token& token : tokens) line.append(tokenizer.text(token.id)).append(" ");
      print_line(printable(trim(line)));
    }
  });
}

void embed(const Arguments& arguments) {
  Embedder embedder(load_model(arguments, kDefaultEncoder),
                    {arguments.session, arguments.input.limits});
  for_each_batch(
      arguments, {arguments.input.limits.max_passage_bytes, "max_passage_bytes"},
      [&](std::span<const std::string_view> texts) {
        const Embeddings vectors = embedder.embed(texts);
        for (std::size_t i = 0; i < texts.size(); ++i) {
          const bool shortened = vectors.shortened[i];
          if (arguments.json) {
            print_json({{"embedding", Record::array_t(vectors[i].begin(), vectors[i].end())},
                        {"shortened", shortened}});
            continue;
          }
          if (shortened) note("a text is long, so only its start was read");
          print_line(fmt::format("{}", fmt::join(vectors[i], " ")));
        }
      });
}

void bench(const Arguments& arguments) {
  Encoder encoder(load_model(arguments, kDefaultReader), arguments.session);
  const double median = time_encoder(encoder, arguments.tokens, arguments.batch, arguments.seconds);
  print_record({{"median_ms", median},
                {"kernel", encoder.kernel().name},
                {"precision", kPrecisionNames[encoder.model().precision()]},
                {"threads", encoder.threads().size()},
                {"tokens", arguments.tokens},
                {"batch", arguments.batch}},
               arguments.json);
}

void pull(const Arguments& arguments) {
  const bool built_in = arguments.model == kDefaultReader;
  const std::optional<HubModel> model =
      HubModel::parse(built_in ? kDefaultReaderBase : arguments.model);
  if (!model)
    fail(ErrorCode::invalid_argument, "'{}' is not the name of a Hugging Face model",
         arguments.model);
  const std::string folder = download(*model, Contents::everything).string();
  if (const auto base = ModelFiles::base_of(folder))
    download_if_missing(*base, Contents::everything);
  arguments.json ? print_json({{"model", model->name}, {"path", folder}}) : print_line(folder);
}

void info(const Arguments& arguments) {
  Record record = {{"version", version()},
                   {"kernel", kernels::choose_kernel(arguments.session.kernel).name}};
  for (const kernels::Kernel& kernel : kernels::all_kernels()) {
    if (kernel.supported) record["kernels"].push_back(kernel.name);
  }
  record["threads"] = ThreadPool(arguments.session.threads).size();
  record["default_reader"] = kDefaultReader;
  record["default_encoder"] = kDefaultEncoder;
  record["default_faq_encoder"] = kDefaultFaqEncoder;
  record["hub_cache"] = hub_cache_directory().string();
  record["weight_cache"] = default_cache_directory().string();
  if (!arguments.model.empty()) {
    const std::shared_ptr<const Model> model = load_model(arguments, {});
    const ModelConfig& config = model->config();
    record["architecture"] = kArchitectureNames[config.encoder.architecture];
    record["layers"] = config.encoder.layers;
    record["hidden_size"] = config.encoder.hidden;
    record["max_tokens"] = config.encoder.max_tokens;
    record["pooling"] = kPoolingNames[config.embedding.pooling];
    record["span_head"] = model->has_span_head();
    if (model->has_span_head()) record["no_answer"] = kNoAnswerNames[config.no_answer];
    record["history"] = !config.reader.marks.empty();
    record["affirmation_head"] = config.reader.affirmation.has_value();
    record["continuation_head"] = config.reader.continuation.has_value();
  }
  print_record(record, arguments.json);
}

}  // namespace askwell::cli
