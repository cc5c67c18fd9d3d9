// Usage: write_test_model FOLDER. Writes the models that the tests of the programs load.
#include <cstdio>
#include <exception>

#include "support/tiny_model.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  try {
    const std::filesystem::path folder = argv[1];
    askwell::test::keyword_model().write(folder / "keywords");
    askwell::test::TinyModel encoder;
    encoder.tensors.erase("qa_outputs.weight");
    encoder.write(folder / "encoder");
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
