#pragma once

#include <memory>
#include <string_view>

#include "askwell/reader/reader.hpp"
#include "cli/arguments.hpp"

namespace askwell::cli {

/// Both take --model, or else `fallback`, and download it first if need be.
ModelFiles fetch_model(const Arguments& arguments, std::string_view fallback);
std::shared_ptr<const Model> load_model(const Arguments& arguments, std::string_view fallback);
/// A reader with the options of the command line.
Reader make_reader(const Arguments& arguments);

void ask(const Arguments& arguments);
void chat(const Arguments& arguments);
void eval(const Arguments& arguments);
void train(const Arguments& arguments);
void faq_train(const Arguments& arguments);
void faq_update(const Arguments& arguments);
void faq_ask(const Arguments& arguments);
void faq_eval(const Arguments& arguments);
void faq_compare(const Arguments& arguments);
void tokenize(const Arguments& arguments);
void embed(const Arguments& arguments);
void bench(const Arguments& arguments);
void pull(const Arguments& arguments);
void info(const Arguments& arguments);

}  // namespace askwell::cli
