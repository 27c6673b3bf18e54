// Package web is the read-only browser view.
package web
