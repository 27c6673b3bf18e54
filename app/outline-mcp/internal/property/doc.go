// Package property holds the tests that run random edit sequences against the
// service on every store, and compare the results with a naive model.
//
// The seed is fixed. To explore further:
//
//	go test ./app/outline-mcp/internal/property -rapid.seed=0 -rapid.checks=5000
package property
