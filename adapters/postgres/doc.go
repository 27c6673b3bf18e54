// Package postgres is the shared store.
package postgres
