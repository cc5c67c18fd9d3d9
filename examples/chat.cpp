// Usage: chat_cpp MODEL PASSAGE QUESTION...
#include <askwell/reader/reader.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "usage: chat_cpp MODEL PASSAGE QUESTION...\n";
    return 2;
  }
  try {
    askwell::Reader reader(askwell::Model::load(argv[1]));
    askwell::Conversation conversation;
    for (int i = 3; i < argc; ++i) {
      const askwell::Answer answer = reader.ask(conversation, argv[i], argv[2]);
      if (answer.affirmation == askwell::Affirmation::yes) std::cout << "Yes. ";
      if (answer.affirmation == askwell::Affirmation::no) std::cout << "No. ";
      std::cout << (answer.found ? answer.best().text : "No answer.") << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
