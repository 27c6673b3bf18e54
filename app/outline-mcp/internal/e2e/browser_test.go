package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// browser is one tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
	// password is what its user types when asked to log in.
	password string

	mu         sync.Mutex
	requested  []string
	challenges []string
}

// openBrowser starts a browser whose user types password when asked to log in.
func openBrowser(t *testing.T, password string) *browser {
	t.Helper()
	path := os.Getenv("OUTLINE_MCP_TEST_BROWSER")
	if path == "" {
		const advice = "no browser: run scripts/test, or set OUTLINE_MCP_TEST_BROWSER to the path of Chromium"
		if os.Getenv("CI") != "" {
			t.Fatal(advice)
		}
		t.Skip("*** SKIPPED: " + advice)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.UserDataDir(t.TempDir()), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		// The browser's own services get no name resolved, and so reach nothing.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, stopTimer := context.WithTimeout(context.WithoutCancel(t.Context()), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // lets it finish with its profile folder
		stopBrowser()
		stopTimer()
	})
	b := &browser{t: t, ctx: ctx, password: password}
	err := chromedp.Listen(ctx, b.notice)
	if err == nil {
		_, err = chromedp.Call(ctx, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// notice must not wait for the browser. An answer that fails shows as a page that does not load.
func (b *browser) notice(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requested = append(b.requested, e.Request.URL)
	case *fetch.EventRequestPaused:
		go func() {
			_, _ = chromedp.Call(b.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		}()
	case *fetch.EventAuthRequired:
		b.challenges = append(b.challenges, e.AuthChallenge.Scheme+" "+e.AuthChallenge.Realm)
		login := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: "reader", Password: b.password}
		go func() {
			_, _ = chromedp.Call(b.ctx, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: login})
		}()
	}
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// complaints lists what is wrong with a page.
const complaints = `Object.entries({
	'ran a script': 'ran' in window,
	'holds a foreign element': document.querySelector('script, img, iframe, link, object, base, meta[http-equiv], body style, main form:not(.filter), [onerror], [onmouseover]'),
	'links to another scheme': [...document.links].some(a => a.protocol !== 'http:'),
	'is wider than the screen': document.documentElement.scrollWidth > document.documentElement.clientWidth,
	'has no style': getComputedStyle(document.body).margin !== '0px',
}).filter(check => check[1]).map(check => check[0])`

// goTo takes steps that load a page, checks that the page is inert and fits the
// screen, and returns its text.
func (b *browser) goTo(steps ...chromedp.Action[chromedp.Void]) string {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	if err != nil || response.Status != http.StatusOK {
		b.t.Fatalf("the page did not load: %v %+v", err, response)
	}
	for _, complaint := range evaluate[[]string](b, complaints) {
		b.t.Errorf("%s %s", response.URL, complaint)
	}
	return evaluate[string](b, `document.title + '\n' + document.querySelector('main').textContent`)
}

func (b *browser) click(selector string) string {
	b.t.Helper()
	return b.goTo(chromedp.Click(chromedp.CSS(selector)))
}

func (b *browser) search(text string) string {
	b.t.Helper()
	return b.goTo(chromedp.SendKeys(chromedp.CSS("[name=q]"), text+"\r"))
}

func TestBrowserLogsInAndSeesHostileTextInert(t *testing.T) {
	b := openBrowser(t, readToken)
	var connections atomic.Int32
	other := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "referrer %q", r.Referer())
	}))
	other.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateActive {
			connections.Add(1)
		}
	}
	other.Start()
	defer other.Close()

	elsewhere := strings.NewReplacer("OTHER", other.URL).Replace
	title := elsewhere(`</title>"><script>ran=1</script><img src="OTHER/title" onerror="ran=1">`)
	markup := elsewhere(`<iframe src="OTHER/frame"></iframe><link rel="stylesheet" href="OTHER/css"><style>@import "OTHER/import";</style>` +
		`<meta http-equiv="refresh" content="0;url=OTHER/refresh"><form action="OTHER/form"></form>`)
	body := markup + elsewhere("\n\nA canary: ![picture](OTHER/image) [script](javascript:ran=1) [data](data:text/html,x) "+
		"[outside](OTHER/link '\" onmouseover=\"ran=1')\n\n") + strings.Repeat("W", 300)

	server := newUser(t).withTokens().serveHTTP()
	c := server.client(fullToken).initialized()
	c.ok("init", fmt.Sprintf(`{"slug":"bad","title":%q}`, title))
	c.ok("node_create", fmt.Sprintf(`{"title":%q,"body":%q,"placeholder":%[1]q,"properties":{%[1]q:%[1]q},"by":%[1]q}`, title, body))
	c.ok("revision_propose", fmt.Sprintf(`{"node_id":"1","body":%q,"note":%[1]q,"by":%q}`, markup, title))

	for _, width := range []int64{1280, 360} {
		contains(t, b.goTo(chromedp.EmulateViewport(width, 800), chromedp.Navigate(server.url)), "Shelf · outline", title)
		contains(t, b.click(".shelf a"), title+" · outline", "✎ revision")
		contains(t, b.click(".contents a"), title+" · outline", markup, "picture script data outside")
		contains(t, b.search("canary"), "1 hit for “canary”", title)
		contains(t, b.click(`.tabs [href$="history"]`), title, markup)
		contains(t, b.click(`.tabs [href$="review"]`), title, markup)
		contains(t, b.click(`.tabs [href$="health"]`), title, "root_content")
		b.click(".brand")
		contains(t, b.search(title), "for “"+title+"”")
		b.click(".path a")
		contains(t, b.search("#1"), "A canary")
	}

	b.mu.Lock()
	challenges, requested := b.challenges, b.requested
	b.mu.Unlock()
	if len(challenges) != 1 || challenges[0] != "basic outline-mcp" {
		t.Errorf("the browser was asked to log in with %q, want once", challenges)
	}
	for _, url := range requested {
		if !strings.HasPrefix(url, server.url+"/") && !strings.HasPrefix(url, "data:") { // Chromium's own icons
			t.Errorf("the browser asked for %s", url)
		}
	}
	if got := connections.Load(); got != 0 || len(requested) < 20 {
		t.Errorf("the other host got %d of %d requests", got, len(requested))
	}

	// A link that the reader chooses does lead there, which shows that the count works.
	if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(`.prose [href$="/link"]`))); err != nil || connections.Load() == 0 {
		t.Fatalf("the link did not reach the other host: %v", err)
	}
	contains(t, evaluate[string](b, `document.body.textContent`), `referrer ""`)
}
