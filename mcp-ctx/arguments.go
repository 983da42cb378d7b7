package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gitctx/plumbing/page"
)

// parameter is one field of a tool's argument struct, which is the only
// description of the arguments:
//
//	Slug string `arg:"slug,required" help:"what the model is told"`
//	Keep string `arg:"keep" enum:"mine,theirs"`
//
// A field is a string, a bool, an int, a pointer to one, or a list of strings.
// A pointer or a list stays nil when its argument is absent or null. Slugs and
// page types are checked.
type parameter struct {
	name     string
	required bool
	schema   schema
}

type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

type parameters []parameter

func parametersOf[A any]() parameters {
	var all parameters
	for field := range reflect.TypeFor[A]().Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("arg"), ",")
		p := parameter{name: name, required: option == "required", schema: schemaOf(field.Type)}
		p.schema.Description = field.Tag.Get("help")
		if enum := field.Tag.Get("enum"); enum != "" {
			p.schema.Enum = strings.Split(enum, ",")
		}
		all = append(all, p)
	}
	return all
}

func schemaOf(t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return schema{Type: "array", Items: new(schemaOf(t.Elem()))}
	case reflect.Bool:
		return schema{Type: "boolean"}
	case reflect.Int:
		return schema{Type: "integer"}
	}
	s := schema{Type: "string"}
	if t == reflect.TypeFor[page.Type]() {
		for _, name := range page.Types {
			s.Enum = append(s.Enum, string(name))
		}
	}
	return s
}

func (all parameters) schema() schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for _, p := range all {
		object.Properties[p.name] = p.schema
		if p.required {
			object.Required = append(object.Required, p.name)
		}
	}
	return object
}

// decode fills an argument struct. Nothing that the model sent is ignored.
func decode[A any](tool string, all parameters, sent map[string]json.RawMessage) (A, error) {
	var args A
	object := all.schema()
	for name := range sent {
		if _, known := object.Properties[name]; !known {
			return args, fmt.Errorf("%s: unknown argument %.80q; it takes %v", tool, name, slices.Sorted(maps.Keys(object.Properties)))
		}
	}
	for _, name := range object.Required {
		if value := string(sent[name]); value == "" || value == "null" || value == `""` {
			verb := "are"
			if len(object.Required) == 1 {
				verb = "is"
			}
			return args, fmt.Errorf("%s: %s %s required", tool, strings.Join(object.Required, ", "), verb)
		}
	}
	for i, p := range all {
		value, isSent := sent[p.name]
		if !isSent {
			continue
		}
		field := reflect.ValueOf(&args).Elem().Field(i)
		if p.schema.Items != nil {
			value = asList(value)
		}
		if json.Unmarshal(value, field.Addr().Interface()) != nil {
			return args, fmt.Errorf("%s: %s must be %s, not %.80s", tool, p.name, p.schema.expectation(), value)
		}
		if err := p.check(tool, reflect.Indirect(field)); err != nil {
			return args, err
		}
	}
	return args, nil
}

// asList understands a list that came as a string: `["a", "b"]` or `a, b`.
func asList(value json.RawMessage) json.RawMessage {
	var text *string
	if json.Unmarshal(value, &text) != nil || text == nil {
		return value
	}
	inner := strings.TrimSpace(*text)
	if strings.HasPrefix(inner, "[") && strings.HasSuffix(inner, "]") {
		if json.Valid([]byte(inner)) {
			return json.RawMessage(inner)
		}
		inner = inner[1 : len(inner)-1]
	}
	items := []string{}
	for item := range strings.SplitSeq(inner, ",") {
		if item = strings.Trim(item, " \t\r\n'\""); item != "" {
			items = append(items, item)
		}
	}
	list, _ := json.Marshal(items)
	return list
}

func (s schema) expectation() string {
	switch s.Type {
	case "array":
		return "a list of strings"
	case "boolean":
		return "true or false"
	case "integer":
		return "a whole number"
	}
	return "a string"
}

func (p parameter) check(tool string, v reflect.Value) (err error) {
	switch {
	case !v.IsValid() || v.IsZero():
	case v.Kind() == reflect.Slice:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = p.check(tool, v.Index(i))
		}
	case v.Kind() == reflect.Int && v.Int() < 0:
		err = fmt.Errorf("%s: %s must not be negative", tool, p.name)
	case v.Type() == reflect.TypeFor[page.Slug]():
		_, err = page.ParseSlug(v.String())
	case v.Type() == reflect.TypeFor[page.Type]():
		_, err = page.ParseType(v.String())
	case p.schema.Enum != nil && !slices.Contains(p.schema.Enum, v.String()):
		err = fmt.Errorf("%s: %s must be one of %v, not %.80q", tool, p.name, p.schema.Enum, v.String())
	}
	return err
}
