package web

import (
	"net/url"
	"strconv"

	"gitctx/plumbing/page"
)

// urls spells our addresses, which all start with the token.
type urls struct{ root string }

// url takes a path, then the query's names and values in turn. Empty values are left out.
func (u urls) url(path string, query ...string) string {
	values := url.Values{}
	for i := 0; i < len(query); i += 2 {
		if query[i+1] != "" {
			values.Set(query[i], query[i+1])
		}
	}
	return (&url.URL{Path: u.root + path, RawQuery: values.Encode()}).String()
}

func (u urls) pageURL(ref page.Ref) string {
	return u.url("/page/" + string(ref.Type) + "/" + string(ref.Slug))
}

// pager leads through a long list, a screen at a time.
type pager struct {
	Previous, Next     string
	First, Last, Total int
}

// skipOf reads how many items of a list the request passes over.
func skipOf(query url.Values) int {
	skip, err := strconv.ParseInt(query.Get("skip"), 10, 31)
	if err != nil {
		return 0
	}
	return max(int(skip), 0)
}

// pagerOf describes a screen that shows `shown` items, of at most `size`, after those that the request skips.
func pagerOf(request *url.URL, size, shown, total int) pager {
	query := request.Query()
	skip := skipOf(query)
	at := func(skip int) string {
		query.Set("skip", strconv.Itoa(skip))
		return "?" + query.Encode()
	}
	p := pager{First: skip + 1, Last: skip + shown, Total: total}
	if skip > 0 {
		p.Previous = at(max(min(skip, total)-size, 0))
	}
	if skip+shown < total {
		p.Next = at(skip + shown)
	}
	return p
}

// screenOf cuts the requested screen out of items.
func screenOf[T any](request *url.URL, size int, items []T) ([]T, pager) {
	rest := items[min(skipOf(request.Query()), len(items)):]
	shown := rest[:min(size, len(rest))]
	return shown, pagerOf(request, size, len(shown), len(items))
}
