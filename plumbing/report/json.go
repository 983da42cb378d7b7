package report

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"gitctx/plumbing/text/invisible"
)

// JSON encodes a result for scripts. At any depth, a list is never null and
// a text has no hidden characters.
func JSON[T any](result T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	tidy(reflect.ValueOf(&result).Elem())
	err := encoder.Encode(result)
	return text.String(), err
}

// JSONList hands emit the text of [JSON] for a list, a part at a time, so that
// a long one is never in memory whole.
func JSONList[T any](items []T, emit func(string)) error {
	if len(items) == 0 {
		emit("[]\n")
		return nil
	}
	opening := "["
	for part := range slices.Chunk(items, 200) {
		text, err := JSON(part)
		if err != nil {
			return err
		}
		emit(opening + text[len("["):len(text)-len("\n]\n")])
		opening = ","
	}
	emit("\n]\n")
	return nil
}

// tidy changes v in place. What v refers to may be shared with a cache, so that
// is copied first.
func tidy(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(invisible.Remove(v.String()))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			tidy(field)
		}
	case reflect.Slice:
		if v.CanSet() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
			for i := range v.Len() {
				tidy(v.Index(i))
			}
		}
	case reflect.Pointer:
		if v.CanSet() && !v.IsNil() {
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			tidy(copied.Elem())
			v.Set(copied)
		}
	}
}
