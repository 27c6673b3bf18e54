package command

import (
	"errors"
	"regexp"
)

// maskURLs hides database URLs in an argument that a message repeats: one given
// in the wrong place still holds its password.
func maskURLs(text string) string {
	return regexp.MustCompile(`(?is)(postgres(ql)?:|\w+://[^/]*@|password=).*`).ReplaceAllString(text, "<URL>")
}

func withoutSecrets(err error) error { return errors.New(maskURLs(err.Error())) }
