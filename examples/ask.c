/* Usage: ask_c MODEL PASSAGE QUESTION */
#include <askwell.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  askwell_model* model = NULL;
  askwell_reader* reader = NULL;
  askwell_answers* answers = NULL;
  askwell_error* error = NULL;
  if (argc != 4) {
    fputs("usage: ask_c MODEL PASSAGE QUESTION\n", stderr);
    return 2;
  }
  const char* passage = argv[2];
  const char* question = argv[3];

  askwell_status status = askwell_model_load(argv[1], strlen(argv[1]), NULL, &model, &error);
  if (status == ASKWELL_OK) status = askwell_reader_create(model, NULL, &reader, &error);
  if (status == ASKWELL_OK) {
    status = askwell_reader_ask(reader, question, strlen(question), passage, strlen(passage), NULL,
                                &answers, &error);
  }

  if (status == ASKWELL_OK) {
    const askwell_span* span = askwell_answers_get(answers, 0)->span;
    puts(span != NULL ? span->text.data : "No answer.");
  } else {
    fprintf(stderr, "%s\n", askwell_error_message(error));
  }

  askwell_error_free(error);
  askwell_answers_free(answers);
  askwell_reader_free(reader);
  askwell_model_free(model);
  return status == ASKWELL_OK ? 0 : 1;
}
