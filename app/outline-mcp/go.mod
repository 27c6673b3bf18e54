module github.com/outlinemcp/outline-mcp/app/outline-mcp

go 1.26.0

replace (
	github.com/outlinemcp/outline-mcp/adapters/markdown => ../../adapters/markdown
	github.com/outlinemcp/outline-mcp/adapters/memory => ../../adapters/memory
	github.com/outlinemcp/outline-mcp/adapters/onnx => ../../adapters/onnx
	github.com/outlinemcp/outline-mcp/adapters/openai => ../../adapters/openai
	github.com/outlinemcp/outline-mcp/adapters/postgres => ../../adapters/postgres
	github.com/outlinemcp/outline-mcp/adapters/shelfjson => ../../adapters/shelfjson
	github.com/outlinemcp/outline-mcp/adapters/sqlite => ../../adapters/sqlite
	github.com/outlinemcp/outline-mcp/adapters/treesitter => ../../adapters/treesitter
	github.com/outlinemcp/outline-mcp/core => ../../core
	github.com/outlinemcp/outline-mcp/migrations => ../../migrations
	github.com/outlinemcp/outline-mcp/transport/hook => ../../transport/hook
	github.com/outlinemcp/outline-mcp/transport/mcp => ../../transport/mcp
	github.com/outlinemcp/outline-mcp/transport/web => ../../transport/web
)

require (
	github.com/adrg/xdg v0.5.3
	github.com/chromedp/cdproto v0.160.1
	github.com/chromedp/chromedp v0.24.0
	github.com/coreos/go-oidc/v3 v3.22.0
	github.com/go-jose/go-jose/v4 v4.1.9
	github.com/gofrs/flock v0.13.2
	github.com/google/go-cmp v0.7.0
	github.com/google/uuid v1.6.0
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/schollz/progressbar/v3 v3.19.1
	github.com/outlinemcp/outline-mcp/adapters/markdown v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/memory v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/postgres v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/shelfjson v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/sqlite v0.0.0
	github.com/outlinemcp/outline-mcp/core v0.0.0
	github.com/outlinemcp/outline-mcp/transport/hook v0.0.0
	github.com/outlinemcp/outline-mcp/transport/mcp v0.0.0
	github.com/outlinemcp/outline-mcp/transport/web v0.0.0
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f
	github.com/urfave/cli/v3 v3.14.0
	github.com/zitadel/oidc/v3 v3.53.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.48.0
	golang.org/x/time v0.16.0
	golang.org/x/tools v0.53.0
	modernc.org/sqlite v1.63.0
	mvdan.cc/sh/v3 v3.14.1
	pgregory.net/rapid v1.3.0
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/cyphar/filepath-securejoin v0.6.1 // indirect
	github.com/go-chi/chi/v5 v5.5.0 // indirect
	github.com/go-git/gcfg v1.5.1-0.20230307220236-3a3c6141e376 // indirect
	github.com/go-git/go-billy/v5 v5.9.2 // indirect
	github.com/go-git/go-git/v5 v5.19.5 // indirect
	github.com/go-logr/logr v1.4.4 // indirect
	github.com/go-logr/stdr v1.2.2 // indirect
	github.com/gorilla/securecookie v1.1.2 // indirect
	github.com/jbenet/go-context v0.0.0-20150711004518-d14ea06fba99 // indirect
	github.com/muhlemmer/gu v0.3.1 // indirect
	github.com/muhlemmer/httpforwarded v0.1.0 // indirect
	github.com/pjbgf/sha1cd v0.8.0 // indirect
	github.com/rs/cors v1.11.1 // indirect
	github.com/smacker/go-tree-sitter v0.0.0-20240827094217-dd81d9e9be82 // indirect
	github.com/yalue/onnxruntime_go v1.26.0 // indirect
	github.com/zitadel/schema v1.3.2 // indirect
	go.opentelemetry.io/auto/sdk v1.2.1 // indirect
	go.opentelemetry.io/otel/metric v1.46.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/net v0.64.0 // indirect
	golang.org/x/oauth2 v0.38.0 // indirect
	gopkg.in/warnings.v0 v0.1.2 // indirect
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/anishathalye/porcupine v1.3.1
	github.com/blevesearch/snowballstem v0.9.0 // indirect
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/google/jsonschema-go v0.4.2 // indirect
	github.com/hashicorp/golang-lru/v2 v2.0.7 // indirect
	github.com/hexops/gotextdiff v1.0.3 // indirect
	github.com/jinzhu/inflection v1.0.0 // indirect
	github.com/mark3labs/mcp-go v1.6.0 // indirect
	github.com/mattn/go-isatty v0.0.24 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/ncruces/go-strftime v1.1.0 // indirect
	github.com/puzpuzpuz/xsync/v3 v3.5.1 // indirect
	github.com/remyoudompheng/bigfft v0.0.0-20230129092748-24d4a6f8daec // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.2 // indirect
	github.com/outlinemcp/outline-mcp/adapters/onnx v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/openai v0.0.0
	github.com/outlinemcp/outline-mcp/adapters/treesitter v0.0.0
	github.com/outlinemcp/outline-mcp/migrations v0.0.0 // indirect
	github.com/spf13/cast v1.7.1 // indirect
	github.com/tmthrgd/go-hex v0.0.0-20190904060850-447a3041c3bc // indirect
	github.com/uptrace/bun v1.3.0 // indirect
	github.com/uptrace/bun/dialect/pgdialect v1.3.0 // indirect
	github.com/uptrace/bun/driver/pgdriver v1.3.0 // indirect
	github.com/vmihailenco/msgpack/v5 v5.4.1 // indirect
	github.com/vmihailenco/tagparser/v2 v2.0.0 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	github.com/yuin/goldmark/v2 v2.1.16 // indirect
	go.opentelemetry.io/otel v1.46.0 // indirect
	go.opentelemetry.io/otel/trace v1.46.0 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	mellium.im/sasl v0.3.2 // indirect
	modernc.org/libc v1.80.1 // indirect
	modernc.org/mathutil v1.7.1 // indirect
	modernc.org/memory v1.12.1 // indirect
)
