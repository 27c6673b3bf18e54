package secrets

import "strings"

const (
	digits       = "0123456789"
	capitals     = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = capitals + "abcdefghijklmnopqrstuvwxyz"
	urlSafe      = alphanumeric + "-_"
	base64       = alphanumeric + "+/="
)

// shape is a kind of secret that starts a word with a fixed prefix.
type shape struct {
	kind     string
	prefixes []string
	// measure returns the length of what follows the prefix, or 0 if that is no secret.
	measure func(rest string) int
}

var shapes = []shape{
	{"a private key", []string{"-----BEGIN "}, privateKey},
	{"an age private key", []string{"AGE-SECRET-KEY-1"}, run(capitals, 58)},
	{"an AWS access key", []string{"AKIA", "ASIA"}, exactly(capitals, 16)},
	{"a GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, run(alphanumeric, 30)},
	{"a GitHub token", []string{"github_pat_"}, run(urlSafe, 40)},
	{"a GitLab token", []string{"glpat-"}, run(urlSafe, 20)},
	{"a Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xapp-"}, startingWith(digits, run(urlSafe, 20))},
	{"a Slack webhook", []string{"hooks.slack.com/services/T"}, run(alphanumeric+"/", 40)},
	{"a Stripe key", []string{"sk_live_", "rk_live_"}, run(alphanumeric, 20)},
	{"an Anthropic key", []string{"sk-ant-"}, run(urlSafe, 32)},
	{"an OpenAI key", []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, run(urlSafe, 32)},
	{"an OpenAI key", []string{"sk-"}, exactly(alphanumeric, 48)},
	{"a Google API key", []string{"AIza"}, exactly(urlSafe, 35)},
	{"an npm token", []string{"npm_"}, exactly(alphanumeric, 36)},
	{"a PyPI token", []string{"pypi-AgE"}, run(urlSafe, 50)},
	{"a Hugging Face token", []string{"hf_"}, exactly(alphanumeric, 34)},
	{"an outline-mcp token", []string{"omcp_"}, run(alphanumeric, 40)},
	{"a JSON web token", []string{"eyJ"}, webToken},
}

// mostBytes bounds a secret, and so the work at each prefix.
const mostBytes = 16 << 10

// span returns the length of a text's start that is all of an alphabet.
func span(text, alphabet string) int {
	return len(text) - len(strings.TrimLeft(text, alphabet))
}

func run(alphabet string, least int) func(string) int {
	return func(rest string) int {
		if length := span(rest, alphabet); length >= least {
			return length
		}
		return 0
	}
}

func exactly(alphabet string, length int) func(string) int {
	return func(rest string) int {
		if span(rest[:min(len(rest), length+1)], alphabet) == length {
			return length
		}
		return 0
	}
}

func startingWith(alphabet string, measure func(string) int) func(string) int {
	return func(rest string) int {
		if rest == "" || !strings.Contains(alphabet, rest[:1]) {
			return 0
		}
		return measure(rest)
	}
}

// webToken wants a header, claims and a signature.
func webToken(rest string) int {
	const leastSignature = 20
	header := span(rest, urlSafe)
	if !strings.HasPrefix(rest[header:], ".eyJ") {
		return 0
	}
	claims := header + 1 + span(rest[header+1:], urlSafe)
	signed, found := strings.CutPrefix(rest[claims:], ".")
	if signature := span(signed, urlSafe); found && signature >= leastSignature {
		return claims + 1 + signature
	}
	return 0
}

// privateKey wants key material soon after the first line, which notes also merely mention.
func privateKey(rest string) int {
	const dashes, longestLabel, headersBytes, leastMaterial = "-----", 40, 300, 20
	label, _, closed := strings.Cut(rest[:min(len(rest), longestLabel)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	start, last := len(label)+len(dashes), dashes+"END "+label+dashes
	block, _, ended := strings.Cut(rest[start:], last)
	for at := 0; at < min(len(block), headersBytes); at++ {
		length := span(block[at:], base64)
		switch {
		case length < leastMaterial:
			at += length
		case ended:
			return start + len(block) + len(last)
		default:
			return start + at + span(block[at:], base64+"\r\n")
		}
	}
	return 0
}
