/* Usage: faq_c FAQ_FILE QUESTION. The file comes from `askwell faq train`. */
#include <askwell.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  askwell_faq_model* model = NULL;
  askwell_faq* faq = NULL;
  askwell_faq_answers* answers = NULL;
  askwell_error* error = NULL;
  if (argc != 3) {
    fputs("usage: faq_c FAQ_FILE QUESTION\n", stderr);
    return 2;
  }

  askwell_status status = askwell_faq_model_load(argv[1], strlen(argv[1]), NULL, &model, &error);
  if (status == ASKWELL_OK) status = askwell_faq_create(model, NULL, &faq, &error);
  if (status == ASKWELL_OK)
    status = askwell_faq_ask(faq, argv[2], strlen(argv[2]), NULL, &answers, &error);

  if (status == ASKWELL_OK) {
    const askwell_faq_entry* entry = askwell_faq_answers_get(answers, 0)->entry;
    puts(entry != NULL ? entry->answer.data : "No answer.");
  } else {
    fprintf(stderr, "%s\n", askwell_error_message(error));
  }

  askwell_error_free(error);
  askwell_faq_answers_free(answers);
  askwell_faq_free(faq);
  askwell_faq_model_free(model);
  return status == ASKWELL_OK ? 0 : 1;
}
