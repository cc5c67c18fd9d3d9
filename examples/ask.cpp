// Usage: ask_cpp MODEL PASSAGE QUESTION
#include <askwell/reader/reader.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: ask_cpp MODEL PASSAGE QUESTION\n";
    return 2;
  }
  try {
    askwell::Reader reader(askwell::Model::load(argv[1]));
    const askwell::Answer answer = reader.ask(argv[3], argv[2]);
    std::cout << (answer.found ? answer.best().text : "No answer.") << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
