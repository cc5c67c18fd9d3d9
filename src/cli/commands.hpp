#pragma once

#include <memory>
#include <string_view>

#include "askwell/reader/reader.hpp"
#include "cli/arguments.hpp"

namespace askwell::cli {

/// Both take --model, or else `fallback`, and download it first if need be.
ModelFiles fetch_model(const Arguments& arguments, std::string_view fallback);
std::shared_ptr<const Model> load_model(const Arguments& arguments, std::string_view fallback);
ModelFiles fetch_model(std::string_view name);
/// Loads `chosen`, or if that is empty the encoder that a file names.
EncoderSource encoder_source(const Arguments& arguments, const std::string& chosen);

/// Each training step frees and takes the same large blocks, which would be faulted in every time.
void keep_freed_memory();
void release_freed_memory();

ReaderOptions reader_options(const Arguments& arguments);
Index open_index(const Arguments& arguments, const std::string& encoder);
Assistant make_assistant(const Arguments& arguments);

void ask(const Arguments& arguments);
void chat(const Arguments& arguments);
void eval(const Arguments& arguments);
void train(const Arguments& arguments);
void index(const Arguments& arguments);
void search(const Arguments& arguments);
void faq_train(const Arguments& arguments);
void faq_update(const Arguments& arguments);
void faq_ask(const Arguments& arguments);
void faq_eval(const Arguments& arguments);
void faq_compare(const Arguments& arguments);
void forum(const Arguments& arguments);
void serve(const Arguments& arguments);
void tokenize(const Arguments& arguments);
void embed(const Arguments& arguments);
void bench(const Arguments& arguments);
void pull(const Arguments& arguments);
void info(const Arguments& arguments);

}  // namespace askwell::cli
