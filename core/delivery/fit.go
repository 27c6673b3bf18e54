package delivery

import (
	"fmt"
	"slices"
	"strings"
)

// list is how a moment writes its notes.
type list struct {
	size func(string) int
	// text is a whole note, and name one that is only named.
	text, name func(Note) string
	// opening comes before the names of so many notes, and separator between them.
	opening   func(count int) string
	separator string
}

// fit gives each note whole if it fits in room, in order, and names the others.
// It returns the notes that the text gives or names.
func (l list) fit(notes []Note, room int) (text string, given []Note) {
	whole, named := l.choose(notes, room)
	var out strings.Builder
	for _, note := range nest(whole) {
		out.WriteString(l.text(note))
	}
	names, count := l.names(named, room-l.size(out.String()))
	return out.String() + names, append(whole, named[:count]...)
}

func (l list) choose(notes []Note, room int) (whole, named []Note) {
	textSizes, nameSizes := make([]int, len(notes)), make([]int, len(notes))
	least := l.size(l.opening(len(notes)) + more(len(notes)))
	allTexts, allNames := 0, least
	for i, note := range notes {
		nameSizes[i] = l.size(l.name(note) + l.separator)
		allNames += nameSizes[i]
		// Any part of a rule may come to stand alone, where its heading says more.
		alone := note
		alone.Level = 0
		textSizes[i] = max(l.size(l.text(note)), l.size(l.text(alone)))
		allTexts += textSizes[i]
	}
	allFit := allTexts <= room && !slices.ContainsFunc(notes, func(n Note) bool { return n.titleOnly })
	// Names may not crowd out the notes themselves; past their share they are counted.
	nameShare := max(room/4, least)
	for i, note := range notes {
		otherNames := allNames - nameSizes[i]
		if !allFit && (note.titleOnly || textSizes[i]+min(otherNames, nameShare) > room) {
			note.Level = 0
			named = append(named, note)
			continue
		}
		note.Whole = true
		whole = append(whole, note)
		room -= textSizes[i]
		allNames = otherNames
	}
	return whole, named
}

func more(count int) string { return fmt.Sprintf("… %d more\n", count) }

// names names as many of the notes as fit in room, and counts the rest.
func (l list) names(notes []Note, room int) (text string, count int) {
	if len(notes) == 0 {
		return "", 0
	}
	names := make([]string, len(notes))
	for i, note := range notes {
		names[i] = l.name(note)
	}
	opening := l.opening(len(notes))
	all := opening + strings.Join(names, l.separator) + "\n"
	if l.size(all) <= room {
		return all, len(notes)
	}
	room -= l.size(opening + more(len(notes)))
	var line strings.Builder
	for _, name := range names {
		room -= l.size(name + l.separator)
		if room < 0 {
			break
		}
		line.WriteString(name + l.separator)
		count++
	}
	return opening + line.String() + more(len(notes)-count), count
}
