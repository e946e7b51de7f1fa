package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func schemasCommand() *cobra.Command {
	schemas := onBus(&cobra.Command{
		Use:   "schemas",
		Short: "List, show, register and try the schemas of payloads",
		Example: `  factbus schemas put code.review.needed review.schema.json --version 1.1.0
  factbus schemas get code.review.needed
  factbus schemas validate code.review.needed '{"pr": 42}'`,
		Args: takes(0, 0),
	}, listSchemas)
	addJSONFlag(schemas)
	list := onBus(&cobra.Command{Use: "list", Short: "List the types that have schemas", Args: takes(0, 0)}, listSchemas)
	get := onBus(&cobra.Command{Use: "get TYPE", Short: "Show a type's fields; --json has its whole schema", Args: takes(1, 1)}, getSchema)
	validate := onBus(&cobra.Command{Use: "validate TYPE PAYLOAD", Short: "Check a payload: JSON, @FILE or -", Args: takes(2, 2)}, validatePayload)
	for _, cmd := range []*cobra.Command{get, validate} {
		cmd.Flags().String("version", "", "the schema's `version` (default: the newest)")
	}
	schemas.AddCommand(list, get, putSchemaCommand(), validate)
	return schemas
}

func listSchemas(cmd *cobra.Command, _ []string, bus *client.Client) error {
	versions, err := bus.Schemas(cmd.Context())
	if err != nil {
		return err
	}
	if wantsJSON(cmd) {
		return printJSON(cmd, versions)
	}
	none := "No type has a schema. Register one with `factbus schemas put`."
	return printList(cmd, slices.Sorted(maps.Keys(versions)), none, "TYPE VERSIONS", func(name string) []string {
		return []string{name, strings.Join(versions[name], ", ")}
	})
}

func getSchema(cmd *cobra.Command, args []string, bus *client.Client) error {
	schema, err := bus.Schema(cmd.Context(), args[0], cmd.Flag("version").Value.String())
	if err != nil {
		return err
	}
	return printSchema(cmd, schema)
}

func printSchema(cmd *cobra.Command, schema protocol.Schema) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, schema)
	}
	fmt.Fprintln(cmd.OutOrStdout(), oneLine(schema.Type+" "+schema.Version+" "+schema.Description, protocol.MaxTextBytes))
	return printList(cmd, schema.Fields, "It names no fields.", "FIELD TYPE REQUIRED DESCRIPTION", func(f protocol.Field) []string {
		return []string{f.Name, f.Type, strconv.FormatBool(f.Required), f.Description}
	})
}

func putSchemaCommand() *cobra.Command {
	var r protocol.SchemaRequest
	cmd := &cobra.Command{Use: "put TYPE FILE", Short: "Register a JSON Schema for a type (admin)", Args: takes(2, 2)}
	cmd.Flags().StringVar(&r.Version, "version", "1.0.0", "the schema's `version`, which never changes afterwards")
	cmd.Flags().StringVar(&r.Description, "description", "", "a `text` that says what the type means")
	cmd.Flags().BoolVar(&r.AutoSupersede, "auto-supersede", false, "let a fact of any kind supersede the last with its subject key")
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) (err error) {
		if r.Schema, err = readObject(cmd, "the schema", "@"+strings.TrimPrefix(args[1], "@")); err != nil {
			return err
		}
		schema, err := bus.PutSchema(cmd.Context(), args[0], r)
		if err != nil {
			return err
		}
		return printSchema(cmd, schema)
	})
}

func validatePayload(cmd *cobra.Command, args []string, bus *client.Client) error {
	object, err := readObject(cmd, "the payload", args[1])
	if err != nil {
		return err
	}
	verdict, err := bus.Validate(cmd.Context(), args[0], cmd.Flag("version").Value.String(), object)
	switch {
	case err != nil:
	case wantsJSON(cmd):
		err = printJSON(cmd, verdict)
	case verdict.Valid:
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "The payload is valid.")
	}
	if err == nil && !verdict.Valid {
		err = errors.New("the payload is not valid:\n" + printable(strings.Join(verdict.Errors, "\n")))
	}
	return err
}
