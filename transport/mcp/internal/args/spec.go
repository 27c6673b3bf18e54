// Package args derives a tool's JSON schema and its lenient decoder from one
// argument struct. Fields are described by tags:
//
//	arg:"name" or arg:"name,required"
//	doc:"what a model needs to know"
//	enum:"a|b"       on a string or a list of strings; any letter case is taken
//	text:"exact"     on a string that is text, where 2.0 does not stand for 2
//	min:"1" max:"64" on a number, which by default is any from 0 up
//
// A field is a string, bool, int, int64 or float64, a pointer to one, a
// map[string]string, Members, a []string or a slice of argument structs. Embedded
// structs lend their fields. null is an omitted argument, and so is "" except for a
// *string: use that for text. An omitted map or slice is nil, an empty one is not.
package args

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Spec describes one argument struct.
type Spec struct{ Fields []Field }

// Field describes one argument.
type Field struct {
	Name     string
	Doc      string
	Required bool
	Enum     []string
	// Items describes the elements of a list of objects.
	Items *Spec

	exact    bool
	min, max float64
	index    []int
	goType   reflect.Type
}

// documented is a struct that describes arguments it shares with another, so
// that tools/list carries those words once.
type documented interface{ Docs() map[string]string }

// For describes the struct type A. It panics on a field it cannot describe,
// which is a mistake in the catalogue that any test finds.
func For[A any]() *Spec { return specOf(reflect.TypeFor[A]()) }

func specOf(t reflect.Type) *Spec {
	spec := &Spec{}
	var docs map[string]string
	if d, ok := reflect.Zero(t).Interface().(documented); ok {
		docs = d.Docs()
	}
	for _, sf := range reflect.VisibleFields(t) {
		if sf.Anonymous {
			continue
		}
		name, option, _ := strings.Cut(sf.Tag.Get("arg"), ",")
		f := Field{
			Name: name, Doc: cmp.Or(docs[name], sf.Tag.Get("doc")), Required: option == "required",
			min: bound(sf.Tag.Get("min"), 0), max: bound(sf.Tag.Get("max"), math.Inf(1)),
			exact: sf.Tag.Get("text") == "exact" || sf.Type.Kind() == reflect.Pointer, index: sf.Index, goType: sf.Type,
		}
		if name == "" || f.Type() == "" {
			panic(fmt.Sprintf("args: %s.%s needs an arg tag and a supported type", t, sf.Name))
		}
		if enum := sf.Tag.Get("enum"); enum != "" {
			f.Enum = strings.Split(enum, "|")
		}
		if sf.Type.Kind() == reflect.Slice && sf.Type.Elem().Kind() == reflect.Struct {
			f.Items = specOf(sf.Type.Elem())
		}
		spec.Fields = append(spec.Fields, f)
	}
	return spec
}

func bound(tag string, otherwise float64) float64 {
	if value, err := strconv.ParseFloat(tag, 64); err == nil {
		return value
	}
	return otherwise
}

// Type returns the argument's JSON schema type.
func (f Field) Type() string {
	t := f.goType
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Map:
		return "object"
	case reflect.Slice:
		return "array"
	default:
		return ""
	}
}

// Schema is the plain part of JSON Schema that every client understands.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitzero"`
	Values      *Schema            `json:"additionalProperties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// Schema returns the schema of the argument object.
func (s *Spec) Schema() *Schema {
	object := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, f := range s.Fields {
		property := &Schema{Type: f.Type(), Description: f.Doc}
		switch {
		case f.Items != nil:
			property.Items = f.Items.Schema()
		case property.Type == "array":
			property.Items = &Schema{Type: "string", Enum: f.Enum}
		case property.Type == "object":
			property.Values = &Schema{Type: "string"}
		default:
			property.Enum = f.Enum
		}
		object.Properties[f.Name] = property
		if f.Required {
			object.Required = append(object.Required, f.Name)
		}
	}
	return object
}
