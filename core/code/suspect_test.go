package code

import (
	"strings"
	"testing"
)

func TestWhatANoteMentionsIsSuspectInAnySpelling(t *testing.T) {
	const before = `def fetch(url, maxRetries):
    if url is None or err != nil: return None
    check(hashlib.md5(url), "1.2.3", "v4.5.6", "接続失敗", mode='fast', delay=1.5)
    return get(url, verify=True, stream=True, proxy=None, timeout=30)`
	for _, c := range []struct{ note, from, to, want string }{
		{"We always pass `verify=True`.", "verify=True", "verify=False", "verify=True"},
		{"We always pass `verify = True`.", "verify=True", "verify=strict", "verify = True"},
		{"We always pass `verify=True`.", "stream=True", "stream=False", ""},
		{"We always pass `verify=True`.", "verify=True", "verify = True", ""},
		{"We always pass verify=True.", "verify=True", "verify=False", "True"},
		{"Checking is set to true.", "verify=True", "verify=False", "True"},
		{"It is true that we check.", "verify=True", "verify=False", ""},
		{"The proxy is `None`.", "proxy=None", "proxy=home", "None"},
		{"It returns `None`.", "url is None or ", "", ""},
		{"Pass `timeout=30`.", "30", "60", "30"},
		{"Pass `timeout=30`.", "30", "3e1", ""},
		{"Pass `mode='fast'`.", "'fast'", `"fast"`, ""},
		{"Keys are hashed with MD5.", "md5", "sha1", "md5"},
		{"It takes a URL.", "url", "baseURL", ""},
		{"It does NOT get far.", "get", "load", ""},
		{"Pinned to v1.2.3.", "1.2.3", "2.0.0", "1.2.3"},
		{"Pinned to 4.5.6.", "4.5.6", "5.0.0", "4.5.6"},
		{"Pinned to v1.2.4.", "1.2.3", "2.0.0", ""},
		{"タイムアウトは30秒です", "30", "60", "30"},
		{"タイムアウトは３０秒です", "30", "60", "30"},
		{"タイムアウトは300秒です", "30", "60", ""},
		{"延迟为1.5秒", "1.5", "2", "1.5"},
		{"リトライはmaxRetriesで決まる", "maxRetries", "tries", "maxRetries"},
		{"재시도는 maxRetries로 정한다", "maxRetries", "tries", "maxRetries"},
		{"ログに接続失敗と出る", "接続失敗", "切断", "接続失敗"},
	} {
		got := suspectWords(mentionsIn(c.note), before, strings.ReplaceAll(before, c.from, c.to))
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q after %q became %q: suspect %q, want %q", c.note, c.from, c.to, got, c.want)
		}
	}
}
