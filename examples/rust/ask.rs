// Usage: ask MODEL PASSAGE QUESTION
use std::ffi::{c_void, CStr};
use std::os::raw::c_char;
use std::process::ExitCode;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

// The library may append fields to its results, so only those that are read are declared.
#[repr(C)]
struct Span {
    text: *const u8,
    length: usize,
}

#[repr(C)]
struct Answer {
    span: *const Span,
}

#[link(name = "askwell")]
#[rustfmt::skip]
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

/// A handle, and the function that frees it.
struct Owned(Handle, unsafe extern "C" fn(Handle));

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { (self.1)(self.0) }
    }
}

unsafe fn create(
    free: unsafe extern "C" fn(Handle),
    call: impl FnOnce(&mut Handle, &mut Handle) -> i32,
) -> Result<Owned, String> {
    let mut made = Owned(null_mut(), free);
    let mut error = Owned(null_mut(), askwell_error_free);
    match call(&mut made.0, &mut error.0) {
        0 => Ok(made),
        _ => Err(CStr::from_ptr(askwell_error_message(error.0)).to_string_lossy().into()),
    }
}

fn ask(name: &str, passage: &str, question: &str) -> Result<String, String> {
    unsafe {
        let model = create(askwell_model_free, |out, error| {
            askwell_model_load(name.as_ptr(), name.len(), null(), out, error)
        })?;
        let reader = create(askwell_reader_free, |out, error| {
            askwell_reader_create(model.0, null(), out, error)
        })?;
        let answers = create(askwell_answers_free, |out, error| {
            let (q, p) = (question, passage);
            askwell_reader_ask(reader.0, q.as_ptr(), q.len(), p.as_ptr(), p.len(), null(), out, error)
        })?;
        Ok(match (*askwell_answers_get(answers.0, 0)).span.as_ref() {
            Some(span) => {
                String::from_utf8_lossy(std::slice::from_raw_parts(span.text, span.length)).into()
            }
            None => "No answer.".into(),
        })
    }
}

fn main() -> ExitCode {
    let result = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, model, passage, question] => ask(model, passage, question),
        _ => Err("usage: ask MODEL PASSAGE QUESTION".into()),
    };
    match &result {
        Ok(answer) => println!("{answer}"),
        Err(message) => eprintln!("{message}"),
    }
    ExitCode::from(u8::from(result.is_err()))
}
