package secrets

import (
	"strings"
	"testing"

	"github.com/outlinemcp/outline-mcp/core/book"
)

// The values are put together here, so that no scanner takes this file for a leak.
func filler(length int) string { return strings.Repeat("A7B3C9D2E5", 10)[:length] }

func pem(label, body string) string {
	return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----"
}

func TestWellKnownShapesAreFoundAndMasked(t *testing.T) {
	for value, kind := range map[string]string{
		pem("OPENSSH PRIVATE KEY", filler(70)+"\n"+filler(20)+"=="):      "a private key",
		pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\r\n"+filler(64)):  "a private key",
		pem("PGP PRIVATE KEY BLOCK", "\n"+filler(64)):                    "a private key",
		"-----BEGIN PRIVATE KEY-----\n" + filler(64) + "\n" + filler(64): "a private key",

		"AGE-SECRET-KEY-1" + filler(58):               "an age private key",
		"AKIA" + filler(16):                           "an AWS access key",
		"ghp_" + filler(36):                           "a GitHub token",
		"github_pat_" + filler(22) + "_" + filler(59): "a GitHub token",
		"glpat-" + filler(20):                         "a GitLab token",
		"xoxb-" + "1234-5678-" + filler(24):           "a Slack token",
		"hooks.slack.com/services/T" + filler(8) + "/B" + filler(8) + "/" + filler(24): "a Slack webhook",
		"sk_live_" + filler(24):      "a Stripe key",
		"sk-ant-api03-" + filler(90): "an Anthropic key",
		"sk-proj-" + filler(90):      "an OpenAI key",
		"sk-" + filler(48):           "an OpenAI key",
		"AIza" + filler(35):          "a Google API key",
		"npm_" + filler(36):          "an npm token",
		"pypi-AgE" + filler(90):      "a PyPI token",
		"hf_" + filler(34):           "a Hugging Face token",
		"omcp_" + filler(52):         "an outline-mcp token",
		"eyJ" + filler(17) + ".eyJ" + filler(30) + "." + filler(43): "a JSON web token",
	} {
		for _, before := range []string{"", "KEY='", `a\n`, "鍵"} {
			text := before + value + "'."
			findings := In(&book.Node{Body: text})
			if len(findings) != 1 || findings[0] != (Finding{kind, "body"}) || Mask(text) != before+"[secret]'." {
				t.Errorf("%s after %q: found %v, masked as %q", kind, before, findings, Mask(text))
			}
		}
	}
}

func TestWhatOnlySpeaksOfSecretsIsNone(t *testing.T) {
	for _, text := range []string{
		"Tokens start with ghp_ or sk-ant-, as in ghp_" + strings.Repeat("x", 36),
		"The file starts with -----BEGIN OPENSSH PRIVATE KEY----- and is never committed.",
		pem("PRIVATE KEY", "...") + "\n" + filler(64),
		pem("CERTIFICATE", filler(64)), pem("PUBLIC KEY", filler(64)),
		"task-" + filler(48), "ASIA" + filler(30), "npm_config_registry", "hf_hub_download", "xoxb-your-token-goes-in-this-place",
		"eyJ" + filler(40), "eyJ.eyJ", "-----BEGIN ", "",
	} {
		if findings := In(&book.Node{Body: text}); findings != nil || Mask(text) != text {
			t.Errorf("%q: found %v", text, findings)
		}
	}
}

func TestAWriteIsWarnedOfWhatItAdds(t *testing.T) {
	token, other, long := "ghp_"+filler(36), "ghs_"+filler(36), strings.Repeat(" prose", 10_000)
	for name, c := range map[string]struct {
		before, after *book.Node
		want          string
	}{
		"title":         {nil, &book.Node{Title: token}, "in its title"},
		"append":        {&book.Node{Body: long}, &book.Node{Body: long + " " + token}, "in its body"},
		"second half":   {&book.Node{Body: long + " " + token[:9]}, &book.Node{Body: long + " " + token}, "in its body"},
		"second secret": {&book.Node{Body: token}, &book.Node{Body: other + " " + token}, "in its body"},
		"property":      {&book.Node{}, &book.Node{Properties: map[string]string{"key": token}}, "in its properties"},
		"revision":      {&book.Node{}, &book.Node{Proposal: &book.Proposal{Body: &token}}, "in its pending revision"},
		"edit beside":   {&book.Node{Body: token}, &book.Node{Body: token + " more"}, ""},
		"removal":       {&book.Node{Body: token}, nil, ""},
	} {
		got := Warning(&book.Book{}, []book.Change{{Before: c.before, After: c.after}})
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || strings.Contains(got, filler(10)) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzMaskLeavesOtherTextAlone(f *testing.F) {
	f.Add("a " + pem("EC PRIVATE KEY", filler(64)) + " eyJa.eyJb." + filler(20) + " AKIA" + filler(16))
	f.Fuzz(func(t *testing.T, text string) {
		if found := In(&book.Node{Body: text}) != nil; found == (Mask(text) == text) {
			t.Fatalf("found is %t, and the mask gives %q", found, Mask(text))
		}
	})
}
