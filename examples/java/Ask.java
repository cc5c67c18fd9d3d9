// Usage: java -cp jna.jar Ask.java MODEL PASSAGE QUESTION
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;

public class Ask {
  /** A size_t is a long, which holds on 64-bit systems. */
  interface Askwell extends Library {
    int askwell_model_load(byte[] name, long length, Pointer options,
        PointerByReference model, PointerByReference error);
    int askwell_reader_create(Pointer model, Pointer options,
        PointerByReference reader, PointerByReference error);
    int askwell_reader_ask(Pointer reader, byte[] question, long questionLength,
        byte[] passage, long passageLength, Pointer cancellation,
        PointerByReference answers, PointerByReference error);
    Pointer askwell_answers_get(Pointer answers, long index);
    Pointer askwell_error_message(Pointer error);
    void askwell_model_free(Pointer model);
    void askwell_reader_free(Pointer reader);
    void askwell_answers_free(Pointer answers);
    void askwell_error_free(Pointer error);
  }

  static String ask(byte[] name, byte[] passage, byte[] question) {
    Askwell c = Native.load("askwell", Askwell.class);
    PointerByReference model = new PointerByReference(), reader = new PointerByReference();
    PointerByReference answers = new PointerByReference(), error = new PointerByReference();
    try {
      if (c.askwell_model_load(name, name.length, null, model, error) != 0
          || c.askwell_reader_create(model.getValue(), null, reader, error) != 0
          || c.askwell_reader_ask(reader.getValue(), question, question.length,
                 passage, passage.length, null, answers, error) != 0) {
        throw new RuntimeException(c.askwell_error_message(error.getValue()).getString(0, "UTF-8"));
      }
      // An answer starts with its span, and a span with its text and that text's length.
      Pointer span = c.askwell_answers_get(answers.getValue(), 0).getPointer(0);
      if (span == null) return "No answer.";
      return new String(span.getPointer(0).getByteArray(0, (int) span.getLong(8)), UTF_8);
    } finally {
      c.askwell_error_free(error.getValue());
      c.askwell_answers_free(answers.getValue());
      c.askwell_reader_free(reader.getValue());
      c.askwell_model_free(model.getValue());
    }
  }

  public static void main(String[] args) {
    try {
      if (args.length != 3) throw new RuntimeException("usage: Ask MODEL PASSAGE QUESTION");
      System.out.println(
          ask(args[0].getBytes(UTF_8), args[1].getBytes(UTF_8), args[2].getBytes(UTF_8)));
    } catch (RuntimeException failure) {
      System.err.println(failure.getMessage());
      System.exit(1);
    }
  }
}
