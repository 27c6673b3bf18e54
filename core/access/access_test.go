package access

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outlinemcp/outline-mcp/core/book"
	"github.com/outlinemcp/outline-mcp/core/fault"
	"github.com/outlinemcp/outline-mcp/core/service"
)

// entries is a Store. Those of the adapters, which core cannot import, pass storetest.RunAccess.
type entries map[string]Entry

func (s entries) AccessEntries(context.Context) ([]Entry, error) {
	return slices.Collect(maps.Values(s)), nil
}

func (s entries) FindAccess(_ context.Context, keys []string) ([]Entry, error) {
	return slices.DeleteFunc(slices.Collect(maps.Values(s)), func(e Entry) bool { return !slices.Contains(keys, e.Key) }), nil
}

func (s entries) HasAccessEntries(context.Context) (bool, error) { return len(s) > 0, nil }

func (s entries) PutAccess(_ context.Context, e Entry, _ bool) error {
	s[e.Name] = e
	return nil
}

func (s entries) DeleteAccess(_ context.Context, name string) error {
	delete(s, name)
	return nil
}

func listWith(t *testing.T, requests ...Request) (list *List, now *book.Time, tokens []string) {
	t.Helper()
	now = new(book.Time(1_000_000))
	list = NewList(entries{}, func() book.Time { return *now })
	for _, r := range requests {
		_, token, err := list.Add(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		tokens = append(tokens, token)
	}
	return list, now, tokens
}

func TestATokenEndsAtItsTime(t *testing.T) {
	list, now, tokens := listWith(t, Request{Name: "ada", Role: Write, Lifetime: time.Second})
	*now += 999
	if caller, err := list.AdmitToken(t.Context(), tokens[0]); err != nil || caller.Account != "ada" {
		t.Errorf("just before its end: %+v, %v", caller, err)
	}
	*now++
	if _, err := list.AdmitToken(t.Context(), tokens[0]); !errors.Is(err, ErrNoAccess) {
		t.Errorf("at its end: %v", err)
	}
	if _, _, err := list.Add(t.Context(), Request{Name: "ada", Role: Read}); err != nil {
		t.Errorf("the name is not free again: %v", err)
	}
}

func TestWhatIsStoredAdmitsNobody(t *testing.T) {
	list, _, _ := listWith(t, Request{Name: "ada", Role: Write}, Request{Name: "bo", Role: Write, Claim: "sub=bo"})
	stored, _ := list.Entries(t.Context())
	for _, e := range stored {
		if _, err := list.AdmitToken(t.Context(), e.Key); !errors.Is(err, ErrNoAccess) {
			t.Errorf("the key %s as a token: %v", e.Key, err)
		}
	}
	key := stored[0].Key
	if _, err := list.AdmitLogin(t.Context(), Login{Subject: key, Email: key, Groups: []string{key, "bo"}}); !errors.Is(err, ErrNoAccess) {
		t.Errorf("a hash as a claim: %v", err)
	}
}

func TestTheRightsOfALoginAddUpBookByBook(t *testing.T) {
	list, _, _ := listWith(t,
		Request{Name: "staff", Role: Read, Claim: "groups=staff", Books: []string{"handbook"}},
		Request{Name: "engineers", Role: Write, Claim: "group=engineers", Books: []string{"api"}},
		Request{Name: "kim", Role: Review, Claim: " Email = Kim@team.example", Books: []string{"own"}},
		Request{Name: "root", Role: Review, Claim: "sub=0"},
	)
	none := []string{}
	for _, c := range []struct {
		login Login
		want  service.Caller
	}{
		{
			Login{Subject: "a b", Groups: []string{"staff"}},
			service.Caller{Account: "sub:a%20b", ReadOnly: true, Books: []string{"handbook"}, Writable: none, PersonIn: none},
		},
		{
			Login{Subject: "1", Email: "KIM@team.example", Groups: []string{"staff", "engineers"}},
			service.Caller{Account: "kim", Books: []string{"api", "handbook", "own"}, Writable: []string{"api", "own"}, PersonIn: []string{"own"}},
		},
		{Login{Subject: "0", Groups: []string{"staff"}}, service.Caller{Account: "root", Person: true}},
	} {
		if got, err := list.AdmitLogin(t.Context(), c.login); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v:\ngot  %#v, %v\nwant %#v", c.login, got, err, c.want)
		}
	}
	for _, stranger := range []Login{{}, {Subject: "staff"}, {Subject: "1", Email: "\u212aim@team.example"}, {Subject: "1", Groups: []string{"Staff", "staff\x00"}}} {
		if got, err := list.AdmitLogin(t.Context(), stranger); !errors.Is(err, ErrNoAccess) {
			t.Errorf("%+v is admitted as %+v, %v", stranger, got, err)
		}
	}
}

func TestAnEmailEntryNeedsOneWholeAddress(t *testing.T) {
	list, _, _ := listWith(t)
	for _, address := range []string{"kim", "kim@", "@team.example", "*@team.example", "kim@team.example,bo@team.example"} {
		if _, _, err := list.Add(t.Context(), Request{Name: "kim", Role: Read, Claim: "email=" + address}); !errors.Is(err, fault.Invalid) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestUsingANameAgainDoesNotLetARevokedLoginBackIn(t *testing.T) {
	own := Request{Name: "kim", Role: Write, Claim: "sub=1"}
	list, _, _ := listWith(t, own, Request{Name: "staff", Role: Read, Claim: "groups=staff"})
	if _, err := list.Revoke(t.Context(), "kim"); err != nil {
		t.Fatal(err)
	}
	for _, claim := range []string{"", "sub=2"} {
		if _, _, err := list.Add(t.Context(), Request{Name: "kim", Role: Read, Claim: claim}); !errors.Is(err, fault.Conflict) {
			t.Errorf("the name with the claim %q: %v", claim, err)
		}
	}
	if _, err := list.AdmitLogin(t.Context(), Login{Subject: "1", Groups: []string{"staff"}}); !errors.Is(err, ErrNoAccess) {
		t.Errorf("the revoked login: %v", err)
	}
	if _, _, err := list.Add(t.Context(), own); err != nil {
		t.Errorf("the same login cannot be let in again: %v", err)
	}
}

func TestOnlyTheHolderOfTheStoreChangesTheList(t *testing.T) {
	list, _, _ := listWith(t, Request{Name: "ada", Role: Write})
	for _, caller := range []service.Caller{{}, {Person: true, Account: "kim"}, {Person: true, ReadOnly: true}} {
		ctx := service.WithCaller(t.Context(), caller)
		_, _, addErr := list.Add(ctx, Request{Name: "bo", Role: Review})
		_, revokeErr := list.Revoke(ctx, "ada")
		_, forgetErr := list.Forget(ctx, "ada")
		for _, err := range []error{addErr, revokeErr, forgetErr} {
			if !errors.Is(err, fault.Forbidden) {
				t.Errorf("%+v: %v", caller, err)
			}
		}
	}
}

func FuzzAnAccountSurvivesInAnAuthor(f *testing.F) {
	f.Add("ada", "ada@team.example", "claude-code")
	f.Add("kim (authenticated) via", "", "x")
	f.Fuzz(func(t *testing.T, subject, email, client string) {
		list, _, _ := listWith(t, Request{Name: "staff", Role: Write, Claim: "groups=staff"})
		caller, err := list.AdmitLogin(t.Context(), Login{Subject: subject, Email: email, Groups: []string{"staff"}})
		if err != nil || caller.Account == "" || strings.ContainsAny(caller.Account, " \r\n") {
			t.Fatalf("account %q, %v", caller.Account, err)
		}
		if got := book.AccountOf(book.Author(caller.Account, client)); got != caller.Account {
			t.Errorf("%q reads back as %q", caller.Account, got)
		}
		if book.CheckName("by", client) == nil && book.AccountOf(client) != "" {
			t.Errorf("the name %q passes for an account", client)
		}
	})
}
