package dsn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"net"
	"os"
)

func (c *Config) setTLS(p parameters) error {
	c.TLSParameter = "sslmode"
	if p["ssl"] == "true" && p["sslmode"] == "" {
		p["sslmode"] = "require"
		c.TLSParameter = "ssl"
	}
	if p["channel_binding"] == "require" && c.Network == "tcp" {
		if p["sslmode"] == "disable" {
			return errParameter("channel_binding", "cannot be require with sslmode=disable")
		}
		// Binding is asked for to rule out a server in the middle. So does its certificate.
		p["sslmode"] = "verify-full"
		c.TLSParameter = "channel_binding"
		c.Notices = append(c.Notices, "the driver cannot do channel_binding=require, so the server's certificate and host name are verified instead, as with sslmode=verify-full")
	}
	mode, roots := cmp.Or(p["sslmode"], "prefer"), p["sslrootcert"]
	if roots == "system" {
		// Anyone can get a certificate from those authorities, so its name must be checked.
		if cmp.Or(p["sslmode"], "verify-full") != "verify-full" {
			return errParameter("sslrootcert", "may be system only with sslmode=verify-full")
		}
		mode, roots = "verify-full", ""
		c.TLSParameter = "sslrootcert"
	}
	if c.Network != "tcp" || mode == "disable" {
		return nil
	}
	if mode == "verify-ca" && roots == "" {
		return errParameter("sslrootcert", "is needed for sslmode=verify-ca; verify-full can use the system's authorities")
	}
	host, _, _ := net.SplitHostPort(c.Address)
	c.TLS = &tls.Config{ServerName: host, InsecureSkipVerify: mode != "verify-full"}
	c.TLSOptional = mode == "prefer" || mode == "allow"
	if roots != "" {
		pem, err := os.ReadFile(roots)
		if c.TLS.RootCAs = x509.NewCertPool(); err != nil || !c.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return errParameter("sslrootcert", "must name a file of PEM certificates"+reason(err))
		}
		if mode == "verify-ca" || mode == "require" {
			c.TLS.VerifyConnection = verifyChain(c.TLS.RootCAs)
		}
	}
	if p["sslcert"] != "" || p["sslkey"] != "" {
		pair, err := tls.LoadX509KeyPair(p["sslcert"], p["sslkey"])
		if err != nil {
			return errParameter("sslcert", "and sslkey must name a PEM certificate and its unencrypted key"+reason(err))
		}
		c.TLS.Certificates = []tls.Certificate{pair}
	}
	return nil
}

// reason says why a file could not be read, without its name.
func reason(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return ": " + failed.Err.Error()
	}
	return ""
}

// verifyChain checks who signed the server's certificate, but not its name.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
