package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	mostAttempts = 4
	firstPause   = 250 * time.Millisecond
	longestPause = time.Minute
	// A context with less time left is that of someone waiting, who is better served by an error.
	leastTimeToRetry = 10 * time.Second
	// answerBytes for each text hold 16,000 dimensions in indented JSON.
	answerBytes = 512 << 10
)

// refusal is an answer with a status other than 200.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("answered %d %s", r.status, http.StatusText(r.status))
	switch r.status {
	case http.StatusTooManyRequests:
		text = "limits the rate: it " + text
	case http.StatusUnauthorized, http.StatusForbidden:
		text = "wants a valid key: it " + text
	}
	if r.message != "" {
		text += fmt.Sprintf(" (%s)", r.message)
	}
	return text
}

func (r *refusal) mayPass() bool {
	return r.status == http.StatusTooManyRequests || r.status > http.StatusNotImplemented
}

// mayBeTooLong includes 500, which is how llama.cpp refuses a long text.
func (r *refusal) mayBeTooLong() bool {
	switch r.status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return true
	}
	return false
}

func hasTime(ctx context.Context, pause time.Duration) bool {
	deadline, has := ctx.Deadline()
	return !has || time.Until(deadline) > pause+leastTimeToRetry
}

func (m *Model) postWithRetries(ctx context.Context, texts []string) ([][]float32, error) {
	for attempt := 1; ; attempt++ {
		vectors, err := m.post(ctx, texts)
		refused, wasRefused := errors.AsType[*refusal](err)
		if !wasRefused || !refused.mayPass() || attempt == mostAttempts {
			return vectors, err
		}
		pause := max(refused.retryAfter, firstPause<<(attempt-1))
		if pause > longestPause || !hasTime(ctx, pause) {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// post words its errors to follow "the endpoint".
func (m *Model) post(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{m.options.Model, texts})
	if err != nil {
		return nil, fmt.Errorf("cannot be asked: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	request.Header.Set("Content-Type", "application/json")
	if m.options.Key != "" {
		request.Header.Set("Authorization", "Bearer "+m.options.Key)
	}
	response, err := m.client.Do(request)
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, int64(answerBytes*len(texts))))
	if err != nil {
		return nil, fmt.Errorf("broke off its answer: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, &refusal{response.StatusCode, m.messageIn(content), retryAfter(response.Header.Get("Retry-After"))}
	}
	vectors, err := vectorsIn(content, len(texts))
	if err != nil {
		return nil, fmt.Errorf("answered wrongly: %w", err)
	}
	return vectors, nil
}

// unreachable leaves out the URL that the client puts in its errors.
func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("gave no answer: %w", context.Cause(ctx))
	}
	if withURL, has := errors.AsType[*url.Error](err); has {
		err = withURL.Err
	}
	return fmt.Errorf("cannot be reached: %w", err)
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	return 0
}

// messageIn returns the start of an error's message, on one line and without the key.
func (m *Model) messageIn(content []byte) string {
	const mostChars = 160
	var nested struct{ Error struct{ Message string } }
	var plain struct{ Error string }
	var message string
	if json.Unmarshal(content, &nested) == nil {
		message = nested.Error.Message
	} else if json.Unmarshal(content, &plain) == nil {
		message = plain.Error
	}
	if m.options.Key != "" {
		message = strings.ReplaceAll(message, m.options.Key, "…")
	}
	words := strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	chars := []rune(strings.Join(words, " "))
	return string(chars[:min(len(chars), mostChars)])
}
