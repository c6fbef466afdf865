package limit

import "net/netip"

// Network returns who a host:port counts as in a limit: an IPv4 address, or the
// /64 that one IPv6 subscriber gets. All that is no address counts as one.
func Network(remoteAddress string) netip.Addr {
	remote, _ := netip.ParseAddrPort(remoteAddress)
	address := remote.Addr().Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}
