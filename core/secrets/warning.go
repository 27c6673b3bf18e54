package secrets

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// Warning words, as one line, the secrets that some changes bring into b. It is "" if they bring none.
func Warning(b *book.Book, changes []book.Change) string {
	const mostNamed = 3
	var places []string
	count, absent := 0, &book.Node{}
	for _, c := range changes {
		var findings []Finding
		switch {
		case c.After != nil:
			findings = added(cmp.Or(c.Before, absent), c.After)
		case c.SettingsAfter != nil:
			findings = added(&book.Node{Title: cmp.Or(c.SettingsBefore, &book.Settings{}).Title}, &book.Node{Title: c.SettingsAfter.Title})
		}
		for _, finding := range findings {
			count++
			if count <= mostNamed {
				places = append(places, fmt.Sprintf("%s has %s", name(b, c.Node), finding))
			}
		}
	}
	if count == 0 {
		return ""
	}
	if count > mostNamed {
		places = append(places, fmt.Sprintf("%d more", count-mostNamed))
	}
	return "Warning: this looks like a secret: " + strings.Join(places, "; ") + ". " + Advice
}

// name leaves out the title, which may be the secret.
func name(b *book.Book, id book.ID) string {
	if id == book.Root {
		return "the book"
	}
	return fmt.Sprintf("node %s [%s]", b.Number(id), id.Short())
}
