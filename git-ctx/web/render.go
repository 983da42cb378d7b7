package web

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// view is one screen: what the frame shows, and the data of its own template.
type view struct {
	template string
	Title    string
	Section  string // the entry of the navigation that it belongs to
	Query    string // the text in the search box
	Repo     string
	Data     any
}

var errNoView = errors.New("there is nothing at this address")

// templates holds each view's template, joined with the frame and the shared parts.
type templates map[string]*template.Template

func parseTemplates(u urls) (templates, error) {
	shared, err := template.New("frame.html").Funcs(template.FuncMap{
		"url":       u.url,
		"pageURL":   u.pageURL,
		"heading":   page.Type.Heading,
		"shorten":   markdown.Shorten,
		"anchor":    report.Anchor,
		"diffLines": diffLines,
		"count":     count,
		"day":       func(t time.Time) string { return t.Local().Format("2 Jan 2006") },
		"minute":    func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
		"fragment":  func(heading string) string { return bodyIDs + headingID(markdown.Plain(heading)) },
	}).ParseFS(files, "templates/shared/*.html")
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(files, "templates/*.html")
	if err != nil {
		return nil, err
	}
	all := templates{}
	for _, name := range names {
		clone, err := shared.Clone()
		if err != nil {
			return nil, err
		}
		if all[strings.TrimSuffix(path.Base(name), ".html")], err = clone.ParseFS(files, name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// handle renders a view, or the error that came in its place.
func (s *server) handle(build func(*http.Request) (view, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		v, err := build(r)
		if err != nil {
			status = statusOf(err)
			v = view{template: "error", Title: http.StatusText(status), Data: struct{ Cause, Fix string }{err.Error(), fault.FixOf(err)}}
		}
		v.Repo = filepath.Base(s.library.Host.Root)
		var html bytes.Buffer
		if err := s.templates[v.template].Execute(&html, v); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		// Pages arrive clean, but file names and the like do not. A failed write means that the browser left.
		_, _ = w.Write(invisible.RemoveBytes(html.Bytes()))
	})
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, errNoView), errors.Is(err, source.ErrNoPage):
		return http.StatusNotFound
	case fault.KindOf(err) == fault.Usage:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
