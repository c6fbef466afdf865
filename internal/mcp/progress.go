package mcp

import (
	"strings"
	"sync"

	"origin-mcp/internal/wire"
)

// A Progress tells a client how one call is getting on. A nil one tells nobody.
type Progress struct {
	stream *Stream
	token  wire.Raw

	mu    sync.Mutex
	count int64
	ended bool
}

// progress returns nil unless the client asked for it, on a transport that can carry it.
func (m *message) progress() *Progress {
	if m.stream == nil || !isID(m.progressToken) {
		return nil
	}
	return &Progress{stream: m.stream, token: wire.Raw(m.progressToken)}
}

// Report sends a line for the person, unless the call has ended.
func (p *Progress) Report(message string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	p.count++
	p.stream.notify("notifications/progress", func(params *wire.Writer) {
		params.Key("progressToken").Raw(p.token)
		params.Key("progress").Int(p.count)
		params.Key("message").String(strings.ToValidUTF8(message, "\uFFFD"))
	})
}

func (p *Progress) end() {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.ended = true
	}
}
