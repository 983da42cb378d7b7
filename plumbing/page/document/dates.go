package document

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/text/markdown"
)

// Dates are zero where the document gives none.
type Dates struct {
	Created, Updated time.Time
	// Unread is a date that was given, but is ambiguous or no date at all.
	Unread string
}

// Dates gives when the document says that it was written and changed.
func (d *Document) Dates() Dates {
	dates := Dates{Created: d.Page.Created, Updated: d.Page.Updated}
	read := func(into *time.Time, labels ...string) {
		unread := ""
		for _, label := range labels {
			if text := markdown.Plain(d.fields[label]); into.IsZero() && !isPlaceholder().MatchString(text) {
				*into, unread = readDate(text), cmp.Or(unread, text)
			}
		}
		if into.IsZero() {
			dates.Unread = cmp.Or(dates.Unread, markdown.Shorten(unread, 60))
		}
	}
	read(&dates.Created, "created", "created on", "created at", "creation date", "date", "decision date", "decided", "decided on")
	read(&dates.Updated, "updated", "last updated", "modified", "last modified", "lastmod")
	return dates
}

const monthName = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

// writtenDate has three groups for each order: year first, day and month name, month name and day, year last.
var writtenDate = phrase(`\b(?:(\d{4})[-/. 年]+(\d\d?|[a-z]{3,9})[-/. 月]+(\d\d?)` +
	`|(\d\d?)(?:st|nd|rd|th)?[-/. ]*(?:of )?` + monthName + `[-/., ]*(\d{4})` +
	`|` + monthName + `[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ]+(\d{4})` +
	`|(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}))(?:\D|$)`)

// readDate finds the first date in text. It gives zero for 03/04/2021, which is two days.
func readDate(text string) time.Time {
	if t, ok := page.ParseTime(strings.TrimSuffix(text, " UTC")); ok {
		return t
	}
	for _, layout := range [...]string{time.RFC1123Z, time.RubyDate, "Mon Jan 2 15:04:05 2006 -0700", time.UnixDate, time.ANSIC, "20060102"} {
		if t, err := time.Parse(layout, text); err == nil && t.UTC().Year() > 0 && t.UTC().Year() <= 9999 {
			return t.UTC()
		}
	}
	var year, month, day string
	switch m := writtenDate().FindStringSubmatch(text); {
	case m == nil:
	case m[1] != "":
		year, month, day = m[1], m[2], m[3]
	case m[4] != "":
		day, month, year = m[4], m[5], m[6]
	case m[7] != "":
		month, day, year = m[7], m[8], m[9]
	default:
		first, _ := strconv.Atoi(m[10])
		second, _ := strconv.Atoi(m[11])
		if second > 12 {
			month, day, year = m[10], m[11], m[12]
		} else if first > 12 || first == second {
			day, month, year = m[10], m[11], m[12]
		}
	}
	layout := "2006 1 2"
	if len(month) > 2 {
		layout, month = "2006 Jan 2", month[:3]
	}
	t, _ := time.Parse(layout, fmt.Sprint(year, " ", month, " ", day))
	if t.Year() < 1 {
		return time.Time{}
	}
	return t
}
