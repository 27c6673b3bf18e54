package database

import (
	"context"
	"database/sql/driver"
	"strings"

	"github.com/outlinemcp/outline-mcp/adapters/postgres/internal/dsn"
	"github.com/outlinemcp/outline-mcp/core/fault"
)

// plannerSettings hold each statement to the index that it was written for,
// whatever the statistics say. A table with no such index would then set off the compiler.
const plannerSettings = "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off;"

// quotingSettings are what the driver's quoting needs. They last for the
// connection, but poolers track these two for each client.
const quotingSettings = "SET client_encoding = 'UTF8'; SET standard_conforming_strings = on;"

const selectDefaults = `SELECT current_setting('transaction_read_only'), current_setting('transaction_isolation'),
	current_setting('synchronous_commit'), current_setting('bytea_output'), current_setting('datestyle')`

// chooseSettings reads the defaults of the server, the database and the role,
// and overrides those that would harm us.
func (c *conn) chooseSettings(ctx context.Context, config dsn.Config) error {
	c.settings = setLocal(config.Settings)
	result, err := c.Conn.QueryContext(ctx, quotingSettings+c.settings+selectDefaults, nil)
	if err != nil {
		return err
	}
	defer result.Close()
	values := make([]driver.Value, len(result.Columns()))
	if err := result.Next(values); err != nil {
		return err
	}
	readOnly, isolation, synchronous, bytea, dates := values[0], values[1], values[2], values[3], values[4]
	if config.Writable && readOnly == "on" {
		return fault.Unavailable.Errorf("PostgreSQL %s is read-only, but target_session_attrs asks for a writable one: use the primary server", config)
	}
	if isolation != "read committed" {
		c.isolation = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
	}
	// Every other level is durable, and stays as the operator chose it.
	if synchronous == "off" {
		c.settings += "SET LOCAL synchronous_commit = on;"
	}
	if bytea != "hex" {
		c.settings += "SET LOCAL bytea_output = hex;"
	}
	if style, _ := dates.(string); !strings.HasPrefix(style, "ISO") {
		c.settings += "SET LOCAL datestyle = ISO;"
	}
	c.settings += plannerSettings
	return nil
}

// setLocal returns the statements that apply a URL's settings to one transaction.
func setLocal(settings map[string]string) (script string) {
	for name, value := range settings {
		values := []string{value}
		if name == "search_path" {
			values = schemaNames(value)
		}
		for i, text := range values {
			values[i] = string(dialect.AppendString(nil, text))
		}
		script += "SET LOCAL " + name + " = " + strings.Join(values, ", ") + ";"
	}
	return script
}

// schemaNames reads a search path as PostgreSQL does: only a quoted name keeps its case.
func schemaNames(path string) (names []string) {
	for name := range strings.SplitSeq(path, ",") {
		name = strings.TrimSpace(name)
		if !strings.HasPrefix(name, `"`) {
			name = strings.ToLower(name)
		}
		names = append(names, strings.Trim(name, `"`))
	}
	return names
}
