// Usage: ask MODEL PASSAGE QUESTION
package main

// #cgo LDFLAGS: -laskwell
// #include <askwell.h>
import "C"

import (
	"errors"
	"fmt"
	"os"
	"unsafe"
)

// text is borrowed only for the call, so it may be Go's own memory.
func text(value string) *C.char {
	return (*C.char)(unsafe.Pointer(&append([]byte(value), 0)[0]))
}

func ask(name, passage, question string) (string, error) {
	var model *C.askwell_model
	var reader *C.askwell_reader
	var answers *C.askwell_answers
	var failure *C.askwell_error
	defer func() {
		C.askwell_error_free(failure)
		C.askwell_answers_free(answers)
		C.askwell_reader_free(reader)
		C.askwell_model_free(model)
	}()

	if C.askwell_model_load(text(name), C.size_t(len(name)), nil, &model, &failure) != C.ASKWELL_OK ||
		C.askwell_reader_create(model, nil, &reader, &failure) != C.ASKWELL_OK ||
		C.askwell_reader_ask(reader, text(question), C.size_t(len(question)),
			text(passage), C.size_t(len(passage)), nil, &answers, &failure) != C.ASKWELL_OK {
		return "", errors.New(C.GoString(C.askwell_error_message(failure)))
	}
	span := C.askwell_answers_get(answers, 0).span
	if span == nil {
		return "No answer.", nil
	}
	return C.GoStringN(span.text.data, C.int(span.text.length)), nil
}

func main() {
	answer, err := "", errors.New("usage: ask MODEL PASSAGE QUESTION")
	if len(os.Args) == 4 {
		answer, err = ask(os.Args[1], os.Args[2], os.Args[3])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(answer)
}
