package args

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// Decode fills the struct that into points to. It takes what models really
// send: a value of any type inside a string, a number or boolean for a string,
// 5.0 for 5 and one value for a list. It refuses what it does not know.
func (s *Spec) Decode(arguments []byte, into any) error {
	return s.decode("", newValue(arguments), reflect.ValueOf(into).Elem())
}

func (s *Spec) decode(path string, v value, into reflect.Value) error {
	members, err := v.object(strings.TrimSuffix(path, "."))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Name == name }) {
			return s.errUnknown(path, name)
		}
	}
	for _, f := range s.Fields {
		member := newValue(members[f.Name])
		keepsEmpty := f.goType == reflect.TypeFor[*string]() && f.Enum == nil
		if member.null() || member.empty() && !keepsEmpty || f.Type() != "string" && member.unwrapped().null() {
			if f.Required {
				return fault.Invalid.Errorf("%s%s is required and cannot be empty", path, f.Name)
			}
			continue
		}
		if err := f.decode(path+f.Name, member, into.FieldByIndex(f.index)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) errUnknown(path, name string) error {
	if len(s.Fields) == 0 {
		return fault.Invalid.Errorf("unknown argument %s: this tool takes none", book.Quote(path+name))
	}
	var known []string
	for _, f := range s.Fields {
		known = append(known, f.Name)
	}
	return fault.Invalid.Errorf("unknown argument %s%s Known: %s.", book.Quote(path+name), Suggestion(name, known), strings.Join(known, ", "))
}

// otherWords are what callers write for a name that they do not know.
var otherWords = map[string]string{"content": "body", "text": "body", "description": "body", "name": "title", "type": "node_type", "q": "query"}

// Suggestion ends a sentence about an unknown name, with the known one that was
// probably meant if there is one.
func Suggestion(name string, known []string) string {
	if meant := otherWords[strings.ToLower(name)]; slices.Contains(known, meant) {
		return fmt.Sprintf(": did you mean %q?", meant)
	}
	const longest = 64
	name = strings.ToLower(name[:min(len(name), longest)])
	distance := func(candidate string) float64 {
		edits := float64(levenshtein.ComputeDistance(name, candidate)) / float64(max(len(name), len(candidate)))
		if strings.Contains(candidate, name) || strings.Contains(name, candidate) {
			return edits / 2 // "id" is nearer to "node_id" than to "by"
		}
		return edits
	}
	nearest := known[0]
	for _, candidate := range known[1:] {
		if distance(candidate) < distance(nearest) {
			nearest = candidate
		}
	}
	const mostUnlike = 0.4
	if distance(nearest) > mostUnlike {
		return "."
	}
	return fmt.Sprintf(": did you mean %q?", nearest)
}

func (f Field) decode(path string, v value, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch into.Kind() {
	case reflect.String:
		text, err := f.decodeString(path, v)
		into.SetString(text)
		return err
	case reflect.Bool:
		flag, err := v.boolean(path)
		into.SetBool(flag)
		return err
	case reflect.Map:
		members, err := decodeMap(path, v)
		if f.goType == reflect.TypeFor[Members]() {
			into.Set(reflect.ValueOf(members))
		} else {
			into.Set(reflect.ValueOf(members.Values()))
		}
		return err
	case reflect.Slice:
		return f.decodeList(path, v, into)
	default:
		return f.decodeNumber(path, v, into)
	}
}

// Document is a string argument that may hold JSON, so an object sent in its
// place is taken as its text.
type Document string

func (f Field) decodeString(path string, v value) (string, error) {
	if f.goType == reflect.TypeFor[Document]() && v[0] == '{' {
		return string(v), nil
	}
	if whole, zeros, found := strings.Cut(string(v), "."); found && !f.exact && !v.quoted() && strings.Trim(zeros, "0") == "" {
		v = value(whole) // toc number 2, sent as 2.0
	}
	text, err := v.text(path)
	if err != nil || f.Enum == nil {
		return text, err
	}
	for _, known := range f.Enum {
		if strings.EqualFold(strings.TrimSpace(text), known) {
			return known, nil
		}
	}
	return "", fault.Invalid.Errorf("%s cannot be %s: use one of %s", path, book.Quote(text), strings.Join(f.Enum, ", "))
}

func (f Field) decodeNumber(path string, v value, into reflect.Value) error {
	const largestExact = 1 << 53
	number, err := v.number(path)
	switch {
	case err != nil:
		return err
	case number < f.min:
		return fault.Invalid.Errorf("%s must be at least %v, not %s", path, f.min, v.shown())
	case number > min(f.max, largestExact):
		return fault.Invalid.Errorf("%s must be at most %.f, not %s", path, min(f.max, largestExact), v.shown())
	case into.Kind() == reflect.Float64:
		into.SetFloat(number)
	case number != float64(int64(number)):
		return fault.Invalid.Errorf("%s must be a whole number, not %s", path, v.shown())
	default:
		into.SetInt(int64(number))
	}
	return nil
}

// Members is an object of strings that also keeps, as nil, those sent as null.
type Members map[string]*string

// Values returns the members that are not null.
func (m Members) Values() map[string]string {
	values := make(map[string]string, len(m))
	for key, value := range m {
		if value != nil {
			values[key] = *value
		}
	}
	return values
}

func decodeMap(path string, v value) (Members, error) {
	members, err := v.object(path)
	if err != nil {
		return nil, err
	}
	decoded := make(Members, len(members))
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := book.CheckText("a key of "+path, key); err != nil {
			return nil, err
		}
		decoded[key] = nil
		if member := newValue(members[key]); !member.null() {
			text, err := member.property(path + " key " + book.Quote(key))
			if err != nil {
				return nil, err
			}
			decoded[key] = &text
		}
	}
	// Every value passed, so what is left to find is in a key.
	return decoded, v.checkEncoding("a key of " + path)
}

// ItemError refuses one item of a list. What came before it has been decoded.
type ItemError struct {
	Index int
	error
}

func (e *ItemError) Unwrap() error { return e.error }

func (f Field) decodeList(path string, v value, into reflect.Value) error {
	items, err := v.list(path)
	if err != nil {
		return err
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, raw := range items {
		if err := f.decodeItem(fmt.Sprintf("%s[%d]", path, i), raw, into.Index(i)); err != nil {
			return &ItemError{i, err}
		}
	}
	return nil
}

func (f Field) decodeItem(path string, raw json.RawMessage, into reflect.Value) error {
	if f.Items != nil {
		return f.Items.decode(path+".", newValue(raw), into)
	}
	text, err := f.decodeString(path, newValue(raw))
	into.SetString(text)
	return err
}
