// Package markdown reads and writes Markdown files and folders.
package markdown
