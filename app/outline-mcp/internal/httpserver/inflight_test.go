package httpserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
)

func TestALargeRequestWaitsForRoomAndASmallOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		handler := newInFlight().admit(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if read, _ := io.Copy(w, r.Body); read == largestRequest {
				<-finish
			}
		}))
		post := func(size int, statesLength bool) int {
			r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(strings.Repeat("x", size)))
			if !statesLength {
				r.ContentLength = -1
			}
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, r)
			if w.Code == http.StatusOK && w.Body.Len() != size {
				t.Errorf("%d of %d bytes arrived", w.Body.Len(), size)
			}
			return w.Code
		}
		go post(largestRequest, true)
		synctest.Wait()
		for _, c := range []struct {
			size         int
			statesLength bool
			want         int
		}{
			{100, true, http.StatusOK},
			{100, false, http.StatusOK},
			{1 << 20, true, http.StatusOK},
			{8 << 20, true, http.StatusServiceUnavailable},
			{1 << 20, false, http.StatusServiceUnavailable},
		} {
			if got := post(c.size, c.statesLength); got != c.want {
				t.Errorf("%+v: got status %d", c, got)
			}
		}
		waited := make(chan int)
		go func() { waited <- post(8<<20, false) }()
		synctest.Wait()
		close(finish)
		if got := <-waited; got != http.StatusOK {
			t.Errorf("once there was room the status was %d", got)
		}
	})
}
