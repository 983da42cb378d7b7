package hostjson_test

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"gitctx/hooks/hostjson"
)

type message struct {
	Snake string `json:"session_id"`
	Camel string `json:"sessionId"`
	Text  string
	Done  bool
	Count int
	Roots []string
	Input struct{ Path, Command string }
}

func TestOneOddFieldCostsNoOther(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]message{
		"{\"text\":\"caf\xe9\",\"\xff\":1}":                        {Text: "caf\uFFFD"},
		`{"text":"half \ud83d"}`:                                   {Text: "half \uFFFD"},
		`{"text":"a","text":"b","text":null}`:                      {Text: "b"},
		`{"input":{"path":"a"},"input":{"command":"b"}}`:           {Input: struct{ Path, Command string }{"a", "b"}},
		`{"SESSION_ID":"a","SessionID":"b","te_xt":"c"}`:           {Snake: "a", Camel: "b"},
		`{"text":{"a":[1]},"roots":"a","input":"b","done":true}`:   {Done: true},
		`{"done":"yes","count":[],"roots":[1,"a"],"text":"after"}`: {Roots: []string{"", "a"}, Text: "after"},
		`{"count":3,"input":{"command":["ls"],"path":"a"}}`:        {Count: 3, Input: struct{ Path, Command string }{Path: "a"}},
		`[]`: {},
	} {
		var whole, first message
		open := io.MultiReader(strings.NewReader(input), iotest.ErrReader(errors.New("read past the value")))
		err := errors.Join(hostjson.Unmarshal([]byte(input), &whole), hostjson.ReadFirst(open, &first))
		if err != nil || !reflect.DeepEqual(whole, want) || !reflect.DeepEqual(first, want) {
			t.Errorf("%q gives %+v and %+v, %v; want %+v", input, whole, first, err, want)
		}
	}
}

func TestBrokenSyntaxIsAnError(t *testing.T) {
	t.Parallel()
	for _, input := range []string{"", `{"text":"a"`, `{"text":}`, `{"text":[1,}`, "text"} {
		if hostjson.Unmarshal([]byte(input), new(message)) == nil || hostjson.ReadFirst(strings.NewReader(input), new(message)) == nil {
			t.Errorf("%q was read", input)
		}
	}
}
