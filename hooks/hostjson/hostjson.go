// Package hostjson reads the JSON that agent hosts write. Hosts change weekly
// and pass on whatever a tool printed, so one odd field must not cost the rest:
// a bad byte becomes U+FFFD, a repeated key's last value counts, keys match in
// any letter case, and a value of the wrong type is skipped.
package hostjson

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"sync"
)

var forgiving = sync.OnceValue(func() json.Options {
	return json.JoinOptions(
		jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true),
		json.MatchCaseInsensitiveNames(true),
		jsonv1.MatchCaseSensitiveDelimiter(true), // "sessionId" is not "session_id"
		json.WithUnmarshalers(json.UnmarshalFromFunc(skipMisfit)),
	)
})

// Unmarshal decodes data, which is one value.
func Unmarshal(data []byte, target any) error {
	return json.Unmarshal(data, target, forgiving())
}

// ReadFirst decodes one value, and does not wait for the input to end.
func ReadFirst(input io.Reader, target any) error {
	return json.UnmarshalDecode(jsontext.NewDecoder(input, forgiving()), target)
}

func skipMisfit(decoder *jsontext.Decoder, target any) error {
	if _, custom := target.(json.UnmarshalerFrom); custom || fits(decoder.PeekKind(), reflect.TypeOf(target).Elem()) {
		return errors.ErrUnsupported // decode as usual
	}
	return decoder.SkipValue()
}

func fits(value jsontext.Kind, target reflect.Type) bool {
	switch target.Kind() {
	case reflect.Pointer:
		return fits(value, target.Elem())
	case reflect.Interface:
		return true
	case reflect.String:
		return value == jsontext.KindString
	case reflect.Bool:
		return value == jsontext.KindTrue || value == jsontext.KindFalse
	case reflect.Slice, reflect.Array:
		return value == jsontext.KindBeginArray || value == jsontext.KindNull
	case reflect.Struct, reflect.Map:
		return value == jsontext.KindBeginObject
	}
	return value == jsontext.KindNumber
}
