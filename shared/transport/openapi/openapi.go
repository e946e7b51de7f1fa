// Package openapi describes the routes as OpenAPI 3.1. It reads their declarations and
// the protocol's types, so the reference cannot drift from what is served.
package openapi

import (
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/rest"
)

type object = map[string]any

const description = "A coordination bus for fleets of AI agents. Times are Unix seconds with a fraction. " +
	"Every path is also served under /k/{key}, for a client that can send no header. A bus on loopback needs no key until one is made. " +
	"Events come over a WebSocket at /ws/{claw_id}, or at /ws/watch for a reader that is no claw. Prometheus reads /metrics."

// Route serves the description of the routes.
func Route(routes []rest.Route) rest.Route {
	encoded := sync.OnceValue(func() []byte { return jsonio.Encode(document(routes)) })
	serve := func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(encoded()) // a client that has gone needs no answer
		return nil
	}
	return rest.Route{Pattern: "GET /openapi.json", Function: "dashboard", Endpoint: rest.Public(serve)}
}

// document leaves out the routes without a summary, which are no part of the REST API.
func document(routes []rest.Route) object {
	paths, named := map[string]object{}, schemas{}
	for _, route := range routes {
		if route.Summary == "" {
			continue
		}
		method, path, _ := strings.Cut(route.Pattern, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation(route, method, path, named)
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "factbus", "version": protocol.Version, "description": description},
		"paths":   paths,
		"components": object{
			"schemas":         named,
			"securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func operation(route rest.Route, method, path string, named schemas) object {
	words := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("/{}-.", r) })
	op := object{
		"operationId": strings.ToLower(method) + "_" + strings.Join(words, "_"),
		"summary":     route.Summary,
		"tags":        []string{tag(words[0])},
		"parameters":  parameters(path, route.Parameters),
		"responses":   responses(route.Shape, named),
		"security":    []object{},
	}
	if route.Needs != "" {
		op["security"] = []object{{"key": rules.RolesThatMay(route.Needs)}}
	}
	if route.In != nil {
		op["requestBody"] = object{"required": !route.InIsOptional, "content": named.content(route.In)}
	}
	if route.TakesBytes {
		op["requestBody"] = object{"required": true, "content": bytesContent}
	}
	return op
}

var bytesContent = object{protocol.BinaryType: object{}}

func tag(firstWord string) string {
	switch firstWord {
	case "facts", "claims", "batch", "blobs":
		return "facts"
	case "claws", "capabilities":
		return "claws"
	case "schemas", "admin":
		return firstWord
	}
	return "bus"
}

func parameters(path string, query []rest.Parameter) (all []object) {
	if strings.Contains(path, "{id}") {
		all = append(all, object{"name": "id", "in": "path", "required": true, "schema": object{"type": "string"},
			"description": "The id of what the path names; for a schema, the fact type; for a capability, its name"})
	}
	if strings.Contains(path, "{blob}") {
		all = append(all, object{"name": "blob", "in": "path", "required": true, "schema": object{"type": "string"}, "description": "The file's blob_id"})
	}
	for _, p := range query {
		all = append(all, object{"name": p.Name, "in": "query", "description": p.Description, "schema": object{"type": p.Type}})
	}
	return all
}

func responses(shape rest.Shape, named schemas) object {
	all := object{"default": object{"description": "A refusal: what is wrong, and what to do", "content": named.content(reflect.TypeFor[refusal.Error]())}}
	for _, status := range []int{http.StatusOK, shape.AlsoStatus} {
		response := object{"description": http.StatusText(status)}
		if shape.Out != nil && status != http.StatusNoContent {
			response["content"] = named.content(shape.Out)
		}
		if shape.GivesBytes && status == http.StatusOK {
			response["content"] = bytesContent
		}
		if slices.Contains(shape.Parameters, rest.Cursor) {
			response["headers"] = object{"Link": object{"description": `Leads to the next page, with rel="next"`, "schema": object{"type": "string"}}}
		}
		if status != 0 {
			all[strconv.Itoa(status)] = response
		}
	}
	return all
}
