//go:build !linux

package server

import "net"

// holdNewConnections does nothing: only Linux filters packets on a TCP socket.
func holdNewConnections(net.Listener) error { return nil }
