package main

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/fault"
)

const (
	markdownType = "text/markdown"
	jsonType     = "application/json"
)

// offerResources registers the resources. A template matches parameters only in
// its own order and spelling, so handlers read the URI themselves, and a second
// template lets any query through.
func (c *connection) offerResources() {
	c.server.AddResource(mcp.NewResource("ctx://index", "index", mcp.WithMIMEType(markdownType),
		mcp.WithResourceDescription("The team's most useful pages, with summaries. Read this first."),
		mcp.WithAnnotations([]mcp.Role{mcp.RoleAssistant}, 1.0, "")),
		c.resourceHandler(markdownType, func(ctx context.Context, s *workplace, _ *url.URL) (string, error) {
			return read(ctx, s, readArguments{})
		}))
	c.server.AddResource(mcp.NewResource("ctx://tags", "tags", mcp.WithMIMEType(markdownType),
		mcp.WithResourceDescription("The most used tags, with their numbers of pages.")),
		c.resourceHandler(markdownType, tagsResource))

	for _, t := range []struct {
		uri, name, mimeType, description string
		read                             resource
	}{
		{"ctx://wiki/{slug}{?type}", "page", markdownType, "A concept, entity or analysis.", wikiResource},
		{"ctx://raw/{slug}", "source", markdownType, "A source page: how a session reached its decision.", rawResource},
		{"ctx://search{?q,type,tag}", "search", jsonType, "The pages that match plain text, the best first.", searchResource},
		{"ctx://search{+parameters}", "search-any-order", jsonType, "The same search, with ?q, type, tag and limit in any order.", searchResource},
	} {
		c.server.AddResourceTemplate(
			mcp.NewResourceTemplate(t.uri, t.name, mcp.WithTemplateMIMEType(t.mimeType), mcp.WithTemplateDescription(t.description)),
			c.resourceHandler(t.mimeType, t.read))
	}
}

type resource func(context.Context, *workplace, *url.URL) (string, error)

func (c *connection) resourceHandler(mimeType string, read resource) func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	return func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		text, err := c.serve(ctx, func(ctx context.Context, s *workplace) (string, error) {
			uri, err := url.Parse(request.Params.URI)
			if err != nil {
				return "", badURI(err)
			}
			return read(ctx, s, uri)
		})
		if err != nil {
			return nil, server.NewHandlerError(resourceError{errorCode(ctx, err), strings.TrimSpace(text)})
		}
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: mimeType, Text: text}}, nil
	}
}

// resourceError lets a client tell a missing page from a broken server.
type resourceError struct {
	code int
	text string
}

func (e resourceError) Error() string { return e.text }

func (e resourceError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, e.code, e.text, nil)
}

func errorCode(ctx context.Context, err error) int {
	missing := errors.Is(err, source.ErrNoPage)
	switch {
	case missing && !server.IsModernRequest(ctx):
		return mcp.RESOURCE_NOT_FOUND
	case missing, fault.KindOf(err) == fault.Usage:
		return mcp.INVALID_PARAMS
	}
	return mcp.INTERNAL_ERROR
}

func badURI(cause error) error { return fault.New(fault.Usage, "", "%w", cause) }

func tagsResource(ctx context.Context, s *workplace, _ *url.URL) (string, error) {
	tags, err := s.library.Tags(ctx)
	if err != nil {
		return "", err
	}
	return report.Tags(tags), nil
}

// wikiResource prefers any other type to a source page, which has a URI of its own.
func wikiResource(ctx context.Context, s *workplace, uri *url.URL) (string, error) {
	args := readArguments{Slug: strings.TrimPrefix(uri.Path, "/"), Type: page.Type(uri.Query().Get("type"))}
	home := s.library.Home
	ref, err := home.FindAmong(args.Slug, args.Type, func(ref page.Ref) bool { return ref.Type != page.Source && home.HasFile(ref) })
	if err != nil && !errors.Is(err, source.ErrNoPage) {
		return "", err
	}
	args.Type = cmp.Or(ref.Type, args.Type)
	return read(ctx, s, args)
}

func rawResource(ctx context.Context, s *workplace, uri *url.URL) (string, error) {
	return read(ctx, s, readArguments{Slug: strings.TrimPrefix(uri.Path, "/"), Type: page.Source})
}
