package mcp

import (
	"net/http"

	"github.com/mark3labs/mcp-go/server"
)

// MetadataPath is what comes before a resource's path in that of its OAuth metadata.
const MetadataPath = server.WellKnownProtectedResourcePath

// MetadataHandler serves the OAuth protected resource metadata of the MCP server
// at a URL. It must be reachable without a token.
func MetadataHandler(resourceURL, issuer string, scopes []string) http.Handler {
	return server.NewProtectedResourceMetadataHandler(server.ProtectedResourceMetadataConfig{
		Resource: resourceURL, ResourceName: "Outline", AuthorizationServers: []string{issuer},
		ScopesSupported: scopes, BearerMethodsSupported: []string{"header"},
	})
}
