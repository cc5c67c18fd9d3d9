// Usage: ask MODEL PASSAGE QUESTION
use std::ffi::{c_void, CStr};
use std::os::raw::c_char;
use std::process::ExitCode;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

// The library may append fields to its results, so only those that are read are declared.
#[repr(C)]
struct Span { text: *const u8, length: usize }
#[repr(C)]
struct Answer { span: *const Span }

#[link(name = "askwell")]
extern "C" {
    fn askwell_model_load(name: *const u8, length: usize, options: *const c_void,
        model: &mut Handle, error: &mut Handle) -> i32;
    fn askwell_reader_create(model: Handle, options: *const c_void,
        reader: &mut Handle, error: &mut Handle) -> i32;
    fn askwell_reader_ask(reader: Handle, question: *const u8, question_length: usize,
        passage: *const u8, passage_length: usize, cancellation: *const c_void,
        answers: &mut Handle, error: &mut Handle) -> i32;
    fn askwell_answers_get(answers: Handle, index: usize) -> *const Answer;
    fn askwell_error_message(error: Handle) -> *const c_char;
    fn askwell_model_free(model: Handle);
    fn askwell_reader_free(reader: Handle);
    fn askwell_answers_free(answers: Handle);
    fn askwell_error_free(error: Handle);
}

unsafe fn ask(name: &[u8], passage: &[u8], question: &[u8]) -> Result<String, String> {
    let [mut model, mut reader, mut answers, mut error] = [null_mut(); 4];
    let failed = askwell_model_load(name.as_ptr(), name.len(), null(), &mut model, &mut error) != 0
        || askwell_reader_create(model, null(), &mut reader, &mut error) != 0
        || askwell_reader_ask(reader, question.as_ptr(), question.len(), passage.as_ptr(),
            passage.len(), null(), &mut answers, &mut error) != 0;
    let result = if failed {
        Err(CStr::from_ptr(askwell_error_message(error)).to_string_lossy().into())
    } else if let Some(span) = (*askwell_answers_get(answers, 0)).span.as_ref() {
        Ok(String::from_utf8_lossy(std::slice::from_raw_parts(span.text, span.length)).into())
    } else {
        Ok("No answer.".into())
    };
    askwell_error_free(error);
    askwell_answers_free(answers);
    askwell_reader_free(reader);
    askwell_model_free(model);
    result
}

fn main() -> ExitCode {
    let result = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, model, passage, question] => unsafe {
            ask(model.as_bytes(), passage.as_bytes(), question.as_bytes())
        },
        _ => Err("usage: ask MODEL PASSAGE QUESTION".into()),
    };
    match &result {
        Ok(answer) => println!("{answer}"),
        Err(message) => eprintln!("{message}"),
    }
    ExitCode::from(u8::from(result.is_err()))
}
