// Package template reads template.yaml, for the local stack, the cost report and the tests. No shipped binary holds it.
package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"factbus/infra/checkout"
)

// Template has its references resolved: a parameter to its value, and a resource to its logical id.
type Template struct {
	Globals struct {
		Function yaml.Node `yaml:"Function"`
	} `yaml:"Globals"`
	Resources map[string]Resource `yaml:"Resources"`
}

// Resource is one entry of Resources.
type Resource struct {
	Type           string    `yaml:"Type"`
	DeletionPolicy string    `yaml:"DeletionPolicy"`
	Properties     yaml.Node `yaml:"Properties"`
}

// Read reads the checkout's template. The parameters replace its defaults.
func Read(parameters map[string]string) (*Template, error) {
	text, err := os.ReadFile(checkout.Path("template.yaml"))
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	var declared struct {
		Parameters map[string]struct {
			Default string `yaml:"Default"`
		} `yaml:"Parameters"`
	}
	if err = yaml.Unmarshal(text, &document); err == nil {
		err = document.Decode(&declared)
	}
	if err != nil {
		return nil, fmt.Errorf("template.yaml: %w", err)
	}
	values := map[string]string{}
	for name, parameter := range declared.Parameters {
		values[name] = parameter.Default
	}
	for name, value := range parameters {
		if _, ok := values[name]; !ok {
			return nil, fmt.Errorf("template.yaml has no parameter %s; it has %v", name, slices.Sorted(maps.Keys(values)))
		}
		values[name] = value
	}
	resolve(&document, values)
	t := new(Template)
	return t, document.Decode(t)
}

var placeholder = regexp.MustCompile(`\$\{[^}]+\}`)

func resolve(node *yaml.Node, values map[string]string) {
	valueOf := func(name string) string {
		if value, ok := values[name]; ok {
			return value
		}
		return name
	}
	switch node.Tag {
	case "!Ref", "!GetAtt":
		node.Tag, node.Value = "!!str", valueOf(node.Value)
	case "!Sub":
		node.Tag, node.Value = "!!str", placeholder.ReplaceAllStringFunc(node.Value, func(p string) string { return valueOf(p[2 : len(p)-1]) })
	}
	for _, child := range node.Content {
		resolve(child, values)
	}
}

// All returns the properties of each resource of a type, by its logical id.
func All[T any](t *Template, resourceType string) (found map[string]T, err error) {
	found = map[string]T{}
	for id, resource := range t.Resources {
		if resource.Type == resourceType {
			var properties T
			err = errors.Join(err, t.Decode(id, &properties))
			found[id] = properties
		}
	}
	return found, err
}

// Decode reads a resource's properties into fields of the same names. It goes by way of JSON, which needs no tags.
func (t *Template) Decode(id string, into any) error {
	resource, ok := t.Resources[id]
	if !ok {
		return fmt.Errorf("template.yaml has no resource %s", id)
	}
	if resource.Type == functionType {
		if err := decode(&t.Globals.Function, into); err != nil {
			return fmt.Errorf("template.yaml: Globals: %w", err)
		}
	}
	if err := decode(&resource.Properties, into); err != nil {
		return fmt.Errorf("template.yaml: %s: %w", id, err)
	}
	return nil
}

func decode(node *yaml.Node, into any) error {
	var plain any
	if err := node.Decode(&plain); err != nil {
		return err
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
