// Package web is `git ctx web`: a read-only view of the pages, on loopback.
//
// Each view is a file here that calls plumbing, and a template of the same name.
// guard.go decides who may ask, and markdown.go keeps page text inert.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/sys/fault"
)

//go:embed assets templates
var files embed.FS

type server struct {
	library *library.Library
	urls
	templates    templates
	activityRead chan struct{}
}

// Serve answers on 127.0.0.1 until ctx ends, and tells ready its address. Port 0 is any free one.
func Serve(ctx context.Context, l *library.Library, port uint16, ready func(address string)) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fault.New(fault.Failed, "run `git ctx web` without --port to take any free one", "%w", err)
	}
	defer listener.Close()
	l.Home.Files.Watch()
	defer l.Home.Files.Close()

	token := rand.Text()
	s := &server{library: l, root: "/" + token, activityRead: make(chan struct{}, 1)}
	if s.templates, err = parseTemplates(s.urls); err != nil {
		return err
	}
	httpServer := &http.Server{Handler: guard(token, s.routes()), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = httpServer.Close() })()

	ctx, stop := context.WithCancel(ctx)
	var chores sync.WaitGroup
	defer chores.Wait() // so that no git process outlives us
	defer stop()
	// While the person opens their browser. A search reports any error.
	chores.Go(func() { _ = l.Refresh(ctx) })
	chores.Go(func() { s.refreshActivity(ctx) })

	ready("http://" + listener.Addr().String() + s.root + "/")
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.handle(s.pages))
	mux.Handle("GET /search", s.handle(s.search))
	mux.Handle("GET /page/{type}/{slug}", s.handle(s.page))
	mux.Handle("GET /page/{type}/{slug}/evolution", s.handle(s.evolution))
	mux.Handle("GET /page/{type}/{slug}/graph", s.handle(s.pageGraph))
	mux.Handle("GET /graph", s.handle(s.graph))
	mux.Handle("GET /code", s.handle(s.code))
	mux.Handle("GET /activity", s.handle(s.activity))
	mux.Handle("GET /assets/{file}", http.FileServerFS(files))
	mux.Handle("GET /", s.handle(func(*http.Request) (view, error) { return view{}, errNoView }))
	return mux
}
