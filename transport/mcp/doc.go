// Package mcp serves the tools over the Model Context Protocol.
package mcp
