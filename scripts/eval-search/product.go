package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/git"
	"gitctx/scripts/beir"
)

// rankByProduct makes a project with a page for each document, and asks its MCP
// server each query. A title is the page's summary; slugs say nothing.
func rankByProduct(ctx context.Context, c *beir.Collection, bin, scratch string) ([][]string, error) {
	root := filepath.Join(scratch, "project")
	if _, err := git.Inherit(scratch).Run(ctx, "init", "--quiet", root); err != nil {
		return nil, err
	}
	setUp := exec.CommandContext(ctx, filepath.Join(bin, "git-ctx"), "init", "--local", "--no-hooks", "--no-mcp")
	setUp.Dir = root
	if output, err := setUp.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git ctx init: %w\n%s", err, output)
	}
	ids, err := writePages(c.Documents, filepath.Join(root, host.PagesFolder))
	if err != nil {
		return nil, err
	}

	server, err := client.NewStdioMCPClient(filepath.Join(bin, "mcp-ctx"), nil, "-C", root)
	if err != nil {
		return nil, err
	}
	defer server.Close()
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo.Name = mcp.ProtocolVersion20251125, "eval-search"
	if _, err := server.Initialize(ctx, hello); err != nil {
		return nil, err
	}
	rankings := make([][]string, len(c.Queries))
	for i, q := range c.Queries {
		hits, err := search(ctx, server, q.Text)
		if err != nil {
			return nil, fmt.Errorf("query %s: %w", q.ID, err)
		}
		for _, hit := range hits {
			rankings[i] = append(rankings[i], ids[hit.Slug])
		}
	}
	return rankings, nil
}

func writePages(documents []beir.Item, store string) (map[page.Slug]string, error) {
	if err := os.MkdirAll(filepath.Join(store, page.Concept.Dir()), 0o755); err != nil {
		return nil, err
	}
	ids := map[page.Slug]string{}
	for i, d := range documents {
		p := page.Page{Type: page.Concept, Slug: page.Slug(fmt.Sprintf("d%dx", i)), Summary: d.Title, Body: d.Text}
		ids[p.Slug] = d.ID
		data := p.Bytes()
		if len(data) > page.MaxSize {
			fmt.Fprintf(os.Stderr, "document %s is over the size limit of a page, and counts as never found\n", d.ID)
		}
		if err := os.WriteFile(filepath.Join(store, p.Path()), data, 0o644); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func search(ctx context.Context, server *client.Client, text string) ([]page.Ref, error) {
	var request mcp.ReadResourceRequest
	request.Params.URI = "ctx://search?q=" + url.QueryEscape(text)
	result, err := server.ReadResource(ctx, request)
	if err != nil {
		return nil, err
	}
	content, ok := mcp.AsTextResourceContents(result.Contents[0])
	if !ok {
		return nil, errors.New("the answer is not text")
	}
	var hits []page.Ref
	err = json.Unmarshal([]byte(content.Text), &hits)
	return hits, err
}
