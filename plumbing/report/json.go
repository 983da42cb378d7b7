package report

import (
	"encoding/json"
	"reflect"
	"strings"
)

// JSON encodes a result for scripts. A list is never null, at any depth.
func JSON[T any](result T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	fillLists(reflect.ValueOf(&result).Elem())
	err := encoder.Encode(result)
	return text.String(), err
}

// fillLists replaces nil slices in v. What v refers to may be shared with a
// cache, so it is copied first.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fillLists(v.Field(i))
		}
	case reflect.Slice:
		if v.CanSet() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
			for i := range v.Len() {
				fillLists(v.Index(i))
			}
		}
	case reflect.Pointer:
		if v.CanSet() && !v.IsNil() {
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			fillLists(copied.Elem())
			v.Set(copied)
		}
	}
}
