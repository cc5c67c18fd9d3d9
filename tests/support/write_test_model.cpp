// Usage: write_test_model FOLDER. Writes the models and data that the tests of the programs load.
#include <cstdio>
#include <exception>

#include "support/toy_dialogues.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  try {
    const std::filesystem::path folder = argv[1];
    askwell::test::keyword_model().write(folder / "keywords");
    askwell::test::talking_model().write(folder / "talking");
    askwell::test::topic_model().write(folder / "topics");
    askwell::test::toy_model().write(folder / "toy");
    askwell::write_file(folder / "toy.json", {askwell::test::toy_dialogues(60, 1)});
    askwell::test::TinyModel encoder;
    encoder.tensors.erase("qa_outputs.weight");
    encoder.write(folder / "encoder");
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
