// Command outline-mcp keeps a lasting tree of knowledge for a model, over MCP.
package main
