// Package openai embeds text through an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's.
package openai

import (
	"cmp"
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

// harmlessText tells an endpoint that refuses one text from one that refuses all.
const harmlessText = "It is a fine day."

// Embed implements meaning.Model. It sends less at a time if the endpoint finds the
// texts too long, and so finds those that it refuses.
// With more than ten seconds left in ctx it waits out a rate limit.
func (m *Model) Embed(ctx context.Context, texts []string) (meaning.Embedded, error) {
	answer, err := m.embed(ctx, texts)
	if err != nil {
		return meaning.Embedded{}, fmt.Errorf("the endpoint %s %w", m.Address(), err)
	}
	if answer.reason == nil {
		return answer.Embedded, nil
	}
	refused := &meaning.RefusedError{Err: fmt.Errorf("the endpoint %s %w", m.Address(), answer.reason)}
	for i, vector := range answer.Vectors {
		if vector == nil {
			refused.Texts = append(refused.Texts, texts[i])
		}
	}
	return answer.Embedded, refused
}

// result has no vector for a text that the endpoint refused, and the reason for the first such.
type result struct {
	meaning.Embedded
	reason error
}

func (m *Model) embed(ctx context.Context, texts []string) (result, error) {
	const shortestText = 100
	vectors, err := m.postWithRetries(ctx, slices.Concat(texts, []string{probeText}))
	if err == nil {
		return result{Embedded: meaning.Embedded{Model: m.nameOf(vectors[len(texts)]), Vectors: vectors[:len(texts)]}}, nil
	}
	refused, wasRefused := errors.AsType[*refusal](err)
	switch {
	case !wasRefused || !refused.mayBeTooLong():
		return result{}, err
	case len(texts) > 1:
		return m.embedInHalves(ctx, texts)
	case len(texts) == 1 && len(texts[0]) > shortestText:
		return m.embed(ctx, []string{strings.ToValidUTF8(texts[0][:len(texts[0])/2], "")})
	case len(texts) == 1:
		return m.refuse(ctx, err)
	}
	return result{}, err
}

// refuse blames a text for a failure, if the endpoint takes another.
func (m *Model) refuse(ctx context.Context, reason error) (result, error) {
	vectors, err := m.postWithRetries(ctx, []string{harmlessText, probeText})
	if err != nil {
		return result{}, err
	}
	return result{meaning.Embedded{Model: m.nameOf(vectors[1]), Vectors: [][]float32{nil}}, reason}, nil
}

func (m *Model) embedInHalves(ctx context.Context, texts []string) (result, error) {
	first, err := m.embed(ctx, texts[:len(texts)/2])
	if err != nil {
		return result{}, err
	}
	second, err := m.embed(ctx, texts[len(texts)/2:])
	if err != nil {
		return result{}, err
	}
	if first.Model != second.Model {
		return result{}, errors.New("changed its model between two answers")
	}
	both := meaning.Embedded{Model: first.Model, Vectors: slices.Concat(first.Vectors, second.Vectors)}
	return result{both, cmp.Or(first.reason, second.reason)}, nil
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
