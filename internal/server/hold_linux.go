package server

import (
	"cmp"
	"net"

	"golang.org/x/sys/unix"
)

// holdNewConnections makes the kernel ignore attempts to connect, so that the
// listener's queue can empty before it closes. Such a client tries again a
// second later and is refused, having sent nothing.
func holdNewConnections(listener net.Listener) error {
	const tcpFlagsOffset, syn = 13, 0x02
	dropSYN := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: tcpFlagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
	}
	socket, err := listener.(*net.TCPListener).SyscallConn()
	if err != nil {
		return err
	}
	var attachErr error
	err = socket.Control(func(fd uintptr) {
		program := unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]}
		attachErr = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program)
	})
	return cmp.Or(err, attachErr)
}
