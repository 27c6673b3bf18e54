package oauth

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	fetchTimeout = 10 * time.Second
	// keysLifetime bounds how long a key that the provider has withdrawn is still trusted.
	keysLifetime = 15 * time.Minute
	retryPause   = time.Minute
)

// Provider is the OpenID provider that a server trusts. It is asked for its keys
// only once they are needed, so a server starts while it is down.
type Provider struct {
	Settings
	client    *http.Client
	known     atomic.Pointer[knownKeys]
	discovery singleflight.Group
}

type knownKeys struct {
	set     oidc.KeySet
	renewAt time.Time
}

// NewProvider returns the provider that the settings name.
func NewProvider(s Settings) *Provider {
	const perSecond, burst = 1, 10
	return &Provider{Settings: s, client: &http.Client{Timeout: fetchTimeout, Transport: paced{rate.NewLimiter(perSecond, burst)}}}
}

// Check reports whether the provider answers, and under that issuer.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.keySet(ctx)
	return err
}

// keySet returns keys that fetch themselves again for a token with an unknown key.
func (p *Provider) keySet(ctx context.Context) (oidc.KeySet, error) {
	known := p.known.Load()
	if known != nil && time.Now().Before(known.renewAt) {
		return known.set, nil
	}
	select {
	case result := <-p.discovery.DoChan("", p.renew):
		if known = p.known.Load(); known == nil {
			return nil, result.Err
		}
		return known.set, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// renew starts afresh with the keys. While the provider is down the old ones stay.
func (p *Provider) renew() (any, error) {
	set, err := p.discover(oidc.ClientContext(context.Background(), p.client))
	if err == nil {
		p.known.Store(&knownKeys{set, time.Now().Add(keysLifetime)})
	} else if old := p.known.Load(); old != nil {
		p.known.Store(&knownKeys{old.set, time.Now().Add(retryPause)})
	}
	return nil, err
}

func (p *Provider) discover(ctx context.Context) (oidc.KeySet, error) {
	provider, err := oidc.NewProvider(ctx, p.Issuer)
	if err != nil {
		return nil, err
	}
	var document struct {
		Keys string `json:"jwks_uri"`
	}
	if err := provider.Claims(&document); err != nil || document.Keys == "" {
		return nil, errors.New("its discovery document has no jwks_uri")
	}
	return oidc.NewRemoteKeySet(ctx, document.Keys), nil
}

// paced keeps tokens with made-up keys from flooding the provider through us.
type paced struct{ limit *rate.Limiter }

func (p paced) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := p.limit.Wait(r.Context()); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}
