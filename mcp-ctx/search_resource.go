package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
)

func searchResource(ctx context.Context, s *workplace, uri *url.URL) (string, error) {
	query, err := parseSearch(uri)
	if err != nil {
		return "", badURI(err)
	}
	hits, err := s.library.Find(ctx, query)
	if err != nil {
		return "", err
	}
	return report.HitsJSON(hits)
}

func parseSearch(uri *url.URL) (library.Query, error) {
	values, err := url.ParseQuery(uri.RawQuery)
	if err != nil || uri.Host+uri.Path != "search" {
		return library.Query{}, errors.New("a search is ctx://search?q=TEXT&type=TYPE&tag=TAG, with & in TEXT written as %26")
	}
	for name, given := range values {
		if !slices.Contains([]string{"q", "type", "tag", "limit"}, name) || len(given) > 1 {
			return library.Query{}, fmt.Errorf("ctx://search: unknown or repeated parameter %.80q; it takes q, type, tag and limit (write & in a value as %%26)", name)
		}
	}
	limit, err := strconv.Atoi(cmp.Or(values.Get("limit"), "0"))
	if err != nil || limit < 0 {
		return library.Query{}, errors.New("ctx://search: limit must be a whole number")
	}
	query := library.Query{Text: values.Get("q"), Tag: values.Get("tag"), Limit: min(limit, maxHits)}
	if name := values.Get("type"); name != "" {
		query.Type, err = page.ParseType(name)
	}
	return query, err
}

// escapeURI encodes what a model left raw in a query or a slug, such as spaces
// and accents, which no template would match.
func escapeURI(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
	uri := request.Params.URI
	isSearch := strings.HasPrefix(uri, "ctx://search?")
	var escaped []byte
	for i, b := range []byte(uri) {
		if b > '~' || isSearch && (b == '%' && !isEscape(uri[i:min(i+3, len(uri))]) || b <= ' ' || strings.IndexByte("\"#;<>[\\]^`{|}'", b) >= 0) {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	request.Params.URI = string(escaped)
}

func isEscape(text string) bool {
	_, err := url.QueryUnescape(text)
	return err == nil
}
