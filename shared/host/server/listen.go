package server

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
)

// listen takes the address. With one of localhost's two it takes the other too, since clients differ in which they try.
func listen(address string) (listeners []net.Listener, loopback bool, err error) {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, false, fmt.Errorf("the address to listen on must be host:port, such as 127.0.0.1:28080, not %q", address)
	}
	first, err := net.Listen("tcp", address)
	if err != nil {
		return nil, false, explain(address, err)
	}
	bound := first.Addr().(*net.TCPAddr)
	twin := &net.TCPAddr{Port: bound.Port}
	switch v4 := net.IPv4(127, 0, 0, 1); {
	case bound.IP.Equal(v4):
		twin.IP = net.IPv6loopback
	case bound.IP.Equal(net.IPv6loopback):
		twin.IP = v4
	default:
		return []net.Listener{first}, bound.IP.IsLoopback(), nil
	}
	second, err := net.ListenTCP("tcp", twin)
	switch {
	case err == nil:
		return []net.Listener{first, second}, true, nil
	case !isBusy(err): // the machine has only one of the two
		return []net.Listener{first}, true, nil
	}
	defer first.Close()
	if port == "0" {
		return listen(address)
	}
	return nil, false, explain(twin.String(), err)
}

func isBusy(err error) bool {
	const addressInUseOnWindows = syscall.Errno(10048)
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, addressInUseOnWindows)
}

func explain(address string, err error) error {
	if isBusy(err) {
		return fmt.Errorf("%s is in use, perhaps by another factbus; stop that program, or choose another port with --listen", address)
	}
	return fmt.Errorf("cannot listen on %s: %w", address, err)
}

// urlOf is a URL at which others can reach a listener.
func urlOf(bound *net.TCPAddr) string {
	host := bound.IP.String()
	if bound.IP.IsUnspecified() {
		if name, err := os.Hostname(); err == nil {
			host = name
		}
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
}
