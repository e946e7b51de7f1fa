package template

import (
	"encoding/json"
	"path"
	"strings"
)

const functionType = "AWS::Serverless::Function"

// Function is a Lambda, with the template's globals applied.
type Function struct {
	ID          string // in the template
	Name        string // its folder under functions/
	CodeURI     string
	MemorySize  json.Number // a parameter's value is text
	Timeout     int
	Environment struct{ Variables map[string]string }
	Events      map[string]struct {
		Type       string
		Properties struct{ Method, Path string }
	}
	Policies []json.RawMessage
	Policy   Policy `json:"-"` // all of Policies together
}

// Functions returns the functions by their names.
func (t *Template) Functions() (map[string]*Function, error) {
	byID, err := All[Function](t, functionType)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Function{}
	for id, f := range byID {
		f.ID, f.Name = id, path.Base(f.CodeURI)
		if f.Policy, err = t.policyOf(f.Policies); err != nil {
			return nil, err
		}
		byName[f.Name] = &f
	}
	return byName, nil
}

// Route is a method and a resource of the REST API.
type Route struct{ Method, Path, Function string }

// Routes is the REST API.
type Routes []Route

// RoutesOf gathers the functions' Api events.
func RoutesOf(functions map[string]*Function) (routes Routes) {
	for name, f := range functions {
		for _, event := range f.Events {
			if event.Type == "Api" {
				routes = append(routes, Route{strings.ToUpper(event.Properties.Method), event.Properties.Path, name})
			}
		}
	}
	return routes
}

// Find routes a request as API Gateway does: from the left, a fixed segment wins over {a}, and that over {a+}.
func (routes Routes) Find(method, escapedPath string) (best Route, found bool) {
	var bestRank string
	for _, route := range routes {
		if rank, ok := route.rank(escapedPath); ok && (route.Method == method || route.Method == "ANY") && (!found || rank < bestRank) {
			best, bestRank, found = route, rank, true
		}
	}
	return best, found
}

func (route Route) rank(escapedPath string) (rank string, matches bool) {
	wanted, given := strings.Split(strings.TrimSuffix(route.Path, "/"), "/"), strings.Split(strings.TrimSuffix(escapedPath, "/"), "/")
	for i, segment := range wanted {
		switch {
		case i == len(given):
			return "", false
		case segment == given[i]:
			rank += "0"
		case strings.HasSuffix(segment, "+}"):
			return rank + "2", true
		case strings.HasPrefix(segment, "{"):
			rank += "1"
		default:
			return "", false
		}
	}
	return rank, len(wanted) == len(given)
}
