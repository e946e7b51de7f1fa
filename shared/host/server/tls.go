package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
)

// TLS names the PEM files of a certificate chain and its key. With neither, the bus speaks plain HTTP.
type TLS struct{ CertFile, KeyFile string }

// load returns nil for plain HTTP. It offers no HTTP/2, over which a WebSocket cannot be opened.
func (t TLS) load() (*tls.Config, error) {
	switch {
	case t == TLS{}:
		return nil, nil
	case t.CertFile == "" || t.KeyFile == "":
		return nil, errors.New("give both --tls-cert and --tls-key")
	}
	certificate, err := tls.LoadX509KeyPair(t.CertFile, t.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert %s and --tls-key %s must be a certificate and its key, in PEM: %w", t.CertFile, t.KeyFile, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// secure wraps the listeners. A client checks the host against the certificate, so the URL takes one of its names if need be.
func (s *Server) secure(config *tls.Config) {
	for i, listener := range s.listeners {
		s.listeners[i] = tls.NewListener(listener, config)
	}
	host, port, _ := net.SplitHostPort(strings.TrimPrefix(s.URL, "http://")) // urlOf made it
	if leaf := config.Certificates[0].Leaf; leaf.VerifyHostname(host) != nil {
		for _, name := range leaf.DNSNames {
			if !strings.Contains(name, "*") {
				host = name
				break
			}
		}
	}
	s.URL = "https://" + net.JoinHostPort(host, port)
}
