//go:build lab

package outages

import (
	"io"
	"net"
	"testing"
)

// startRelay stands between nginx and Tomcat as a slow network would: nginx hears that Tomcat has closed a
// connection only after its own next request has left. The channel names whoever closes the first connection.
func startRelay(t *testing.T, from, to int) <-chan string {
	listener, err := net.Listen("tcp", address(from))
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	closer := make(chan string, 1)
	go func() {
		for {
			nginx, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(nginx, to, func(who string) {
				select {
				case closer <- who:
				default:
				}
			})
		}
	}()
	return closer
}

func relay(nginx net.Conn, port int, closed func(who string)) {
	defer func() { _ = nginx.Close() }()
	tomcat, err := net.Dial("tcp", address(port))
	if err != nil {
		return
	}
	defer func() { _ = tomcat.Close() }()
	go func() {
		_, _ = io.Copy(nginx, tomcat)
		closed("Tomcat")
		_ = tomcat.Close() // so that nginx's next bytes end the other copy
	}()
	_, _ = io.Copy(tomcat, nginx)
	closed("nginx")
}
