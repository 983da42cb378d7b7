//go:build unix

package main

import (
	"context"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// link serves the fixture's repositories on loopback, as from far away.
type link struct {
	address     string
	listener    net.Listener
	connections atomic.Int64
}

func newLink(top place, roundTrip time.Duration) *link {
	l := &link{listener: must(new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0"))}
	l.address = l.listener.Addr().String()
	go func() {
		for {
			conn, err := l.listener.Accept()
			if err != nil {
				return
			}
			l.connections.Add(1)
			go serve(top, conn, roundTrip)
		}
	}()
	return l
}

func serve(top place, conn net.Conn, roundTrip time.Duration) {
	defer conn.Close()
	time.Sleep(roundTrip) // the handshake
	daemon := top.command("git", "daemon", "--inetd", "--log-destination=none", "--export-all", "--enable=receive-pack", "--base-path="+top.dir)
	in, out := must(daemon.StdinPipe()), must(daemon.StdoutPipe())
	check(daemon.Start())
	go func() {
		delayed(in, conn, roundTrip/2)
		_ = in.Close()
	}()
	delayed(conn, out, roundTrip/2)
	_ = daemon.Wait()
}

// delayed copies each chunk late, without limiting how many are on their way.
func delayed(to io.Writer, from io.Reader, delay time.Duration) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	chunks := make(chan chunk, 256)
	go func() {
		defer close(chunks)
		for {
			buffer := make([]byte, 64<<10)
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			chunks <- chunk{buffer[:n], time.Now().Add(delay)}
		}
	}()
	for c := range chunks {
		time.Sleep(time.Until(c.due))
		_, _ = to.Write(c.data)
	}
}

// restart counts connections from now on. Without a link there are none.
func (l *link) restart() {
	if l != nil {
		l.connections.Store(0)
	}
}

func (l *link) count() int64 {
	if l == nil {
		return 0
	}
	return l.connections.Load()
}

func (l *link) close() { _ = l.listener.Close() }
