package search

import (
	"slices"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// apart gives each text a section of its own, so that none lends words to another.
func apart(t *testing.T, texts ...string) *book.Book {
	var lines []string
	for i, text := range texts {
		lines = append(lines, "S", " "+string(rune('A'+i))+" | "+text)
	}
	return outline(t, lines...)
}

func TestOtherFormsAreFoundAfterTheTypedOne(t *testing.T) {
	for query, texts := range map[string][]string{
		"ошибка":    {"Работа с ошибками сети", "Повтор после ошибки", "Одна ошибка в журнале", "Ошейник для собаки"},
		"новый":     {"Ветка новой версии", "Нового сервера нет", "Это новый сервер", "Новости недели"},
		"خادم":      {"راجع الخادم قبل النشر", "اتصل بالخادم أولا", "خادم جديد للنشر", "خدمة العملاء"},
		"שרת":       {"בדוק את השרת", "חיבור לשרתים חדשים", "שרת חדש לגמרי", "שירות לקוחות"},
		"Migration": {"Die Datenbankmigration läuft nachts", "Alle Migrationen sind getestet", "Die Migration ist fertig", "Der Migrant wartet"},
		"yedek":     {"Yedeği bu gece al", "Yedeklerden birini sil", "Bir yedek daha gerekir", "Yedi gün bekle"},
	} {
		got := titles(find(apart(t, texts...), query))
		if len(got) != 3 || got[0] != "C" || slices.Contains(got, "D") {
			t.Errorf("%s found %q, want C and then A and B", query, got)
		}
		if got := titles(find(apart(t, texts[0], texts[3]), query)); !slices.Equal(got, []string{"A"}) {
			t.Errorf("%s, which no note has, found %q", query, got)
		}
	}
	english := apart(t, "Open the port for the server", "We support the old export", "Close the door")
	wantHits(t, "a word of an English book", find(english, "port"), "A")
}

func TestTheExactVersionOrPathComesFirst(t *testing.T) {
	b := apart(t, "Pin the driver to 1.4.2 for now", "Pin the driver to 2.1.4 for now", "Python 3.1 had 12 bugs", "We moved to v3.12.1 last week",
		"See lib/mail/queue.go", "See lib/queue/mail.go", "Go 1.26.0 is out")
	for query, want := range map[string]string{
		"2.1.4": "B", "1.4.2": "A", "3.12.1": "D", `"3.12.1"`: "D", "3.12": "D", "v3": "D", "v1.26.0": "G", "lib/queue/mail.go": "F", "queue/mail.go": "F",
	} {
		wantFirst(t, b, query, want)
	}
}

func TestEqualSpellingsMatch(t *testing.T) {
	b := apart(t, "پیکربندی کلید", "نسخة ١٢٣", "फ़ाइल खोलें", "نسخه ۴۵۶", "Cafe\u0301 rules")
	for query, want := range map[string]string{"كليد": "A", "123": "B", "फाइल": "C", "٤٥٦": "D"} {
		wantHits(t, query, find(b, query), want)
	}
	if found := slices.Collect(b.Query(book.Query{Text: "caf\u00e9"})); len(found) != 1 {
		t.Errorf("a composed accent found %d nodes", len(found))
	}
	if _, err := outline(t, "Cafe\u0301 rules").Resolve("Caf\u00e9 rules"); err != nil {
		t.Error(err)
	}
}
