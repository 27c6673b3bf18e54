// Package openai embeds text through an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's.
package openai

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/outlinemcp/outline-mcp/core/meaning"
)

// Options name an endpoint and its model.
type Options struct {
	// URL is the API's base, which mostly ends in /v1, or the whole address of its embeddings.
	URL   string
	Model string
	// Key, unless empty, is sent as a bearer token.
	Key string
}

// Model is a meaning.Model. No error holds its key or the URL's query.
type Model struct {
	options Options
	url     *url.URL
	client  *http.Client

	mu    sync.Mutex
	probe []float32
	name  string
}

// New checks the options, and sends nothing.
func New(options Options) (*Model, error) {
	address, err := url.Parse(strings.TrimSpace(options.URL))
	options.Key = strings.TrimSpace(options.Key)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the endpoint's URL must start with http:// or https:// and name a host")
	case address.User != nil:
		return nil, errors.New("the endpoint's URL holds a password; give the key in a variable instead")
	case strings.TrimSpace(options.Model) == "":
		return nil, errors.New("an endpoint needs the name of a model")
	}
	switch path := strings.TrimRight(address.Path, "/"); {
	case path == "":
		address.Path = "/v1/embeddings"
	case strings.HasSuffix(path, "/embeddings"):
		address.Path = path
	default:
		address.Path = path + "/embeddings"
	}
	// Notes go to the address that the user gave, and to no other.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Model{options: options, url: address, client: client}, nil
}

// Address is the endpoint's URL without its query, which may be secret.
func (m *Model) Address() string { return m.url.Scheme + "://" + m.url.Host + m.url.Path }

// probeText goes with every request. Its vector tells which model answered, as a
// name does not: some servers ignore it, and the weights behind it can change.
const probeText = "Which model is this?"

// Embed implements meaning.Model. It sends less at a time if the endpoint finds the
// texts too long. With more than ten seconds left in ctx it waits out a rate limit.
func (m *Model) Embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	answer, err := m.embed(ctx, texts)
	if err != nil {
		return meaning.Embedded{}, fmt.Errorf("the endpoint %s %w", m.Address(), err)
	}
	return answer, nil
}

func (m *Model) embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	const shortestText = 100
	vectors, err := m.postWithRetries(ctx, slices.Concat(texts, []string{probeText}))
	if err == nil {
		return meaning.Embedded{Model: m.nameOf(vectors[len(texts)]), Vectors: vectors[:len(texts)]}, nil
	}
	refused, wasRefused := errors.AsType[*refusal](err)
	switch {
	case !wasRefused || !refused.mayBeTooLong():
		return meaning.Embedded{}, err
	case len(texts) > 1:
		return m.embedInHalves(ctx, texts)
	case len(texts) == 1 && len(texts[0]) > shortestText:
		return m.embed(ctx, []string{strings.ToValidUTF8(texts[0][:len(texts[0])/2], "")})
	}
	return meaning.Embedded{}, err
}

func (m *Model) embedInHalves(ctx context.Context, texts []string) (meaning.Embedded, error) {
	first, err := m.embed(ctx, texts[:len(texts)/2])
	if err != nil {
		return meaning.Embedded{}, err
	}
	second, err := m.embed(ctx, texts[len(texts)/2:])
	if err != nil {
		return meaning.Embedded{}, err
	}
	if first.Model != second.Model {
		return meaning.Embedded{}, errors.New("changed its model between two answers")
	}
	return meaning.Embedded{Model: first.Model, Vectors: slices.Concat(first.Vectors, second.Vectors)}, nil
}

// nameOf adds to the model's name where the probe's vector is highest and lowest.
// Unlike a hash, that is the same on hardware that rounds differently.
func (m *Model) nameOf(probe []float32) string {
	const sameModel = 0.99
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(probe) != len(m.probe) || cosine(probe, m.probe) < sameModel {
		highest, lowest := slices.Index(probe, slices.Max(probe)), slices.Index(probe, slices.Min(probe))
		m.probe, m.name = probe, fmt.Sprintf("%s:%d-%d-%d", m.options.Model, len(probe), highest, lowest)
	}
	return m.name
}

func cosine(a, b []float32) float64 {
	var product, squaredA, squaredB float64
	for i := range a {
		product += float64(a[i]) * float64(b[i])
		squaredA += float64(a[i]) * float64(a[i])
		squaredB += float64(b[i]) * float64(b[i])
	}
	if product == 0 {
		return 0
	}
	return product / math.Sqrt(squaredA*squaredB)
}
