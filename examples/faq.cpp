// Usage: faq_cpp DATA QUESTION. Trains a FAQ that needs no model download, and asks it.
#include <askwell/faq/faq.hpp>
#include <askwell/faq/training.hpp>
#include <askwell/formats/faq_files.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: faq_cpp DATA QUESTION\n";
    return 2;
  }
  try {
    const std::filesystem::path file = argv[1];
    const askwell::FaqImport read = askwell::read_faq({&file, 1});
    askwell::Faq faq(askwell::train_faq(read.data, {.vectoriser = askwell::Vectoriser::tfidf}));
    const askwell::FaqEntry* entry = faq.ask(argv[2]).entry();
    std::cout << (entry != nullptr ? entry->answer : "No answer.") << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
